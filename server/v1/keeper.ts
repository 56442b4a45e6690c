import pLimit from "p-limit";
import { repeat } from "../../runtime/timing.ts";
import { reasonOf } from "../errors.ts";
import { gather, SAVING_STEPS } from "../gather.ts";
import type { Charge } from "../models/model.ts";
import { saveCalls } from "../store/calls.ts";
import type { Database } from "../store/database/database.ts";
import type { Surroundings } from "../surroundings.ts";

/** Keeps the cost of this process's calls in the database, so that a crash loses a second's at most. */
export interface CallKeeper {
  /**
   * Saves a call's `charge` each second. The function returned counts it as usage, and resolves
   * when that is stored or has failed. After a failure, later renewals keep trying.
   */
  hold(id: string, charge: () => Charge): () => Promise<void>;
  close(): Promise<void>;
}

interface Held {
  id: string;
  charge(): Charge;
  hasEnded: boolean;
}

const RENEWAL_INTERVAL_MS = 1_000;

/** Starts renewing calls. */
export function startCallKeeper(database: Database, { clock, log }: Surroundings): CallKeeper {
  const held = new Set<Held>();
  const queue = pLimit(1);
  const saveSoon = gather({ spacing: SAVING_STEPS, clock, queue }, write);
  const report = (error: unknown) => log("error", "cannot save usage", { reason: reasonOf(error) });

  async function write(calls: Held[]): Promise<void> {
    if (calls.length === 0) return;
    const ended = calls.filter(({ hasEnded }) => hasEnded);
    const states = calls.map(({ id, charge }) => ({ id, charge: charge() }));
    await saveCalls(database, states, ended.map(({ id }) => id));
    for (const call of ended) held.delete(call);
  }

  return {
    hold(id, charge) {
      const call = { id, charge, hasEnded: false };
      held.add(call);
      return () => {
        call.hasEnded = true;
        return saveSoon(call).catch(report);
      };
    },
    close: repeat(RENEWAL_INTERVAL_MS, () => queue(() => write([...held])), report, clock),
  };
}
