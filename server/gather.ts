import { type Clock, systemClock } from "../runtime/clock.ts";
import { delay } from "../runtime/timing.ts";

/**
 * How long after one run the next may begin. The more calls have shared a run, the longer, so a
 * quiet server hardly waits and a busy one does its work in fewer, larger runs.
 */
export interface Spacing {
  perCallMs: number;
  leastMs: number;
  mostMs: number;
}

/** How runs are spaced. */
export interface GatherOptions {
  /** Default: a run follows the one before it at once. */
  spacing?: Spacing;
  clock: Clock;
  /** May hold a run back further. The run then takes in the calls that come meanwhile. */
  queue(run: () => Promise<void>): Promise<void>;
}

/** Waits for the next step, at which all who wait go on together. */
export type Pace = () => Promise<void>;

/** For the beginnings of turns. Each step takes a commit, and a first token waits for it. */
export const BEGINNING_STEPS: Spacing = { leastMs: 5, perCallMs: 6, mostMs: 50 };
/** For their endings, and whatever else they save. */
export const SAVING_STEPS: Spacing = { leastMs: 2, perCallMs: 8, mostMs: 100 };
/** For tokens: a few streams are passed on 40 times a second, and 200 or more ten times. */
export const TOKEN_STEPS: Spacing = { leastMs: 25, perCallMs: 0.375, mostMs: 100 };

const NO_SPACING: Spacing = { perCallMs: 0, leastMs: 0, mostMs: 0 };

/** Lets calls that come close together share one run of `job`. A lone call does not wait. */
export function gather<Item>(
  { spacing: { perCallMs, leastMs, mostMs } = NO_SPACING, clock, queue }: GatherOptions,
  job: (items: Item[]) => Promise<void> | void,
): (item: Item) => Promise<void> {
  let waiting: Item[] = [];
  let nextRun: Promise<void> | undefined;
  let notBefore = -Infinity;

  async function run(): Promise<void> {
    const wait = notBefore - clock.elapsed();
    await (wait > 0 ? delay(wait, clock) : undefined);
    const items = waiting;
    [waiting, nextRun] = [[], undefined];
    notBefore = clock.elapsed() + Math.min(leastMs + perCallMs * items.length, mostMs);
    await job(items);
  }

  return (item) => {
    waiting.push(item);
    return nextRun ??= queue(run);
  };
}

/** Creates a pace. It goes by the real clock, because its steps only save CPU time. */
export function createPace(spacing: Spacing): Pace {
  return gather<void>({ spacing, clock: systemClock, queue: (run) => run() }, () => {});
}
