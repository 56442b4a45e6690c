import { type Grant, insertLogin } from "../store/logins.ts";
import type { Acting } from "../store/record.ts";
import { LIFETIMES, readCookie } from "./cookies.ts";
import { digest, randomToken } from "./tokens.ts";

/** The longest that a login lasts. */
export const LOGIN_LIFE_MS: number = LIFETIMES.chat_session * 1000;

/** Starts a login and gives its token, of which only the hash is stored. Not for a disabled user. */
export async function startLogin(
  acting: Acting,
  grant: Grant,
  lifeMs = LOGIN_LIFE_MS,
): Promise<string | undefined> {
  const token = randomToken();
  return await insertLogin(acting, grant, digest(token), lifeMs) ? token : undefined;
}

/** The hash of the token in a request's cookie, by which its login is stored. */
export function tokenHashOf(request: Request): string | undefined {
  const token = readCookie(request, "chat_session");
  return token && digest(token);
}
