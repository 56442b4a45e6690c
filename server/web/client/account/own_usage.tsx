import { useEffect } from "preact/hooks";
import type { OwnUsage } from "../../../api/models.ts";
import { useResource } from "../api/use_resource.ts";
import { ModelLabel } from "../chat/model_label.tsx";
import { formatMoney, formatNumber } from "../format.ts";
import { useSession } from "../session.ts";
import { CloseRow } from "../ui/dialog.tsx";
import { Loaded } from "../ui/states.tsx";
import { useFocusWithin } from "../ui/use_focus_within.ts";

/** The user's own limits, and what they have used this month. */
export function OwnUsageFigures({ onClose }: { onClose(): void }) {
  const usage = useResource<OwnUsage>("/api/me/usage");
  const { models } = useSession();
  // The labels are not known yet if no chat has been opened.
  useEffect(() => void models.refresh(), []);
  return (
    <div ref={useFocusWithin()} class="form own-usage">
      <Loaded resource={usage}>{(usage) => <Figures {...usage} />}</Loaded>
      <CloseRow onClose={onClose} />
    </div>
  );
}

function Figures({ tokensToday, dailyTokens, spentThisMonth, monthlyBudget, models }: OwnUsage) {
  const hasCost = spentThisMonth > 0 || monthlyBudget !== null;
  return (
    <>
      <dl class="totals">
        <Allowance
          title="Tokens today"
          used={tokensToday}
          limit={dailyTokens}
          format={formatNumber}
        />
        {hasCost && (
          <Allowance
            title="Cost this month"
            used={spentThisMonth}
            limit={monthlyBudget}
            format={formatMoney}
          />
        )}
      </dl>
      {models.length > 0 && (
        <table aria-label="This month, by model">
          <thead>
            <tr>
              <th scope="col">This month</th>
              <th scope="col">Turns</th>
              <th scope="col">Tokens</th>
              {hasCost && <th scope="col">Cost</th>}
            </tr>
          </thead>
          <tbody>
            {models.map(({ model, turns, promptTokens, completionTokens, cost }) => (
              <tr key={model}>
                <td>{model ? <ModelLabel model={model} /> : <i>Not recorded</i>}</td>
                <td>{formatNumber(turns)}</td>
                <td>{formatNumber(promptTokens + completionTokens)}</td>
                {hasCost && <td>{formatMoney(cost)}</td>}
              </tr>
            ))}
          </tbody>
        </table>
      )}
      <small>Days and months begin at midnight UTC.</small>
    </>
  );
}

interface AllowanceProps {
  title: string;
  used: number;
  limit: number | null;
  format(value: number): string;
}

function Allowance({ title, used, limit, format }: AllowanceProps) {
  return (
    <div>
      <dt>{title}</dt>
      <dd>{format(used)} {limit !== null && <small>of {format(limit)}</small>}</dd>
    </div>
  );
}
