import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { ChatRoute } from "./chat/chat_route.tsx";
import { UnsentElsewhere } from "./chat/unsent_elsewhere.tsx";
import { AdminRoute, SharedRoute } from "./lazy/stand_ins.tsx";
import { navigate, useAddress } from "./router.ts";
import { useSession } from "./session.ts";
import { Sidebar } from "./sidebar/sidebar.tsx";
import { hideSidebar, NARROW, showSidebar, sidebarState } from "./sidebar/sidebar_state.ts";
import { useStore } from "./store.ts";
import { DownloadNotice } from "./ui/download_notice.tsx";

/** The sidebar, beside the screen that the address names. */
export function Shell() {
  const address = useAddress();
  const { refreshStatus } = useSession();
  const { open } = useStore(sidebarState);
  const [searches, setSearches] = useState(0);
  const conversationId = address.pathname.match(/^\/c\/([^/]+)\/?$/)?.[1]?.toLowerCase();
  const token = address.pathname.match(/^\/s\/([^/]+)\/?$/)?.[1];
  const covered = open && NARROW.matches;

  useEffect(() => {
    if (NARROW.matches) hideSidebar();
  }, [address]);

  useLayoutEffect(() => {
    // Focus must not be left on something hidden.
    const stranded = !open && document.activeElement?.closest(".sidebar");
    if (stranded) document.querySelector("main")?.focus();
  }, [open]);

  useEffect(() => void refreshStatus(), []);

  // A plain effect runs a frame late, and would miss a shortcut that is pressed at once.
  useLayoutEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      const key = event.key?.toLowerCase();
      const command = event.ctrlKey || event.metaKey;
      if (document.querySelector("dialog")) return;
      if (key === "escape" && NARROW.matches) hideSidebar();
      if (command && key === "k") {
        event.preventDefault();
        showSidebar();
        setSearches((count) => count + 1);
      }
      if (command && event.shiftKey && key === "o") {
        event.preventDefault();
        navigate("/");
      }
    }
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);

  return (
    <div class="shell">
      <button type="button" class="button skip" inert={covered} onClick={focusContent}>
        Skip to content
      </button>
      <Sidebar open={open} activeId={conversationId} searches={searches} />
      {covered && <div class="scrim" onClick={hideSidebar} />}
      <main tabIndex={-1} inert={covered}>
        <UnsentElsewhere openId={conversationId} />
        <DownloadNotice />
        {address.pathname.startsWith("/admin")
          ? <AdminRoute />
          : token
          ? <SharedRoute token={token} />
          : <ChatRoute id={conversationId} />}
      </main>
    </div>
  );
}

function focusContent(): void {
  (document.querySelector("textarea") ?? document.querySelector("main"))?.focus();
}
