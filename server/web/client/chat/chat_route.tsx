import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { navigate, useAddress } from "../router.ts";
import { useSession } from "../session.ts";
import { useSelected, useStore } from "../store.ts";
import { useOnReturn } from "../ui/use_on_return.ts";
import { Chat } from "./chat.tsx";
import { Thread } from "./state/thread.ts";

/** Keeps a thread open for the address. A new chat keeps its thread when it gets a link. */
export function ChatRoute({ id }: { id: string | undefined }) {
  const session = useSession();
  const linkedId = useAddress().hash.slice(1);
  const open = useRef<{ thread: Thread; addressId: string | undefined }>(undefined);
  if (!open.current || open.current.addressId !== id) {
    open.current = { thread: new Thread(session, id), addressId: id };
  }
  const { thread } = open.current;
  const state = useStore(thread);
  const unsent = useSelected(session.outbox, (all) => all[thread.id]);
  const isDeleted = useSelected(
    session.conversations,
    () => session.conversations.isDeleted(thread.id),
  );
  const blank = state.phase === "new" && !unsent;

  useLayoutEffect(() => {
    if (!linkedId) thread.sync();
    return thread.open();
  }, [thread]);

  useOnReturn(() => thread.sync());

  useEffect(() => {
    if (isDeleted) thread.sync();
  }, [isDeleted]);

  useLayoutEffect(() => {
    if (!linkedId || id === undefined) return;
    thread.show({ at: "link", messageId: linkedId });
    // Left in the address, the link would switch back to its version at every reload.
    navigate(location.pathname, { replace: true });
  }, [thread, linkedId]);

  // The link comes with the first Send, so that "New chat" and a reload work from that moment.
  useLayoutEffect(() => {
    if (blank === (id === undefined)) return;
    open.current = { thread, addressId: blank ? undefined : thread.id };
    navigate(blank ? "/" : `/c/${thread.id}`, { replace: blank });
  }, [thread, blank]);

  return <Chat key={thread.id} thread={thread} state={state} unsent={unsent} />;
}
