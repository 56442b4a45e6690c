// What was refused, scanned or applied in a turn.
import type { ComponentChildren } from "preact";
import type { RefusedCall as Refusal, RestrictedDetail, Scan } from "../../../../api/messages.ts";
import { sentenceOf } from "../../../../conversations/parts.ts";
import { Facts } from "../../ui/facts.tsx";
import { Icon, type IconName } from "../../ui/icon.tsx";
import { Notice } from "../../ui/states.tsx";
import { Fold } from "./fold.tsx";

const SUBJECTS = {
  prompt: "the message",
  tool_call: "a tool call",
  tool_result: "a tool's result",
  answer: "the answer",
};

const VERDICTS = {
  allowed: { tone: "plain", icon: "shieldCheck", did: "allowed" },
  masked: { tone: "warning", icon: "shield", did: "masked sensitive data in" },
  blocked: { tone: "danger", icon: "ban", did: "blocked" },
  failed: { tone: "danger", icon: "alert", did: "could not check" },
} as const;

export function RefusedCall({ detail }: { detail: Refusal & RestrictedDetail }) {
  const { tool, text, reason } = detail;
  return (
    <DetailedNotice
      tone="warning"
      icon="tool"
      facts={{ Tool: tool, Arguments: text, Reason: reason }}
    >
      {sentenceOf(detail)}
    </DetailedNotice>
  );
}

export function StandingInstructions({ text }: { text: string | undefined }) {
  return (
    <DetailedNotice tone="plain" icon="pencil" facts={{ Instructions: text }}>
      The user's standing instructions applied to this turn.
    </DetailedNotice>
  );
}

export function ScanNotice({ scan }: { scan: Scan & RestrictedDetail }) {
  const { tone, icon, did } = VERDICTS[scan.verdict];
  const facts = {
    Tool: scan.tool,
    "Withheld text": scan.text,
    Reason: scan.reason,
    Category: scan.category,
    Detected: scan.causes?.join(", "),
    "Scanned by": scan.source,
    Scan: scan.scanId,
    Report: scan.reportId,
  };
  return (
    <DetailedNotice tone={tone} icon={icon} facts={facts}>
      Content scanning {did} {scan.fileId
        ? "a file"
        : scan.promptId && scan.subject === "prompt"
        ? "an earlier message"
        : SUBJECTS[scan.subject]}
      {scan.verdict === "masked" && scan.subject === "tool_result" && " before the model got it"}.
    </DetailedNotice>
  );
}

interface DetailedNoticeProps {
  tone: "danger" | "warning" | "plain";
  icon: IconName;
  facts: Record<string, string | undefined>;
  children: ComponentChildren;
}

/** A notice, which unfolds if it has facts. Only administrators are sent any. */
function DetailedNotice({ tone, icon, facts, children }: DetailedNoticeProps) {
  if (!Object.values(facts).some(Boolean)) {
    return <Notice tone={tone} icon={icon}>{children}</Notice>;
  }
  return (
    <Fold
      kind={tone}
      open={tone !== "plain"}
      summary={
        <>
          <Icon name={icon} />
          <span>{children}</span>
        </>
      }
    >
      <Facts facts={facts} />
    </Fold>
  );
}
