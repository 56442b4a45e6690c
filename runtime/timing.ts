import { type Clock, systemClock } from "./clock.ts";

/** Resolves after `ms`. */
export function delay(ms: number, clock: Clock = systemClock): Promise<void> {
  return new Promise((resolve) => clock.after(ms, resolve));
}

/** Waits for `work`, but no longer than `ms`. Says whether it finished. */
export function finishesWithin(
  work: Promise<unknown>,
  ms: number,
  clock: Clock = systemClock,
): Promise<boolean> {
  return new Promise((resolve) => {
    const cancel = clock.after(ms, () => resolve(false));
    const finish = () => (cancel(), resolve(true));
    work.then(finish, finish);
  });
}

/** Runs `job` now and `intervalMs` after each run. The function returned ends that. */
export function repeat(
  intervalMs: number,
  job: (signal: AbortSignal) => Promise<unknown>,
  onError: (error: unknown) => void,
  clock: Clock = systemClock,
): () => Promise<void> {
  const stopped = new AbortController();
  let cancel: (() => void) | undefined;
  let running = run();

  async function run(): Promise<void> {
    await job(stopped.signal).catch(onError);
    if (!stopped.signal.aborted) cancel = clock.after(intervalMs, () => running = run());
  }

  return () => {
    stopped.abort();
    cancel?.();
    return running;
  };
}

/** Long work has the serving thread for about this long at a time. */
const STRETCH_MS = 10;

/**
 * Creates a pause for long work to await between its steps. The pause lets other work run once this
 * one has had the thread for a stretch, and otherwise costs nothing.
 */
export function createPause(): () => Promise<void> | undefined {
  let since = performance.now();
  return () => {
    if (performance.now() - since < STRETCH_MS) return undefined;
    return delay(0).then(() => void (since = performance.now()));
  };
}
