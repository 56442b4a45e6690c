// Follows who is signed in. Tabs share one cookie, so any of them can change that for all.
// A loaded page serves one user only: for another it is loaded again, which drops all it holds.
import type { Me, SignedOut } from "../../../api/accounts.ts";
import { ApiError, expectUser, loginEvents, messageOf, request } from "../api/http.ts";
import { leaveFormerAddress } from "../router.ts";
import {
  countSignOut,
  forgetFormerOwners,
  forgetOwner,
  ownerMark,
  ownStorage,
} from "../storage.ts";
import { Store } from "../store.ts";
import { returnFromProvider, type SsoFailure } from "./single_sign_on.ts";

export type Login =
  | { name: "unknown" }
  | { name: "unreachable"; error: string }
  /** `ended` says that a login has just ended without the user's asking. */
  | { name: "none"; ended: boolean; ssoFailure?: SsoFailure | undefined }
  | { name: "signed in"; me: Me };

/** What a tab tells the others: the user who is now signed in, or else what became of the login. */
type News = { userId: string } | "signed out" | "ended";

/** How often a tab that is in view asks, so that it does not go on showing an ended login's chats. */
const POLL_INTERVAL_MS = 60_000;

export const loginState = new Store<{ login: Login }>({ login: { name: "unknown" } });

const otherTabs = new BroadcastChannel("login");
let ssoFailure: SsoFailure | undefined;
let shownUserId: string | undefined;
let latestCheck = 0;
let hasLeft = false;

/** Finds out who is signed in, and follows every change of that. */
export function followLogin(): void {
  ssoFailure = returnFromProvider();
  forgetFormerOwners();
  leaveFormerAddress();
  checkLogin();

  otherTabs.onmessage = ({ data: news }: MessageEvent<News>) => {
    const isAnother = typeof news === "object" && news.userId !== shownUserId;
    if (shownUserId && (news === "signed out" || isAnother)) leave("/");
    else checkLogin();
  };
  loginEvents.addEventListener("signed-out", () => {
    if (loginState.state.login.name !== "signed in") return;
    showSignIn();
    checkLogin();
  });

  const checkIfInView = () => !document.hidden && ownerMark() && checkLogin();
  document.addEventListener("visibilitychange", checkIfInView);
  setInterval(
    () => loginState.state.login.name === "signed in" && checkIfInView(),
    POLL_INTERVAL_MS,
  );

  // The back/forward cache would show the page again as it was left, to whoever presses Back.
  addEventListener("pagehide", ({ persisted }) => persisted && emptyPage());
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
}

/** Asks the server who is signed in, and shows that. */
export async function checkLogin(): Promise<void> {
  const check = ++latestCheck;
  const result = await request("GET", "/api/me", { forAnyone: true })
    .then((response): Promise<Me> => response.json())
    .catch((error: Error) => error);
  if (check !== latestCheck || hasLeft) return;

  const { login } = loginState.state;
  if (!(result instanceof Error)) showUser(result);
  else if (result instanceof ApiError && result.status === 401) showSignIn();
  else if (login.name === "unknown" || login.name === "unreachable") {
    loginState.set({ login: { name: "unreachable", error: messageOf(result) } });
  }
}

/** Ends the login, here and at the identity provider, and leaves nothing of it in any tab. */
export async function signOut(): Promise<void> {
  const response = await request("POST", "/api/auth/sign-out", { forAnyone: true });
  const reply: Partial<SignedOut> = await response.json().catch(() => ({}));
  countSignOut();
  tell("signed out");
  leave(reply.providerUrl ?? "/");
}

function showUser(me: Me): void {
  if (!ownStorage(me.id)) return leave("/");
  shownUserId = me.id;
  expectUser(me.id);
  leaveFormerAddress();
  ssoFailure = undefined;
  const { login } = loginState.state;
  if (login.name !== "signed in") tell({ userId: me.id });
  else if (JSON.stringify(login.me) === JSON.stringify(me)) return;
  loginState.set({ login: { name: "signed in", me } });
}

function showSignIn(): void {
  const { name } = loginState.state.login;
  if (name === "none") return;
  loginState.set({ login: { name: "none", ended: name === "signed in", ssoFailure } });
  tell("ended");
}

function tell(news: News): void {
  otherTabs.postMessage(news);
}

function leave(address: string): void {
  if (hasLeft) return;
  emptyPage();
  forgetOwner();
  location.replace(address);
}

/** Empties the page at once. Rendering could wait for a frame, which a hidden tab does not get. */
function emptyPage(): void {
  hasLeft = true;
  document.body.replaceChildren();
}
