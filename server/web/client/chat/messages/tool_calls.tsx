import type { Approval, Decision, ToolCall, ToolResult } from "../../../../api/messages.ts";
import { shownServer } from "../../../../conversations/parts.ts";
import { formatNumber } from "../../format.ts";
import { withUnseenShown } from "../../tools/unseen.ts";
import { Facts } from "../../ui/facts.tsx";
import { Icon } from "../../ui/icon.tsx";
import { Fold } from "./fold.tsx";

interface ToolUseProps {
  call: ToolCall;
  result: ToolResult | undefined;
  approved: boolean | undefined;
  /** Whether a missing result was withheld by a scan. */
  withheld: boolean;
  live: boolean;
}

/** A call that was made, with its result once it has one. */
export function ToolUse({ call, result, approved, withheld, live }: ToolUseProps) {
  const running = live && !result;
  const summary = (
    <>
      {running ? <span class="spinner" /> : <Icon name="tool" />}
      <span>
        {running ? "Running" : "Called"} <ToolName call={call} />
      </span>
      {approved && <span class="badge">Approved</span>}
      {result?.failed && <span class="badge danger">Failed</span>}
      {result && <small>{formatNumber(Math.round(result.durationMs))} ms</small>}
      {!result && !live && <small>{withheld ? "Result withheld" : "No result"}</small>}
    </>
  );
  return (
    <Fold kind="plain" summary={summary}>
      <Facts facts={{ Arguments: withUnseenShown(call.arguments), Result: result?.result }} />
    </Fold>
  );
}

/** A call that needed approval, and has not been made. */
export function UnmadeCall({ call, decision }: { call: Approval; decision: Decision | undefined }) {
  const summary = (
    <>
      <Icon name="tool" />
      <span>
        Asked to call <ToolName call={call} />
      </span>
      {decision && <span class="badge">{decision.allow ? "Approved" : "Declined"}</span>}
    </>
  );
  return (
    <Fold kind="plain" summary={summary}>
      <Facts facts={{ Arguments: withUnseenShown(call.arguments) }} />
    </Fold>
  );
}

function ToolName({ call }: { call: ToolCall | Approval }) {
  const server = shownServer(call);
  return (
    <>
      <b>{call.tool}</b>
      {server && ` on ${server}`}
    </>
  );
}
