import { LIFETIMES } from "./cookies.ts";

/** A sign-in that has left for the identity provider. */
export interface PendingLogin {
  state: string;
  nonce: string;
  verifier: string;
  startedAt: number;
}

/** Each tab has its own, and they share one cookie. */
const MAX_PENDING = 5;

/** The sign-ins in a `chat_pkce` cookie that are still good. */
export function decodePending(cookie = ""): PendingLogin[] {
  return [...cookie.matchAll(/([\w-]+)\.([\w-]+)\.([\w-]+)\.(\d+)/g)]
    .map(([, state = "", nonce = "", verifier = "", startedAt]) => (
      { state, nonce, verifier, startedAt: Number(startedAt) }
    ))
    .filter(({ startedAt }) => Date.now() - startedAt < LIFETIMES.chat_pkce * 1000);
}

/** The value of `chat_pkce` for the latest of these sign-ins; empty for none. */
export function encodePending(logins: PendingLogin[]): string {
  return logins.slice(-MAX_PENDING)
    .map(({ state, nonce, verifier, startedAt }) => [state, nonce, verifier, startedAt].join("."))
    .join("~");
}
