import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { HiddenValue, Part, Scan, TreeMessage } from "../../../../api/messages.ts";
import { textOf } from "../../../../conversations/parts.ts";
import { filesOf } from "../../../../files/parts.ts";
import { countCharacters, formatNumber, formatTime } from "../../format.ts";
import { useSession } from "../../session.ts";
import { useSelected } from "../../store.ts";
import { CopyButton } from "../../ui/copy_button.tsx";
import { Icon, IconButton } from "../../ui/icon.tsx";
import { MarkedText } from "../../ui/marked_text.tsx";
import { Notice } from "../../ui/states.tsx";
import { SentFiles } from "../attachments/sent_files.tsx";
import { HiddenValues } from "../hidden_values.tsx";
import { Editor } from "./editor.tsx";
import type { MessageProps } from "./message_props.ts";
import { Versions } from "./versions.tsx";

const FOLD_ABOVE_LENGTH = 3000;
const FOLDED_LENGTH = 1000;

export function Question(props: MessageProps) {
  const { thread, message, next, endsBranch, busy } = props;
  const { drafts, uploads } = useSession();
  const draft = useSelected(drafts, () => drafts.of(thread.id)[message.id]);
  const article = useRef<HTMLElement>(null);
  const focusNext = useRef("");
  const text = textOf(message.parts);
  const files = filesOf(message.parts);
  const isAnswering = next?.status === "writing";
  const guardScan = useSelected(
    thread.written,
    ({ parts }) => (isAnswering ? parts : next?.parts)?.find(isGuardScan),
  );
  const hidden = guardScan?.hidden ?? [];
  const blocked = guardScan?.verdict === "blocked";
  // The guard's line says more than the scan's, unless a later scanner has stopped the question.
  const showsHidden = hidden.length > 0 && (blocked || message.status === "whole");
  // While the answer is being written, the question's verdict may be still to come.
  const scanNote = showsHidden || (message.status === "unscanned" && isAnswering)
    ? ""
    : describeScan(message);

  /** Opens or closes the editor. Focus follows, because what had it is removed. */
  function setDraft(text: string | undefined) {
    focusNext.current = text === undefined ? "[aria-label=Edit]" : "textarea";
    drafts.write(thread.id, message.id, text);
    drafts.writeFiles(thread.id, message.id, text === undefined ? [] : files);
    for (const upload of uploads.of({ chatId: thread.id, box: message.id })) uploads.remove(upload);
  }

  useLayoutEffect(() => {
    if (focusNext.current) article.current!.querySelector<HTMLElement>(focusNext.current)?.focus();
    focusNext.current = "";
  }, [draft === undefined]);

  return (
    <article ref={article} id={message.id} class="question" aria-label="You">
      {draft !== undefined
        ? <Editor {...props} draft={draft} onCancel={() => setDraft(undefined)} />
        : (
          <>
            <SentFiles files={files} scans={next?.parts ?? []} />
            <QuestionText key={message.id} message={message} hidden={hidden} />
            {showsHidden && (
              <HiddenValues
                lead={blocked ? "Not sent to the model, because of" : "Hidden from the model:"}
                {...{ text, hidden, blocked }}
              />
            )}
            {scanNote && (
              <small class="scan-note">
                <Icon name="shield" />
                {scanNote}
              </small>
            )}
            <footer>
              <CopyButton text={text} label="Copy message" />
              <IconButton
                icon="pencil"
                label="Edit"
                disabled={busy}
                onClick={() => setDraft(text)}
              />
              <Versions {...props} />
            </footer>
          </>
        )}
      {(endsBranch || next?.role === "user") && message.status !== "blocked" && !busy && (
        <Notice actions={{ Retry: () => thread.retry(message.id) }}>
          This message got no answer.
        </Notice>
      )}
    </article>
  );
}

/** A long question shows its start until it is unfolded, which spares laying out all of it. */
function QuestionText({ message, hidden }: { message: TreeMessage; hidden: HiddenValue[] }) {
  const { id, parts, createdAt } = message;
  const text = textOf(parts);
  const isHit = useSelected(useSession().openedHit, ({ messageId }) => messageId === id);
  const [chosen, setUnfolded] = useState<boolean>();
  const unfolded = chosen ?? isHit;
  const isLong = text.length > FOLD_ABOVE_LENGTH;
  const shown = isLong && !unfolded
    ? `${text.slice(0, FOLDED_LENGTH).replace(/\p{Cs}$/u, "")}…`
    : text;
  return (
    <div class="bubble" title={formatTime(createdAt)}>
      <p class="verbatim" dir="auto">
        <MarkedText text={shown} marks={hidden} title="Hidden from the model" />
      </p>
      {isLong && (
        <button
          type="button"
          aria-expanded={unfolded}
          onClick={() => setUnfolded(!unfolded)}
        >
          {unfolded ? "Show less" : `Show all ${formatNumber(countCharacters(text))} characters`}
        </button>
      )}
    </div>
  );
}

/** Whether a part of an answer is the guard's verdict on the question that it answers. */
function isGuardScan(part: Part): part is Scan {
  return part.kind === "scan" && part.hidden !== undefined && !part.promptId;
}

function describeScan({ status, masked }: TreeMessage): string {
  if (status === "blocked") return "Not sent to the model";
  if (status === "unscanned") return "Not scanned yet";
  return masked ? "The model got this message with its sensitive data masked" : "";
}
