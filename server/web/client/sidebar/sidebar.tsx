import { useEffect, useRef, useState } from "preact/hooks";
import { AccountMenu } from "../account/account_menu.tsx";
import { useMayRead } from "../admin/use_may_read.ts";
import { isComposing } from "../chat/text_box.tsx";
import { Icon, IconButton, Logo } from "../ui/icon.tsx";
import { SearchBox } from "../ui/search_box.tsx";
import { ConversationList } from "./conversation_list.tsx";
import { SearchResults } from "./search_results.tsx";
import { hideSidebar, NARROW } from "./sidebar_state.ts";

interface SidebarProps {
  open: boolean;
  activeId: string | undefined;
  /** How often the search shortcut has been pressed. */
  searches: number;
}

export function Sidebar({ open, activeId, searches }: SidebarProps) {
  const mayRead = useMayRead();
  const [query, setQuery] = useState("");
  const sidebar = useRef<HTMLElement>(null);
  const searchInput = useRef<HTMLInputElement>(null);

  useEffect(() => {
    if (open && NARROW.matches) sidebar.current?.querySelector("button")?.focus();
  }, [open]);

  useEffect(() => {
    if (searches === 0) return;
    searchInput.current?.focus();
    searchInput.current?.select();
  }, [searches]);

  /** Down in the search box leads to the first hit, or else into the list of conversations. */
  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== "ArrowDown" || event.target !== searchInput.current) return;
    if (isComposing(event)) return;
    event.preventDefault();
    const list = sidebar.current!.querySelector(".sidebar-list:not([hidden])")!;
    list.querySelector<HTMLElement>(query ? "a" : "a[tabindex='0']")?.focus();
  }

  return (
    <aside class="sidebar" ref={sidebar} onKeyDown={onKeyDown} hidden={!open} aria-label="Sidebar">
      <div class="brand">
        <Logo />
        <span>Gatehouse</span>
        <IconButton icon="sidebar" label="Hide sidebar" onClick={hideSidebar} />
      </div>
      <a class="button" href="/" title="Ctrl+Shift+O" aria-keyshortcuts="Control+Shift+O">
        <Icon name="plus" />
        New chat
      </a>
      <SearchBox label="Search messages" value={query} onSearch={setQuery} inputRef={searchInput} />
      {query && <SearchResults key={query} query={query} />}
      <ConversationList activeId={activeId} hidden={query !== ""} />
      <div class="sidebar-foot">
        {mayRead && (
          <a
            class="menu-button"
            href="/admin"
            aria-current={location.pathname.startsWith("/admin") ? "true" : undefined}
          >
            <Icon name="shield" />
            Administration
          </a>
        )}
        <AccountMenu />
      </div>
    </aside>
  );
}
