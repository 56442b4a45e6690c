import pLimit from "p-limit";
import type { Log } from "../../runtime/log.ts";
import { reasonOf } from "../errors.ts";
import { gather } from "../gather.ts";
import type { Database } from "../store/database/database.ts";
import {
  type Acting,
  type Actor,
  insertEntry,
  moveHead,
  readWaiting,
  type Step,
  type StoredEntry,
} from "../store/record.ts";
import { fieldsOf, hashOf } from "./chain.ts";

/** The record of who did what. */
export interface AuditRecord {
  database: Database;
  /** The database as `actor` works on it. A write resolves once its entries are sealed. */
  as(actor: Actor): Acting;
  /** Seals and logs what is waiting: the entries of commands, and of processes that were killed. */
  catchUp(): Promise<void>;
}

/** The server, acting by itself. */
export const SERVER: Actor = { kind: "server" };

/** The identity provider, whose word changes an account or ends a login. */
export function providerAt(issuer: string): Actor {
  return { kind: "provider", name: issuer };
}

const BATCH_SIZE = 500;

/**
 * Opens the record. An act's write only numbers its entries, so writers never wait for each other or
 * start again. The hashes follow in one write for all, and any process comes to the same ones.
 * Without a `log`, as in a command, the lines are left for a server to write.
 */
export function openRecord(database: Database, log?: Log): AuditRecord {
  const catchUp = gather<void>({ clock: database.clock, queue: pLimit(1) }, seal);

  async function seal(): Promise<void> {
    while (await sealBatch());
  }

  /** Says whether there may be more to do. */
  async function sealBatch(): Promise<boolean> {
    const notYet = log ? "logged" : "sealed";
    const { head: from, entries } = await readWaiting(database, notYet, BATCH_SIZE);
    if (entries.length === 0) return false;
    const to = { ...from };
    const hashes: [number, string][] = [];
    for (const entry of entries) {
      const [seq] = entry.row;
      if (log) to.logged = seq;
      if (seq <= from.sealed) continue;
      to.sealed = seq;
      // A stored hash is kept. Otherwise, moving the head back would get an edited entry sealed anew.
      to.hash = entry.hash ??= hashOf(entry.row, to.hash);
      hashes.push([seq, to.hash]);
    }
    if (!await moveHead(database, from, to, hashes)) return true;
    if (log) entries.forEach((entry) => logEntry(log, entry));
    return entries.length === BATCH_SIZE;
  }

  return {
    database,
    catchUp,
    as: (actor) => ({
      database,
      actor,
      async write<Rows extends unknown[][]>(...steps: Step[]) {
        const statements = steps.map((step) =>
          "action" in step ? insertEntry(database.clock, actor, step) : step
        );
        const rows = await database.write<Rows>(...statements);
        // The act is done and on record, so it must not look failed. A later catch-up seals its entry.
        await catchUp().catch((error) =>
          log?.("error", "cannot seal the record", { reason: reasonOf(error) })
        );
        return rows;
      },
    }),
  };
}

function logEntry(log: Log, entry: StoredEntry): void {
  const fields = Object.entries(fieldsOf(entry)).filter(([, value]) => value !== null);
  log("info", "record", Object.fromEntries(fields) as Record<string, string | number>);
}
