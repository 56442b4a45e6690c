// Single sign-on always comes back to `/`, so the page notes its address and returns to it.
import { recallForBrowser, rememberForBrowser } from "../storage.ts";
import { type Place, presentPlace, returnTo } from "../router.ts";

/** A single sign-on that the server refused. */
export interface SsoFailure {
  /** The id that the person's account had, if it was erased. */
  erasedId: string | undefined;
}

/** Notes the address that is shown, as the browser leaves for the provider. */
export function leaveForProvider(): void {
  rememberForBrowser("return-to", JSON.stringify(presentPlace()));
}

/** Goes back to that address, and says if the sign-in failed. Another try then starts from there. */
export function returnFromProvider(): SsoFailure | undefined {
  const query = new URLSearchParams(location.search);
  const failed = query.has("sso");
  const noted = recallForBrowser("return-to");
  rememberForBrowser("return-to", "");
  if (location.pathname !== "/") return undefined;

  // A page of an earlier release may have left a bare address.
  const place: Place | undefined = noted.startsWith("{") ? JSON.parse(noted) : undefined;
  if (place || failed) returnTo(place ?? { address: "/" });
  return failed ? { erasedId: query.get("erased")?.match(/^[\da-f-]{36}$/)?.[0] } : undefined;
}
