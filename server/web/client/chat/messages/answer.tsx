import type { Approval, Part, TreeMessage } from "../../../../api/messages.ts";
import { textOf } from "../../../../conversations/parts.ts";
import { formatTime } from "../../format.ts";
import { WaitingCall } from "../../lazy/stand_ins.tsx";
import { Markdown } from "../../markdown/markdown.tsx";
import { useSelected } from "../../store.ts";
import { CopyButton } from "../../ui/copy_button.tsx";
import { IconButton } from "../../ui/icon.tsx";
import { WrittenBy } from "../model_label.tsx";
import { EndingNotice } from "./ending.tsx";
import type { MessageProps } from "./message_props.ts";
import { Parts } from "./parts.tsx";
import { useOncePerFrame } from "./use_once_per_frame.ts";
import { Versions } from "./versions.tsx";

const CONTINUE = "Continue from exactly where you stopped.";

export function Answer(props: MessageProps) {
  const { thread, message, previous, endsBranch, busy, justEnded } = props;
  const { id, parentId, status, createdAt } = message;
  const text = textOf(message.parts);
  const model = message.parts.find((part) => part.kind === "fallback")?.model ?? message.model;
  const canContinue = status === "cut" && text !== "" && endsBranch && !busy;
  const waiting = endsBranch && waitingIn(message);

  return (
    <article id={id} class="answer" aria-label="Answer" aria-busy={status === "writing"}>
      <AnswerParts key={id} {...props} />
      {waiting && <WaitingCall key={waiting.callId} thread={thread} call={waiting} />}
      {status !== "waiting" && (
        <EndingNotice
          answer={message}
          role={justEnded ? "alert" : undefined}
          actions={canContinue ? { Continue: () => thread.ask(CONTINUE) } : {}}
        />
      )}
      {status === "writing" ? <span class="pulse" /> : (
        <footer>
          <Versions {...props} />
          {text && <CopyButton text={text} label="Copy answer" />}
          {parentId && previous?.status !== "blocked" && (
            <IconButton
              icon="retry"
              label="Retry"
              disabled={busy}
              onClick={() => thread.retry(parentId)}
            />
          )}
          <WrittenBy model={model} />
          <time dateTime={createdAt}>{formatTime(createdAt)}</time>
        </footer>
      )}
    </article>
  );
}

function AnswerParts({ thread, message, endsBranch }: MessageProps) {
  const live = message.status === "writing";
  const written = useOncePerFrame(useSelected(thread.written, ({ parts }) => live && parts));
  const parts = live ? written || [] : message.parts;
  const waiting = endsBranch && waitingIn(message);
  const isShown = (part: Part) => part !== waiting && belongsToAnswer(part);
  return <Parts parts={parts} isShown={isShown} live={live} Text={Markdown} />;
}

function waitingIn({ status, parts }: TreeMessage): Approval | undefined {
  return status === "waiting" ? parts.findLast((part) => part.kind === "approval") : undefined;
}

/** A question shows its own scans, and a scan that ended the answer is told by the final notice. */
function belongsToAnswer(part: Part): boolean {
  return part.kind !== "scan" || (part.subject !== "prompt" && part.verdict === "masked");
}
