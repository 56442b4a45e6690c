import type { Database } from "../store/database.ts";
import {
  deleteSession,
  findSession,
  type Grant,
  insertSession,
  type Session,
} from "../store/sessions.ts";
import { LIFETIMES, readCookie } from "./cookies.ts";
import { digest, randomToken } from "./tokens.ts";

/** Starts a login and gives its token, of which only the hash is stored. Not for a disabled user. */
export async function startSession(database: Database, grant: Grant): Promise<string | undefined> {
  const token = randomToken();
  const expiresAt = Date.now() + LIFETIMES.chat_session * 1000;
  return await insertSession(database, grant, await digest(token), expiresAt) ? token : undefined;
}

/** The login that a request's cookie stands for. */
export async function sessionOf(
  database: Database,
  request: Request,
): Promise<Session | undefined> {
  const token = readCookie(request, "chat_session");
  return token ? await findSession(database, await digest(token)) : undefined;
}

/** Ends the login that a request's cookie stands for, if any. */
export async function endSession(database: Database, request: Request): Promise<void> {
  const token = readCookie(request, "chat_session");
  if (token) await deleteSession(database, await digest(token));
}
