import type { Finding, FindingVerdict } from "../../../../api/record.ts";
import { capitalize, formatKind, formatTime } from "../../format.ts";
import type { Column } from "../lists/table.tsx";
import { PersonLink } from "../people/person_link.tsx";

/** What the page calls each verdict. */
export const VERDICTS: Record<FindingVerdict, string> = {
  blocked: "Blocked",
  masked: "Masked",
  flagged: "Flagged",
  failed: "Not scanned",
};

const SUBJECTS: Record<Finding["subject"], string> = {
  prompt: "Message",
  file: "File",
  instructions: "Standing instructions",
  answer: "Answer",
  tool_call: "Tool call",
  tool_result: "Tool result",
};

/** The detectors whose own names would tell a reader little. */
const CAUSES = new Map([
  ["injection", "Prompt injection"],
  ["dlp", "Sensitive data"],
  ["url_cats", "Harmful link"],
  ["db_security", "Dangerous database query"],
  ["topic_violation", "Forbidden topic"],
  ["agent", "Attack on an agent"],
]);

/** A finding's cause, in words. */
export function describeCause(cause: string): string {
  return CAUSES.get(cause) ?? capitalize(formatKind(cause));
}

export const FINDING_COLUMNS: Column<Finding>[] = [
  { title: "Finding", kind: "main", cell: (finding) => <Summary {...finding} /> },
  {
    title: "Person",
    kind: "name",
    cell: ({ personId, personName }) => <PersonLink id={personId} name={personName} />,
  },
  {
    title: "Cause",
    kind: "name",
    cell: ({ causes }) => causes.map(describeCause).join(", ") || <i>Not given</i>,
  },
  { title: "Time", cell: ({ createdAt }) => formatTime(createdAt) },
];

function Summary({ verdict, subject, source, scanId, conversationId, messageId }: Finding) {
  const place = `/admin/conversations/${conversationId}?message=${messageId}`;
  return (
    <>
      <span class={`badge verdict ${verdict}`}>{VERDICTS[verdict]}</span>
      {conversationId
        ? <a class="place" href={place}>{SUBJECTS[subject]}</a>
        : <b>{SUBJECTS[subject]}</b>}
      {!conversationId && subject !== "instructions" && <span class="badge">No conversation</span>}
      <small>{source === "guard" ? "Built-in guard" : scanId && `Scan ${scanId}`}</small>
    </>
  );
}
