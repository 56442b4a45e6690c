import { useEffect } from "preact/hooks";
import { textOf } from "../../../conversations/parts.ts";
import { useSession } from "../session.ts";
import { ConversationMenu } from "../sidebar/conversation_menu.tsx";
import { useStore } from "../store.ts";
import { ToolsButton } from "../tools/tools_button.tsx";
import { Logo } from "../ui/icon.tsx";
import { Empty, Failed, Loading } from "../ui/states.tsx";
import { TopBar } from "../ui/top_bar.tsx";
import { Composer } from "./composer.tsx";
import { DraftElsewhere } from "./draft_elsewhere.tsx";
import { ModelNotice } from "./model_notice.tsx";
import { ModelPicker } from "./model_picker.tsx";
import { NEW_CHAT } from "./state/drafts.ts";
import type { Unsent } from "./state/outbox.ts";
import type { Thread } from "./state/thread.ts";
import type { ThreadState } from "./state/thread_state.ts";
import { isComposing } from "./text_box.tsx";
import { ThreadNotices } from "./thread_notices.tsx";
import { Transcript } from "./transcript.tsx";

interface ChatProps {
  thread: Thread;
  state: ThreadState;
  unsent: Unsent | undefined;
}

/** One conversation, with the box to write in. */
export function Chat({ thread, state, unsent }: ChatProps) {
  const { conversations, status } = useSession();
  const { scanning, tools } = useStore(status);
  useStore(conversations);
  const { phase, messages, ended, error } = state;
  const conversation = conversations.find(thread.id);
  const usable = phase !== "missing" && phase !== "failed";
  const blank = phase === "new" && !unsent;
  const draftId = blank ? NEW_CHAT : thread.id;
  const answering = messages.at(-1)?.status === "writing" || unsent?.status === "sending";
  const busy = answering || unsent !== undefined || phase === "loading";

  useEffect(() => {
    function stopOnEscape(event: KeyboardEvent) {
      // A dialog, a menu, the drawer and an input method each take Esc for themselves.
      const taken = event.defaultPrevented || isComposing(event) ||
        document.querySelector("dialog, main[inert]");
      if (event.key === "Escape" && !event.repeat && !taken) thread.stop();
    }
    document.addEventListener("keydown", stopOnEscape);
    return () => document.removeEventListener("keydown", stopOnEscape);
  }, []);

  return (
    <div class={`chat ${blank ? "blank" : ""}`}>
      <TopBar screen={phase === "new" ? "New chat" : "Conversation"} title={conversation?.title}>
        {usable && <ModelPicker conversationId={thread.id} />}
        {usable && tools && <ToolsButton thread={thread} />}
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
          <p>It was deleted, or it belongs to another account. {error}</p>
          <a class="button" href="/">Start a new chat</a>
        </Empty>
      )}
      {usable && !blank && phase !== "loading" && (
        <Transcript thread={thread} state={state} unsent={unsent} busy={busy} />
      )}
      {usable && (
        <div class="dock">
          <ModelNotice />
          <ThreadNotices thread={thread} state={state} unsent={unsent} />
          <DraftElsewhere chatId={draftId} />
          <Composer
            chatId={draftId}
            conversationId={thread.id}
            earlier={messages}
            mode={answering ? "answering" : busy ? "waiting" : "ready"}
            onSend={(text, files) => thread.ask(text, files)}
            onStop={() => thread.stop()}
          />
          <small>
            Answers can be wrong. {scanning && "Messages are scanned. "}
            Administrators can read your chats.
          </small>
        </div>
      )}
      {/* A screen reader gets an answer once, whole, instead of every piece of it. */}
      <div class="visually-hidden" role="status">
        {answering ? "Answering" : ended?.status === "whole" && `Answer: ${textOf(ended.parts)}`}
        {!answering && ended?.status === "waiting" && ended.notice}
      </div>
    </div>
  );
}
