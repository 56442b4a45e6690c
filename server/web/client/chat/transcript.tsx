import { useMemo } from "preact/hooks";
import { formatTime } from "../format.ts";
import { Markdown } from "../markdown/markdown.tsx";
import { CopyButton } from "../ui/copy_button.tsx";
import { IconButton } from "../ui/icon.tsx";
import { Notice } from "../ui/states.tsx";
import { ActivityList } from "./activity_list.tsx";
import type { ThreadState } from "./thread.ts";
import { groupIntoTurns, type Turn } from "./turns.ts";
import { useOncePerFrame } from "./use_once_per_frame.ts";
import { useShownTurns } from "./use_shown_turns.ts";

/** A conversation as its owner sees it. */
export function Transcript(
  { messages, activity, answer, ending, onRetry }: ThreadState & { onRetry(): void },
) {
  const turns = useMemo(() => groupIntoTurns(messages, activity), [messages, activity]);
  const { first, showEarlier } = useShownTurns(turns);
  // Made once, so that Preact skips the earlier turns while an answer grows.
  const earlier = useMemo(
    () => turns.slice(first, -1).map((turn, index) => <TurnView key={first + index} turn={turn} />),
    [turns, first],
  );
  const last = turns.at(-1);
  const latest = last && (
    <TurnView
      key={turns.length - 1}
      turn={last}
      growing={answer}
      failed={ending === "error"}
      onRetry={onRetry}
    />
  );
  return (
    <>
      {first > 0 && (
        <button type="button" class="button small" onClick={showEarlier}>
          Show earlier messages
        </button>
      )}
      {[...earlier, latest]}
    </>
  );
}

interface TurnProps {
  turn: Turn;
  /** The text of an answer being written. It is shown in place of any stored one. */
  growing?: string | undefined;
  failed?: boolean;
  /** Given for the last turn only. */
  onRetry?(): void;
}

function TurnView({ turn: { prompt, answers, activity }, growing, failed, onRetry }: TurnProps) {
  const stored = answers.at(-1);
  const live = growing !== undefined;
  const paced = useOncePerFrame(growing);
  const text = live ? paced ?? "" : stored?.content ?? "";
  const latestAttempt = activity.at(-1)?.messageId;
  const shown = activity.filter(({ messageId }) =>
    messageId === stored?.id ? !live : messageId === latestAttempt && (live || !stored)
  );

  return (
    <>
      <article id={prompt.id} class="prompt" aria-label="You">
        <p class="verbatim" dir="auto" title={formatTime(prompt.createdAt)}>{prompt.content}</p>
      </article>
      <article id={stored?.id} class="answer" aria-label="Answer" aria-busy={live}>
        <ActivityList activity={shown} live={live} />
        <Markdown text={text} growing={live} />
        {live && <span class="pulse" />}
        {!live && stored && (
          <footer>
            <CopyButton text={stored.content} label="Copy answer" />
            {onRetry && !failed && <IconButton icon="retry" label="Retry" onClick={onRetry} />}
            {stored.interrupted && <span class="badge">Interrupted</span>}
            <time dateTime={stored.createdAt}>{formatTime(stored.createdAt)}</time>
          </footer>
        )}
        {!live && (failed || !stored) && (
          <Notice
            tone={failed ? "danger" : "plain"}
            role={failed ? "alert" : undefined}
            action={onRetry && { label: "Retry", onClick: onRetry }}
          >
            {failed ? "The answer failed. Your message is saved." : "This message got no answer."}
          </Notice>
        )}
      </article>
    </>
  );
}
