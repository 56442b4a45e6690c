import type { ComponentChildren } from "preact";
import { useTitle } from "../router.ts";
import { sidebarState } from "../sidebar/sidebar_state.ts";
import { useStore } from "../store.ts";
import { IconButton } from "./icon.tsx";

/** Heads a screen, and names the browser's tab after it. */
export function TopBar({ title, children }: { title: string; children?: ComponentChildren }) {
  const { open } = useStore(sidebarState);
  useTitle(title);
  return (
    <header class="top-bar">
      {!open && (
        <IconButton
          icon="sidebar"
          label="Show sidebar"
          onClick={() => sidebarState.set({ open: true })}
        />
      )}
      <h1 dir="auto">{title}</h1>
      {children}
    </header>
  );
}
