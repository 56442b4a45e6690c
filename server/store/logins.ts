import type { Account } from "../api/accounts.ts";
import type { OpenLogin } from "../api/admin.ts";
import { type Database, PAGE_SIZE, readItems } from "./database/database.ts";
import { each, type Sql, sql, timestamp } from "./database/sql.ts";
import { CLOCK_TOLERANCE_MS, deleteLapsedFailures } from "./login_failures.ts";
import type { Acting, Step } from "./record.ts";
import { ACCOUNT, userIdOf, userSeq } from "./users.ts";

/** Who makes a request. */
export interface Caller {
  /** The user's `seq`. */
  user: number;
  account: Account;
  /** The user's groups, by which policy goes. */
  groups: readonly string[];
  /** How they came: by a login's cookie, or by a personal key. */
  via: { kind: "login" | "key"; tokenHash: string };
}

/** Whom a new login is for, and on what evidence. */
export interface Grant {
  userId: string;
  /** The hash that the password was checked against. */
  passwordHash?: string | undefined;
  /** What the identity provider gave, and how soon to ask it again. */
  provider?: { sessionId: string | undefined; sealedTokens: string; recheckMs: number };
}

/** A person at an identity provider, one of its sessions (`sid`), or both. */
export interface ProviderSession {
  issuer: string;
  subject?: string | undefined;
  sessionId?: string | undefined;
}

/** What is left to know of a login that has ended. */
export interface EndedLogin {
  userId: string;
  issuer: string;
  sealedTokens: string | null;
}

/** The columns that say whose a row of `sessions` is, and hold its tokens. */
export const LOGIN_OWNER: Sql = sql`
  (SELECT id FROM users WHERE seq = user) AS userId,
  (SELECT provider FROM users WHERE seq = user) AS issuer,
  (SELECT sealed FROM provider_tokens t WHERE t.token_hash = sessions.token_hash) AS sealedTokens`;

/** The condition that the clock was set back since a row of `sessions` was last checked. */
export function isAheadOf(now: number): Sql {
  return sql`checked_at > ${now + CLOCK_TOLERANCE_MS}`;
}

/** The condition that a row of `sessions` has to be checked before it is used. */
export function isDueAt(now: number): Sql {
  return sql`(next_check_at <= ${now} OR ${isAheadOf(now)})`;
}

/** Stores a login, unless the account is disabled or its password changed during the check. */
export async function insertLogin(
  acting: Acting,
  { userId, passwordHash, provider }: Grant,
  tokenHash: string,
  lifeMs: number,
): Promise<boolean> {
  const { clock } = acting.database;
  const now = clock.now();
  const [inserted] = await acting.write<[unknown[]]>(
    sql`INSERT INTO sessions
          (token_hash, user, provider_session, expires_at, checked_at, next_check_at,
            started_at, address)
        SELECT ${tokenHash}, seq, ${provider?.sessionId}, ${now + lifeMs}, ${now},
          ${provider && now + provider.recheckMs}, ${timestamp(clock)}, ${acting.actor.address}
        FROM users WHERE id = ${userId} AND NOT disabled AND password_hash IS ${passwordHash}
        RETURNING 1`,
    ...provider
      ? [sql`INSERT INTO provider_tokens
             SELECT token_hash, ${provider.sealedTokens} FROM sessions WHERE token_hash = ${tokenHash}`]
      : [],
    {
      action: "login.started",
      personId: userId,
      details: { method: provider ? "sso" : "password" },
      forEach: sql`FROM sessions WHERE token_hash = ${tokenHash}`,
    },
  );
  return inserted.length > 0;
}

