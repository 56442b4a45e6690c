import { Store } from "../store.ts";

/** Where the sidebar covers the screen instead of standing beside it. As in styles/shell.css. */
export const NARROW = matchMedia("(max-width: 48rem)");

export const sidebarState = new Store({ open: !NARROW.matches });

NARROW.addEventListener("change", () => sidebarState.set({ open: !NARROW.matches }));
