import type { Clock } from "../../runtime/clock.ts";
import type { DetailsOf, FailureCounts } from "../api/record.ts";
import { networkOf } from "../auth/password_check.ts";
import { timestamp } from "../store/database/sql.ts";
import type { Actor } from "../store/record.ts";
import { type AuditRecord, SERVER } from "./record.ts";

/** A refused sign-in or personal key. It never holds the name that was typed, which may be a password. */
export type FailedSignIn = DetailsOf<"login.failed"> & { userId: string | undefined };

/** Records failed sign-ins, which anyone can cause, in a bounded number of entries. */
export interface FailedSignIns {
  /** Gives the failure an entry, or only counts it when there have been too many. */
  note(actor: Actor, failure: FailedSignIn): Promise<void>;
  /** Records those that were only counted, if any, as one entry. */
  recordCounts(): Promise<void>;
}

/** How many failures get an entry each, in one window of one process. */
const ALLOWANCE = { windowMs: 600_000, perNetwork: 20, total: 100 };
/** How many addresses and accounts are counted apart, and how many of each an entry lists. */
const MAX_COUNTED = 10_000;
const MAX_LISTED = 20;

/** Creates this process's notes of failed sign-ins. */
export function createFailedSignIns(record: AuditRecord, clock: Clock): FailedSignIns {
  // Keys have an allowance of their own, so that a script with a stale one hides no guesser.
  const allowances = { key: createAllowance(clock), login: createAllowance(clock) };
  let counted: ReturnType<typeof startCounting> | undefined;
  /** Counts wait here until they are stored, so that they outlast a failure of the database. */
  const unrecorded: FailureCounts[] = [];

  return {
    async note(actor, { userId, ...details }) {
      const network = networkOf(actor.address ?? "").slice(0, 64);
      const takeAllowance = allowances[details.method === "key" ? "key" : "login"];
      if (takeAllowance(network)) {
        await record.as(actor).write({ action: "login.failed", personId: userId, details });
        return;
      }
      counted ??= startCounting(clock);
      counted.count++;
      countOne(counted.byAddress, network);
      if (userId) countOne(counted.byUserId, userId);
    },

    async recordCounts() {
      if (counted) {
        const { byAddress, byUserId, ...totals } = counted;
        counted = undefined;
        unrecorded.push({ ...totals, byAddress: largest(byAddress), byUserId: largest(byUserId) });
      }
      while (unrecorded[0]) {
        await record.as(SERVER).write({ action: "login.failures_counted", details: unrecorded[0] });
        unrecorded.shift();
      }
    },
  };
}

/** Gives a function that says whether one more failure from a network gets an entry. */
function createAllowance(clock: Clock): (network: string) => boolean {
  let window = { endsAt: -Infinity, total: 0, byNetwork: new Map<string, number>() };
  return (network) => {
    if (clock.elapsed() >= window.endsAt) {
      window = { endsAt: clock.elapsed() + ALLOWANCE.windowMs, total: 0, byNetwork: new Map() };
    }
    if (window.total >= ALLOWANCE.total) return false;
    if (window.byNetwork.get(network) === ALLOWANCE.perNetwork) return false;
    window.total++;
    countOne(window.byNetwork, network);
    return true;
  };
}

function startCounting(clock: Clock) {
  const counts = () => new Map<string, number>();
  return { count: 0, since: timestamp(clock), byAddress: counts(), byUserId: counts() };
}

function countOne(counts: Map<string, number>, key: string): void {
  if (counts.has(key) || counts.size < MAX_COUNTED) counts.set(key, (counts.get(key) ?? 0) + 1);
}

function largest(counts: Map<string, number>): Record<string, number> {
  return Object.fromEntries([...counts].sort(([, a], [, b]) => b - a).slice(0, MAX_LISTED));
}
