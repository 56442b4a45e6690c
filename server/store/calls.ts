// Calls to /v1 in progress. A call has a row until its usage is counted, and never any text.
import type { Charge } from "../models/model.ts";
import { countTurn } from "./allowance.ts";
import { Conflict, type Database } from "./database/database.ts";
import { each, NOW_MS, type Sql, sql, timestamp, toJson } from "./database/sql.ts";
import { insertFindings, type NewFinding } from "./findings.ts";
import type { Caller } from "./logins.ts";
import { countUsageFrom } from "./usage.ts";

/** A call, with its cost so far. */
export interface CallState {
  id: string;
  charge: Charge;
}

/** A call that has gone unrenewed for this long belongs to a process that has died. */
const ABANDONED_MS = 60_000;

/** Stores a call. Says `false` if the caller's count of admissions is no longer below the limit. */
export async function insertCall(
  database: Database,
  { user, via }: Caller,
  { id, charge }: CallState,
  admissionsBelow: number,
): Promise<boolean> {
  try {
    await database.write(
      countTurn(database, user, admissionsBelow),
      sql`INSERT INTO calls VALUES (${id}, ${user}, ${toJson(charge)}, ${NOW_MS})`,
      sql`UPDATE keys SET used_at = ${
        timestamp(database.clock)
      } WHERE token_hash = ${via.tokenHash}`,
    );
    return true;
  } catch (error) {
    if (error instanceof Conflict) return false;
    throw error;
  }
}

/** Renews calls, and counts the usage of those that have ended. It is safe to repeat. */
export async function saveCalls(
  database: Database,
  calls: CallState[],
  endedIds: string[],
): Promise<void> {
  await database.write(
    sql`UPDATE calls SET charge = value -> 1, renewed_at = ${NOW_MS}
        FROM ${each(calls.map(({ id, charge }) => [id, charge]))} WHERE calls.id = value ->> 0`,
    ...endedIds.length > 0 ? close(database, sql`id IN (SELECT value FROM ${each(endedIds)})`) : [],
  );
}

/** Stores what a call's scans have found. */
export async function saveFindings(
  database: Database,
  user: number,
  findings: NewFinding[],
): Promise<void> {
  await database.write(insertFindings(user, findings));
}

/** Counts the usage of the calls that dead processes have left. */
export async function closeAbandonedCalls(database: Database): Promise<void> {
  const isAbandoned = sql`abs(${NOW_MS} - renewed_at) > ${ABANDONED_MS}`;
  const rows = await database.read<{ id: string }>(sql`SELECT id FROM calls WHERE ${isAbandoned}`);
  if (rows.length > 0) await saveCalls(database, [], rows.map(({ id }) => id));
}

function close({ clock }: Database, which: Sql): Sql[] {
  const charges = sql`(SELECT user AS caller, charge AS value FROM calls WHERE ${which})`;
  return [countUsageFrom(clock, charges, sql`caller`), sql`DELETE FROM calls WHERE ${which}`];
}
