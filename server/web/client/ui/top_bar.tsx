import type { ComponentChildren } from "preact";
import { type ScreenName, useTitle } from "../router.ts";
import { showSidebar, sidebarState } from "../sidebar/sidebar_state.ts";
import { useStore } from "../store.ts";
import { IconButton } from "./icon.tsx";

interface TopBarProps {
  screen: ScreenName;
  /** Shown in place of the screen's name. */
  title?: string | undefined;
  children?: ComponentChildren;
}

/** Heads a screen, and names the browser's tab after it. */
export function TopBar({ screen, title = screen, children }: TopBarProps) {
  const { open } = useStore(sidebarState);
  useTitle(screen);
  return (
    <header class="top-bar">
      {!open && <IconButton icon="sidebar" label="Show sidebar" onClick={showSidebar} />}
      <h1 dir="auto">{title}</h1>
      {children}
    </header>
  );
}