/** The login with this token hash. Never cached: another process may have ended it. */
export async function findLogin(
  database: Database,
  tokenHash: string,
): Promise<{ caller: Caller; isDue: boolean } | undefined> {
  const now = database.clock.now();
  const [row] = await database.read<{ user: number; account: string; due: number | null }>(sql`
    SELECT user, ${ACCOUNT} AS account, ${
    isDueAt(now)
  } AS due FROM sessions JOIN users ON seq = user
    WHERE token_hash = ${tokenHash} AND expires_at > ${now}`);
  if (!row) return undefined;
  const account: Account = JSON.parse(row.account);
  return {
    caller: { user: row.user, account, groups: account.groups, via: { kind: "login", tokenHash } },
    isDue: row.due === 1,
  };
}

/** Those of the logins that have ended, and those that are due to be checked. */
export async function findUnsettled(
  database: Database,
  tokenHashes: string[],
): Promise<{ ended: Set<string>; due: string[] }> {
  const now = database.clock.now();
  const rows = await database.read<{ value: string; ended: number }>(sql`
    SELECT value, token_hash IS NULL AS ended
    FROM ${each(tokenHashes)} LEFT JOIN sessions ON token_hash = value AND expires_at > ${now}
    WHERE token_hash IS NULL OR ${isDueAt(now)}`);
  return {
    ended: new Set(rows.filter((row) => row.ended).map((row) => row.value)),
    due: rows.filter((row) => !row.ended).map((row) => row.value),
  };
}

/** A user's newest logins. */
export function listLogins(database: Database, user: number): Promise<OpenLogin[]> {
  return readItems(
    database,
    sql`SELECT json_object('startedAt', started_at, 'address', address,
          'expiresAt', strftime('%Y-%m-%dT%H:%M:%fZ', expires_at / 1000.0, 'unixepoch')) AS item
        FROM sessions WHERE user = ${user} AND expires_at > ${database.clock.now()}
        ORDER BY started_at DESC LIMIT ${PAGE_SIZE}`,
  );
}

/** The steps that end the logins that meet `condition`, with an entry for each user who had any. */
export function endLogins({ clock }: Database, condition: Sql, reason: string): Step[] {
  return [
    {
      action: "login.ended",
      personId: userIdOf(sql`user`),
      details: sql`json_object('reason', ${reason}, 'logins', count(*))`,
      forEach: sql`FROM sessions WHERE ${condition} AND expires_at > ${clock.now()} GROUP BY user`,
    },
    sql`DELETE FROM sessions WHERE ${condition}`,
  ];
}

/** Ends one login. */
export async function deleteLogin(
  acting: Acting,
  tokenHash: string,
  reason: string,
): Promise<EndedLogin | undefined> {
  const [[ended]] = await acting.write<[EndedLogin[]]>(
    sql`SELECT ${LOGIN_OWNER} FROM sessions WHERE token_hash = ${tokenHash}`,
    ...endLogins(acting.database, sql`token_hash = ${tokenHash}`, reason),
  );
  return ended;
}

/** Ends all of a user's logins. */
export async function deleteUserLogins(acting: Acting, userId: string): Promise<void> {
  const theirs = sql`user = ${userSeq(userId)}`;
  await acting.write(...endLogins(acting.database, theirs, "signed out everywhere"));
}

/** Ends the logins that came from a provider's subject, its session, or both when both are given. */
export async function deleteProviderLogins(
  acting: Acting,
  { issuer, subject, sessionId }: ProviderSession,
  reason: string,
): Promise<void> {
  // Where the ID token had no `sid`, the subject is all there is to go by.
  const named = sql`user IN
      (SELECT seq FROM users WHERE provider = ${issuer} AND subject = coalesce(${subject}, subject))
    AND iif(${sessionId} IS NULL OR provider_session IS NULL,
      ${subject} IS NOT NULL, provider_session = ${sessionId})`;
  await acting.write(...endLogins(acting.database, named, reason));
}

/** Drops logins and counts of failed logins whose time is over. */
export async function deleteExpired(database: Database): Promise<void> {
  const now = database.clock.now();
  await database.write(
    sql`DELETE FROM sessions WHERE expires_at <= ${now}`,
    deleteLapsedFailures(now),
  );
}
