import { textOf } from "../../../conversations/parts.ts";
import { useSession } from "../session.ts";
import { useSelected } from "../store.ts";
import { Notice } from "../ui/states.tsx";
import type { Unsent } from "./state/outbox.ts";
import type { Thread } from "./state/thread.ts";
import type { ThreadState } from "./state/thread_state.ts";

interface ThreadNoticesProps {
  thread: Thread;
  state: ThreadState;
  unsent: Unsent | undefined;
}

/** What the user should know of the open conversation, above the composer. */
export function ThreadNotices({ thread, state, unsent }: ThreadNoticesProps) {
  const { phase, ended, trouble, error } = state;
  const { messages } = state.excerpt ?? state;
  const isLoaded = (id: string) => messages.some((message) => message.id === id);
  const { drafts } = useSession();
  const hiddenEdit = useSelected(
    drafts,
    () => drafts.editsOf(thread.id).find((id) => !isLoaded(id)),
  );
  const retryWasEmpty = ended && !textOf(ended.parts) &&
    !state.messages.some(({ id }) => id === ended.id);

  return (
    <>
      {unsent?.problem
        ? <UnsentNotice thread={thread} unsent={unsent} />
        : trouble && <Notice tone="warning" role="status">{trouble} Reconnecting…</Notice>}
      {error && <Notice tone="danger" role="alert">{error}</Notice>}
      {retryWasEmpty && (
        <Notice tone="warning" role="alert">
          {ended.notice} The earlier answer is shown again.
        </Notice>
      )}
      {hiddenEdit && phase === "ready" && (
        <Notice
          icon="pencil"
          actions={{ Show: () => thread.show({ at: "link", messageId: hiddenEdit }) }}
        >
          You were editing a message that is not shown.
        </Notice>
      )}
    </>
  );
}

function UnsentNotice({ thread, unsent }: { thread: Thread; unsent: Unsent }) {
  const { outbox } = useSession();
  const isRetry = unsent.turn.text === undefined;
  if (unsent.status === "sending") {
    return (
      <Notice tone="warning" role="alert">
        <b>Not sent yet.</b> {unsent.problem}{" "}
        {isRetry ? "Still trying…" : "Your message is kept. Still trying…"}
      </Notice>
    );
  }
  const actions = {
    "Send again": () => outbox.send(unsent),
    [isRetry ? "Cancel" : "Edit"]: () => thread.takeBack(),
  };
  return (
    <Notice tone="danger" role="alert" actions={actions}>
      <b>Not sent.</b> {unsent.problem}
    </Notice>
  );
}
