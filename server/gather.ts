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

/** For the beginnings of turns, and for their endings: each step takes a commit. */
export const TURN_STEPS: Spacing = { leastMs: 5, perCallMs: 6, mostMs: 50 };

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
