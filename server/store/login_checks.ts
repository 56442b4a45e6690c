import type { Database } from "./database/database.ts";
import { NOW_MS, sql } from "./database/sql.ts";
import { isAheadOf, isDueAt, LOGIN_OWNER } from "./logins.ts";
import type { Acting, Step } from "./record.ts";

/** A check of a login, which no other process can begin until this one is finished. */
export interface Check {
  tokenHash: string;
  lease: number;
  startedAt: number;
  userId: string;
  issuer: string;
  subject: string;
  sealedTokens: string | null;
  /** Since when the provider could not be asked. */
  unconfirmedSince: number | null;
}

/** Longer than a check can take, with every request timing out. A dead process's lease then lapses. */
const LEASE_MS = 60_000;

/**
 * Begins a login's check, if it is due and none is under way. If the clock was set back, the login's
 * times are set back with it, so that it lasts no longer for that. Until the check is finished, the
 * login is due by any clock: a request that read the time a moment ago must wait for it too.
 */
export async function beginCheck(
  database: Database,
  tokenHash: string,
): Promise<Check | undefined> {
  const now = database.clock.now();
  const setBack = sql`iif(${isAheadOf(now)}, checked_at - ${now}, 0)`;
  const [[row]] = await database.write<[Omit<Check, "tokenHash" | "startedAt">[]]>(sql`
    UPDATE sessions SET
      check_lease = ${NOW_MS}, checked_at = ${now}, next_check_at = 0,
      expires_at = expires_at - ${setBack}, unconfirmed_since = unconfirmed_since - ${setBack}
    WHERE token_hash = ${tokenHash} AND ${isDueAt(now)}
      AND (check_lease IS NULL OR abs(${NOW_MS} - check_lease) > ${LEASE_MS})
    RETURNING check_lease AS lease, unconfirmed_since AS unconfirmedSince, ${LOGIN_OWNER},
      (SELECT subject FROM users WHERE seq = user) AS subject`);
  return row && { ...row, tokenHash, startedAt: now };
}

/** A login's tokens, if it has any. */
export async function readSealedTokens(
  database: Database,
  tokenHash: string,
): Promise<string | undefined> {
  const query = sql`SELECT sealed FROM provider_tokens WHERE token_hash = ${tokenHash}`;
  return (await database.read<{ sealed: string }>(query))[0]?.sealed;
}

/** Makes a login due for a check now, unless one has replaced the `sealed` tokens meanwhile. */
export async function makeDue(
  database: Database,
  tokenHash: string,
  sealed: string,
): Promise<void> {
  await database.write(sql`
    UPDATE sessions SET next_check_at = min(next_check_at, ${database.clock.now()})
    WHERE token_hash =
      (SELECT token_hash FROM provider_tokens WHERE token_hash = ${tokenHash} AND sealed = ${sealed})`);
}

/** Keeps the tokens that a check was given, if its login is still there. */
export async function replaceTokens(
  database: Database,
  { tokenHash }: Check,
  sealed: string,
): Promise<void> {
  await database.write(
    sql`UPDATE provider_tokens SET sealed = ${sealed} WHERE token_hash = ${tokenHash}`,
  );
}

/** Finishes a check, in one transaction with `changes`. Without `nextInMs`, no other follows. */
export async function finishCheck(
  acting: Acting,
  { tokenHash, lease, startedAt }: Check,
  { nextInMs, unconfirmedSince }: { nextInMs?: number; unconfirmedSince?: number },
  ...changes: Step[]
): Promise<void> {
  await acting.write(
    sql`UPDATE sessions SET check_lease = NULL, next_check_at = ${startedAt} + ${nextInMs},
          unconfirmed_since = ${unconfirmedSince}
        WHERE token_hash = ${tokenHash} AND check_lease = ${lease}`,
    ...changes,
  );
}
