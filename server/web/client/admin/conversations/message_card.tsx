import type { AuditedMessage } from "../../../../api/admin.ts";
import { EndingNotice } from "../../chat/messages/ending.tsx";
import { Parts } from "../../chat/messages/parts.tsx";
import { formatNumber, formatTime } from "../../format.ts";

const ROLES = { user: "User", assistant: "Assistant" };

const STATUSES = {
  whole: "",
  writing: "Being written",
  waiting: "Waiting for approval",
  unscanned: "Not scanned",
  stopped: "Stopped",
  cut: "Cut",
  filtered: "Filtered",
  blocked: "Blocked",
  failed: "Failed",
};

interface MessageCardProps {
  message: AuditedMessage;
  /** The number of each message that is loaded, by id. */
  numbers: Map<string, number>;
  /** Whether the address leads to this message. */
  isSought: boolean;
  /** The route under which its files are downloaded. */
  filesAt: string;
}

/** One message with all that was recorded of it, and its place among the branches. */
export function MessageCard(props: MessageCardProps) {
  const { message, numbers, isSought, filesAt } = props;
  const { id, role, status, active, version, promptTokens, completionTokens } = message;
  const facts = [
    message.model,
    promptTokens !== null && completionTokens !== null &&
    `${formatNumber(promptTokens)} tokens in, ${formatNumber(completionTokens)} out`,
    formatTime(message.createdAt),
  ];
  return (
    <article
      id={id}
      class={`audit-message ${role} ${active ? "" : "inactive"}`}
      aria-label={ROLES[role]}
      aria-current={isSought}
      tabIndex={-1}
    >
      <header>
        <b>{numbers.get(id)}. {ROLES[role]}</b>
        {!active && <span class="badge">Other branch</span>}
        {active && version.count > 1 && <span class="badge accent">Active branch</span>}
        {version.count > 1 && <span class="badge">Version {version.number} of {version.count}
        </span>}
        {STATUSES[status] && <span class="badge danger">{STATUSES[status]}</span>}
        {message.masked && <span class="badge">Masked for the model</span>}
        <Parent {...props} />
        <small>{facts.filter(Boolean).join(" · ")}</small>
      </header>
      <Parts parts={message.parts} live={false} filesAt={filesAt} Text={Verbatim} />
      <EndingNotice answer={message} />
    </article>
  );
}

/** Names the message that this one follows, unless that is the card above. */
function Parent({ message: { id, parentId }, numbers }: MessageCardProps) {
  const parentNumber = parentId === null ? 0 : numbers.get(parentId);
  if (parentNumber === numbers.get(id)! - 1) return null;
  if (parentId === null) return <span class="badge">Starts the conversation</span>;
  if (parentNumber === undefined) {
    return <span class="badge">Follows a message that is not shown</span>;
  }
  return (
    <button
      type="button"
      class="badge accent"
      onClick={() => document.getElementById(parentId)?.focus()}
    >
      Follows message {parentNumber}
    </button>
  );
}

function Verbatim({ text }: { text: string }) {
  return <p class="verbatim" dir="auto">{text.replace(/^\n+/, "")}</p>;
}
