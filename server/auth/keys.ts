import { DAY_MS } from "../../runtime/clock.ts";
import { sha256 } from "../../runtime/hash.ts";
import type { KeyStatus, NewKey } from "../api/keys.ts";
import { Refusal } from "../errors.ts";
import { insertKey, MAX_KEYS } from "../store/keys.ts";
import type { Caller } from "../store/logins.ts";
import type { Acting } from "../store/record.ts";
import type { OidcConfig } from "./sso/config.ts";
import { randomToken } from "./tokens.ts";

/** Every key starts with this, so that scanners for leaked secrets can know one. */
const PREFIX = "sk-gatehouse-";

/** A key that was presented and does not work, with its owner if it has one. */
export interface RefusedKey {
  status: Exclude<KeyStatus, "active"> | "unknown";
  userId?: string;
}

const REFUSALS: Record<RefusedKey["status"], string> = {
  unknown: "this key is not known here, or has been revoked",
  expired: "this key has expired: make a new one on the chat's page",
  disabled: "this key's account is disabled",
  lapsed: "this key has lapsed: sign in on the chat's page, and it will work again",
};

/** Makes a key for whoever is signed in. Only its hash is stored. */
export async function createKey(
  acting: Acting,
  login: Caller,
  { name, expiresInDays }: { name: string; expiresInDays: number },
): Promise<NewKey> {
  const id = crypto.randomUUID();
  const key = PREFIX + randomToken();
  const expiresAt = new Date(acting.database.clock.now() + expiresInDays * DAY_MS).toISOString();
  const stored = { id, name, ending: key.slice(-4), expiresAt, tokenHash: sha256(key) };
  if (await insertKey(acting, login, stored)) return { id, key, expiresAt };
  throw new Refusal(409, `you can have at most ${MAX_KEYS} keys: revoke one first`);
}

/** The hash of the key in a request's `Authorization`, by which it is stored. */
export function keyHashOf(request: Request): string {
  const key = /^bearer +(\S+)$/i.exec(request.headers.get("authorization") ?? "")?.[1];
  if (!key) throw new Refusal(401, "send a personal key as Authorization: Bearer KEY");
  return sha256(key);
}

/** The refusal of a key that does not work. */
export function refuseKey(status: RefusedKey["status"]): never {
  throw new Refusal(401, REFUSALS[status]);
}

/** How long keys work after the provider last confirmed their owner: not at all, once it is removed. */
export function keyLapseMs(oidc: OidcConfig | undefined): number {
  return oidc ? oidc.keyLapseMs ?? 7 * DAY_MS : 0;
}
