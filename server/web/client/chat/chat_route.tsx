import { useEffect, useRef } from "preact/hooks";
import { navigate } from "../router.ts";
import { useSession } from "../session.ts";
import { useStore } from "../store.ts";
import { Chat } from "./chat.tsx";
import { Thread } from "./thread.ts";

/** Keeps a thread open for the address. A new chat keeps its thread when it gets a link. */
export function ChatRoute({ id }: { id: string | undefined }) {
  const session = useSession();
  const open = useRef<{ thread: Thread; addressId: string | undefined }>(undefined);
  if (!open.current || open.current.addressId !== id) {
    open.current = { thread: new Thread(session, id), addressId: id };
  }
  const { thread } = open.current;
  const state = useStore(thread);

  useEffect(() => {
    thread.sync();
    // The conversation may have gone on elsewhere while this tab was hidden.
    const catchUp = () => document.hidden || thread.sync();
    document.addEventListener("visibilitychange", catchUp);
    return () => {
      document.removeEventListener("visibilitychange", catchUp);
      thread.close();
    };
  }, [thread]);

  useEffect(() => {
    if (id !== undefined || state.phase === "new") return;
    open.current = { thread, addressId: thread.id };
    navigate(`/c/${thread.id}`);
  }, [state.phase]);

  return <Chat key={thread.id} thread={thread} state={state} />;
}
