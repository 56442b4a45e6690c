import { useSession } from "../session.ts";
import { ConversationMenu } from "../sidebar/conversation_menu.tsx";
import { useStore } from "../store.ts";
import { Logo } from "../ui/icon.tsx";
import { Empty, Failed, Loading, Notice } from "../ui/states.tsx";
import { TopBar } from "../ui/top_bar.tsx";
import { Composer } from "./composer.tsx";
import { ModelNotice } from "./model_notice.tsx";
import { Scroller } from "./scroller.tsx";
import { PENDING, type Thread, type ThreadState } from "./thread.ts";
import { Transcript } from "./transcript.tsx";

/** One conversation, with the box to write in. */
export function Chat({ thread, state }: { thread: Thread; state: ThreadState }) {
  const { me, conversations, status } = useSession();
  const { model, scanning } = useStore(status);
  useStore(conversations);
  const { phase, messages, answer, error } = state;
  const conversation = conversations.find(thread.id);
  const usable = phase !== "missing" && phase !== "failed";
  const blank = phase === "new" && messages.length === 0;

  return (
    <div class={`chat ${blank ? "blank" : ""}`}>
      <TopBar title={conversation?.title ?? (phase === "new" ? "New chat" : "Conversation")}>
        {model && <span class="badge model" title="Model">{model}</span>}
        {conversation && usable && (
          <ConversationMenu conversation={conversation} label="Conversation options" />
        )}
      </TopBar>
      {blank && (
        <div class="welcome">
          <Logo />
          <h2>What are you working on?</h2>
        </div>
      )}
      {phase === "loading" && <Loading />}
      {phase === "failed" && <Failed message={error} onRetry={() => thread.sync()} />}
      {phase === "missing" && (
        <Empty icon="chat" title="No such conversation">
          <p>It was deleted, or it belongs to another account.</p>
          <a class="button" href="/">Start a new chat</a>
        </Empty>
      )}
      {usable && !blank && phase !== "loading" && (
        <Scroller toEnd={messages.at(-1)?.id === PENDING}>
          <Transcript {...state} onRetry={() => thread.retry()} />
        </Scroller>
      )}
      {usable && (
        <div class="dock">
          <ModelNotice />
          {state.reconnecting && (
            <Notice tone="warning" role="status">The connection was lost. Reconnecting…</Notice>
          )}
          {error && <Notice tone="danger" role="alert">{error}</Notice>}
          <Composer
            draftKey={`draft:${me.id}:${phase === "new" ? "new" : thread.id}`}
            mode={answer !== undefined ? "answering" : phase === "loading" ? "waiting" : "ready"}
            onSend={(text) => thread.send(text)}
            onStop={() => thread.stop()}
          />
          <small>
            Answers can be wrong. {scanning && "Messages are scanned. "}
            Administrators can read your chats.
          </small>
        </div>
      )}
      <div class="visually-hidden" role="status">{announcement(state)}</div>
    </div>
  );
}

/** A screen reader gets an answer once, whole, instead of every piece of it. */
function announcement({ answer, ending, messages }: ThreadState): string {
  if (answer !== undefined) return "Answering";
  return ending === "done" ? `Answer: ${messages.at(-1)?.content}` : "";
}
