import { useEffect } from "preact/hooks";
import { isFormer, ownerMark } from "./storage.ts";
import { Store, useStore } from "./store.ts";

/** An address, and whose it was when it was shown. */
export interface Place {
  address: string;
  owner?: string | undefined;
}

/** What a tab can be named after. The browser's history list keeps titles, so none is a user's text. */
export type ScreenName = "Sign in" | "New chat" | "Conversation" | "Shared copy" | "Administration";

const shown = new Store({ url: new URL(location.href) });

function addressChanged(): void {
  shown.set({ url: new URL(location.href) });
}

/** The address that is shown. It is a new object after every navigation, even to the same place. */
export function useAddress(): URL {
  return useStore(shown).url;
}

/** Shows another address of the page, without loading it again. */
export function navigate(address: string | URL, { replace = false } = {}): void {
  const stays = new URL(address, location.href).href === location.href;
  history[replace || stays ? "replaceState" : "pushState"]({ owner: ownerMark() }, "", address);
  addressChanged();
}

/** Where the page is now. */
export function presentPlace(): Place {
  return { address: location.href, owner: history.state?.owner };
}

/** Shows a place instead of the present one. */
export function returnTo({ address, owner }: Place): void {
  history.replaceState({ owner }, "", address);
  addressChanged();
}

/** Goes to `/` if the address is one that a former user left in the history. It can hold a name. */
export function leaveFormerAddress(): void {
  const { address, owner } = presentPlace();
  if (owner && isFormer(owner)) returnTo({ address: "/", owner: ownerMark() });
  else if (!owner) history.replaceState({ owner: ownerMark() }, "", address);
}

/** The address that is shown, with some of its query changed. An empty value removes a parameter. */
export function withQuery(change: Record<string, string>): string {
  const url = new URL(location.href);
  for (const [name, value] of Object.entries(change)) {
    if (value) url.searchParams.set(name, value);
    else url.searchParams.delete(name);
  }
  return url.pathname + url.search;
}

/** Names the browser's tab. */
export function useTitle(screen: ScreenName): void {
  useEffect(() => {
    document.title = `${screen} · Gatehouse`;
  }, [screen]);
}

/** Makes plain links within the page, and the back button, go through {@link navigate}. */
export function startRouter(): void {
  addEventListener("popstate", () => {
    leaveFormerAddress();
    addressChanged();
  });
  addEventListener("click", (event) => {
    const link = (event.target as Element).closest("a");
    const modified = event.metaKey || event.ctrlKey || event.shiftKey || event.altKey;
    if (!link || modified || event.defaultPrevented || link.target) return;
    if (link.origin !== location.origin || link.pathname.startsWith("/api/")) return;
    event.preventDefault();
    navigate(link.href);
  });
}
