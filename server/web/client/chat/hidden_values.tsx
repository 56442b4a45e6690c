import type { GuardPreview } from "../../../api/guard.ts";
import { formatKind, formatNumber } from "../format.ts";
import { Icon } from "../ui/icon.tsx";

const MAX_NAMED = 3;
/** Enough of a value for its owner to know it by. */
const SHOWN_LENGTH = 4;

/** The words before the values that the guard has found in something not yet sent. */
export function describeOutlook({ blocked }: { blocked: boolean }): string {
  return blocked ? "This will be blocked, because of" : "Will be hidden from the model:";
}

/** A line that names the values which the guard has found in `text`, if it has found any. */
export function HiddenValues(
  { lead, text, hidden, blocked }: GuardPreview & { lead: string; text: string },
) {
  if (hidden.length === 0) return null;
  const values = [...new Map(hidden.map(({ kind, start, end }) => [text.slice(start, end), kind]))];
  return (
    <small class={`scan-note ${blocked ? "danger" : "hidden-values"}`}>
      <Icon name={blocked ? "ban" : "shield"} />
      <span>
        {lead} {values.slice(0, MAX_NAMED).map(([value, kind], index) => (
          <span key={value}>
            {index > 0 && ", "}
            {formatKind(kind)} <code>{[...value].slice(0, SHOWN_LENGTH).join("")}…</code>
          </span>
        ))}
        {values.length > MAX_NAMED && ` and ${formatNumber(values.length - MAX_NAMED)} more`}
      </span>
    </small>
  );
}
