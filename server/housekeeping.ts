import { addDays } from "../runtime/clock.ts";
import type { Log } from "../runtime/log.ts";
import { repeat } from "../runtime/timing.ts";
import type { FailedSignIns } from "./audit/failed_sign_ins.ts";
import { type AuditRecord, SERVER } from "./audit/record.ts";
import { indexNewMessages } from "./conversations/search.ts";
import { reasonOf } from "./errors.ts";
import { closeAbandonedCalls } from "./store/calls.ts";
import { eraseOlderThan } from "./store/erasure.ts";
import { eraseExpiredFiles } from "./store/file_erasure.ts";
import { scrub } from "./store/scrub.ts";
import { deleteExpired } from "./store/logins.ts";
import { today } from "./store/usage.ts";
import { expireWaitingCalls } from "./store/waiting_calls.ts";

const INDEX_INTERVAL_MS = 1_000;
const SEAL_INTERVAL_MS = 1_000;
const COUNT_INTERVAL_MS = 60_000;
const SCRUB_INTERVAL_MS = 60_000;
const CLEAN_INTERVAL_MS = 3_600_000;

/** Starts the work that no request waits for. The function returned ends it. */
export function startHousekeeping(
  record: AuditRecord,
  failedSignIns: FailedSignIns,
  retentionDays: number | undefined,
  log: Log,
): () => Promise<unknown> {
  const { database } = record;
  const { clock } = database;
  let indexedWrites = -1;

  /** Each process indexes after its own writes, so an idle one asks nothing of the database. */
  async function index(signal: AbortSignal): Promise<void> {
    const { writes } = database;
    if (writes === indexedWrites) return;
    while (!signal.aborted && await indexNewMessages(database));
    indexedWrites = writes;
  }

  async function finishErasures(signal: AbortSignal): Promise<void> {
    await eraseExpiredFiles(database, signal);
    if (await scrub(database, signal) || signal.aborted) return;
    log("warn", "erased text is still on the disk", {
      reason: "another program keeps a read of the database open",
    });
  }

  async function clean(signal: AbortSignal): Promise<void> {
    await deleteExpired(database);
    await expireWaitingCalls(database);
    if (retentionDays === undefined) return;
    // By whole days, so that the search index is rewritten once a day and not every hour.
    const cutoff = addDays(today(clock), -retentionDays);
    const conversations = await eraseOlderThan(record.as(SERVER), cutoff, signal);
    if (conversations > 0) log("info", "erased old conversations", { conversations });
  }

  const report = (error: unknown) =>
    log("error", "housekeeping failed", { reason: reasonOf(error) });
  const stops = [
    repeat(SEAL_INTERVAL_MS, record.catchUp, report, clock),
    repeat(COUNT_INTERVAL_MS, failedSignIns.recordCounts, report, clock),
    repeat(COUNT_INTERVAL_MS, () => closeAbandonedCalls(database), report, clock),
    repeat(INDEX_INTERVAL_MS, index, report, clock),
    repeat(SCRUB_INTERVAL_MS, finishErasures, report, clock),
    repeat(CLEAN_INTERVAL_MS, clean, report, clock),
  ];
  return async () => {
    await Promise.all(stops.map((stop) => stop()));
    await failedSignIns.recordCounts().catch(report);
  };
}
