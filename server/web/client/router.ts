import { useEffect } from "preact/hooks";
import { Store, useStore } from "./store.ts";

const current = new Store({ url: new URL(location.href) });

function addressChanged(): void {
  current.set({ url: new URL(location.href) });
}

/** The address that is shown. It is a new object after every navigation, even to the same place. */
export function useAddress(): URL {
  return useStore(current).url;
}

/** Shows another address of the page, without loading it again. */
export function navigate(address: string | URL, { replace = false } = {}): void {
  const stays = new URL(address, location.href).href === location.href;
  history[replace || stays ? "replaceState" : "pushState"](null, "", address);
  addressChanged();
}

/** The current address with some of its query changed. An empty value removes a parameter. */
export function withQuery(change: Record<string, string>): string {
  const url = new URL(location.href);
  for (const [name, value] of Object.entries(change)) {
    if (value) url.searchParams.set(name, value);
    else url.searchParams.delete(name);
  }
  return url.pathname + url.search;
}

/** Names the browser's tab. */
export function useTitle(title: string | undefined): void {
  useEffect(() => {
    document.title = title ? `${title} · Gatehouse` : "Gatehouse";
  }, [title]);
}

/** Makes plain links within the page, and the back button, go through {@link navigate}. */
export function startRouter(): void {
  addEventListener("popstate", addressChanged);
  addEventListener("click", (event) => {
    const link = (event.target as Element).closest("a");
    const modified = event.metaKey || event.ctrlKey || event.shiftKey || event.altKey;
    if (!link || modified || event.defaultPrevented || link.target) return;
    if (link.origin !== location.origin || link.pathname.startsWith("/api/")) return;
    event.preventDefault();
    navigate(link.href);
  });
}
