import pLimit from "p-limit";
import { finishesWithin, repeat } from "../../runtime/timing.ts";
import { issue } from "../conversations/restoring.ts";
import { reasonOf } from "../errors.ts";
import { gather, SAVING_STEPS } from "../gather.ts";
import type { Clearance, Pause, Recorder } from "../generation/types.ts";
import type { Catalogue } from "../models/catalogue.ts";
import { type Charge, chargeFor } from "../models/model.ts";
import { failWith, type Halt, type Outcome, STOPPED } from "../outcome.ts";
import type { Placeholder } from "../scanning/masking.ts";
import type { Database } from "../store/database/database.ts";
import { timestamp } from "../store/database/sql.ts";
import { type Lease, type Progress, saveTurns } from "../store/leases.ts";
import type { Surroundings } from "../surroundings.ts";
import { NO_TOKENS } from "../token_counts.ts";
import { sumUp } from "./ending.ts";
import type { Conclusion, EventLog } from "./event_log.ts";
import { createRecovery } from "./recovery.ts";

/** Keeps this process's turns in the database, and closes those of processes that died. */
export interface LeaseKeeper {
  /**
   * Saves what is added to a turn's log, each second until it ends. `halt` is called if the turn
   * has to stop.
   */
  hold(lease: Lease, log: EventLog, halt: (reason: Halt) => void): Holding;
  close(): Promise<void>;
}

/** A turn that is being kept. What it records goes to its log, and from there to the database. */
export interface Holding extends Recorder {
  /** The id of the model that the turn is counted under: after a fallback, that one. */
  model(): string;
  /**
   * Stores the answer and frees the conversation. Gives `undefined` if the lease was gone by then.
   * If it throws, later renewals keep trying.
   */
  end(outcome: Outcome, pause?: Pause): Promise<Conclusion | undefined>;
}

interface Held {
  lease: Lease;
  log: EventLog;
  halt(reason: Halt): void;
  /** The position up to which the log is in the database. */
  saved: number;
  /** Whether any prose may be there, which a write with an unknown outcome can have stored too. */
  sentProse: boolean;
  clearances: Clearance[];
  placeholders: Placeholder[];
  charge: Charge;
  outcome?: Outcome;
  waiting?: Progress["waiting"];
  /** Settles when the keeper lets go of the turn, with whether its ending was stored. */
  released: PromiseWithResolvers<boolean>;
}

const LEASE_LOST = failWith("server", "the turn's lease was lost");

const RENEWAL_INTERVAL_MS = 1_000;
/** With thousands of turns, one write for all would hold up their streams and their endings. */
const RENEWALS_PER_WRITE = 500;
/** An ending whose write failed waits this long, which is two more renewals, before it gives up. */
const SECOND_TRY_MS = 2_500;
/** A stored piece of prose is at most about this long, so that no row is too large to read. */
const ROW_LENGTH = 65_536;

/** Starts renewing and recovering leases. */
export function startLeaseKeeper(
  database: Database,
  prices: Pick<Catalogue, "priceOf">,
  { clock, log }: Surroundings,
): LeaseKeeper {
  const held = new Map<string, Held>();
  const recover = createRecovery(database, prices, log);
  // One write at a time, so that each starts from what the one before it has confirmed.
  const queue = pLimit(1);
  const saveSoon = gather({ spacing: SAVING_STEPS, clock, queue }, write);

  async function write(candidates: Held[]): Promise<void> {
    const turns = [...new Set(candidates)].filter(({ lease }) => held.has(lease.id));
    if (turns.length === 0) return;
    const sent = turns.map((turn) => ({ turn, upTo: turn.log.length, progress: progressOf(turn) }));
    const stopRequests = await saveTurns(database, sent.map(({ progress }) => progress));

    for (const { turn, upTo, progress } of sent) {
      turn.saved = upTo;
      turn.clearances.splice(0, progress.clearances.length);
      turn.placeholders.splice(0, progress.placeholders.length);
      const mustStop = stopRequests.get(turn.lease.id);
      const stood = mustStop !== undefined;
      if (progress.ending || !stood) {
        held.delete(turn.lease.id);
        turn.released.resolve(stood);
      }
      if (!stood) turn.halt(LEASE_LOST);
      else if (mustStop) turn.halt(STOPPED);
    }
  }

  function hold(lease: Lease, log: EventLog, halt: Held["halt"]): Holding {
    const charge = chargeFor({ id: log.start.model }, NO_TOKENS);
    const saved = log.length;
    const unsaved = { saved, sentProse: saved > 0, clearances: [], placeholders: [], charge };
    const turn: Held = { lease, log, halt, ...unsaved, released: Promise.withResolvers() };
    held.set(lease.id, turn);
    return {
      add: (part, restricted = {}) =>
        "text" in part ? log.append(part) : log.append(part, restricted, timestamp(clock)),
      clear: (clearance) => void turn.clearances.push(clearance),
      keep(placeholders) {
        for (const placeholder of placeholders) turn.placeholders.push(placeholder);
        issue(placeholders, log.issued);
      },
      count: (total) => void (turn.charge = total),
      model: () => turn.charge.model,
      save: () => saveSoon(turn),
      async end(outcome, pause) {
        turn.outcome = outcome;
        turn.waiting = pause &&
          { callId: pause.round.waiting!.callId, pause: JSON.stringify(pause) };
        await saveSoon(turn).catch(async (error) => {
          if (!await finishesWithin(turn.released.promise, SECOND_TRY_MS, clock)) throw error;
        });
        const { promptTokens, completionTokens } = turn.charge;
        return await turn.released.promise
          ? { ...outcome, promptTokens, completionTokens }
          : undefined;
      },
    };
  }

  async function tend(): Promise<void> {
    const turns = [...held.values()];
    while (turns.length > 0) {
      const some = turns.splice(0, RENEWALS_PER_WRITE);
      await queue(() => write(some));
    }
    await recover([...held.keys()]);
  }
  const report = (error: unknown) =>
    log("error", "cannot renew leases", { reason: reasonOf(error) });
  return { hold, close: repeat(RENEWAL_INTERVAL_MS, tend, report, clock) };
}

/** What is new in a turn. Its ending writes the prose again, in few rows in place of one a second. */
function progressOf(turn: Held): Progress {
  const { lease, log, outcome, charge, saved } = turn;
  const entries = [...log.read(outcome ? 0 : saved, ROW_LENGTH)];
  const rewrites = outcome !== undefined && turn.sentProse;
  turn.sentProse ||= entries.some(({ part }) => "text" in part);
  return {
    lease,
    entries: entries.filter(({ part, position }) => "text" in part || position >= saved),
    rewrites,
    clearances: [...turn.clearances],
    placeholders: [...turn.placeholders],
    promptTokens: charge.promptTokens,
    ending: outcome && sumUp(entries, outcome, charge),
    waiting: turn.waiting,
  };
}
