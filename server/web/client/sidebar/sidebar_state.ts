import { Store } from "../store.ts";

/** The widths at which the sidebar covers the screen. styles/sidebar.css has the same number. */
export const NARROW = matchMedia("(max-width: 48rem)");

export const sidebarState = new Store({ open: !NARROW.matches });

export const showSidebar = (): void => sidebarState.set({ open: true });

export const hideSidebar = (): void => sidebarState.set({ open: false });

NARROW.addEventListener("change", () => sidebarState.set({ open: !NARROW.matches }));
