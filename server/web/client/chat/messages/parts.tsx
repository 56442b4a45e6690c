import type { ComponentType } from "preact";
import type { Decision, Part, RestrictedDetail, ToolResult } from "../../../../api/messages.ts";
import { appendPart, sentenceOf } from "../../../../conversations/parts.ts";
import { describeUnread } from "../../../../files/parts.ts";
import { Notice } from "../../ui/states.tsx";
import { FileChip } from "../attachments/file_chip.tsx";
import { ModelLabel } from "../model_label.tsx";
import { RefusedCall, ScanNotice, StandingInstructions } from "./notices.tsx";
import { Reasoning } from "./reasoning.tsx";
import { ToolUse, UnmadeCall } from "./tool_calls.tsx";

type ShownPart = Part & RestrictedDetail;

interface PartsProps {
  parts: ShownPart[];
  /** Whether a part is shown here. Default: all are. */
  isShown?(part: Part): boolean;
  /** Whether more parts may come. */
  live: boolean;
  /** The route under which a question's files can be downloaded, if there is one. */
  filesAt?: string;
  /** Renders the answer's text. */
  Text: ComponentType<{ text: string; growing: boolean }>;
}

/** An answer's text, reasoning, tool calls and notices, in the order in which they came. */
export function Parts({ parts: all, isShown = () => true, live, filesAt, Text }: PartsProps) {
  const parts = all.filter(isShown);
  // Withholding a result ends the turn, so the call that has no result is the one it belongs to.
  const withheld = all.some((part) =>
    part.kind === "scan" && part.subject === "tool_result" &&
    (part.verdict === "blocked" || part.verdict === "failed")
  );
  // An answer is scanned piece by piece. Left in place, those scans would split a word or a table.
  const flow = parts.filter((part) => !isAnswerScan(part)).reduce(appendPart<ShownPart>, []);
  // Owners are not sent scan ids, so for them a second masked piece would only repeat the notice.
  const answerScans = parts.filter(isAnswerScan).filter((scan, index) =>
    scan.scanId || index === 0 || scan.verdict !== "masked"
  );

  const decisionOn = (callId: string) =>
    flow.find((part): part is Decision => part.kind === "decision" && part.callId === callId);

  function render(part: ShownPart, index: number) {
    const isLast = live && index === flow.length - 1;
    switch (part.kind) {
      case "text":
        return <Text key={index} text={part.text} growing={live} />;
      case "reasoning":
        return <Reasoning key={index} text={part.text} growing={isLast} />;
      case "tool_call": {
        // Some backends use a call's id again in the next round.
        const result = flow.slice(index).find((later): later is ToolResult =>
          later.kind === "tool_result" && later.callId === part.callId
        );
        const approved = decisionOn(part.callId)?.allow;
        return <ToolUse key={index} call={part} {...{ result, approved, withheld, live }} />;
      }
      case "file":
        return <FileChip key={index} file={part} href={filesAt && `${filesAt}/${part.fileId}`} />;
      case "file_unread":
        return <Notice key={index} tone="warning">{describeUnread(part)}</Notice>;
      case "approval": {
        const isMade = flow.some((later) =>
          later.kind === "tool_call" && later.callId === part.callId
        );
        return !isMade && <UnmadeCall key={index} call={part} decision={decisionOn(part.callId)} />;
      }
      case "decision":
      case "tool_result":
        return null;
      case "tool_refused":
        return <RefusedCall key={index} detail={part} />;
      case "scan":
        return <ScanNotice key={index} scan={part} />;
      case "instructions":
        return <StandingInstructions key={index} text={part.text} />;
      case "fallback":
        return (
          <Notice key={index}>
            The model that was asked failed, so{" "}
            <b>
              <ModelLabel model={part.model} />
            </b>{" "}
            answers in its place.
          </Notice>
        );
      default:
        return <Notice key={index} tone="warning">{sentenceOf(part)}</Notice>;
    }
  }

  return <div class="parts">{[...flow, ...answerScans].map(render)}</div>;
}

function isAnswerScan(part: ShownPart): part is Extract<ShownPart, { kind: "scan" }> {
  return part.kind === "scan" && part.subject === "answer";
}
