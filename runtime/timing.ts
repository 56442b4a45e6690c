/** Resolves after `ms`. With 0, it lets the streams and timers that are waiting have their turn. */
export function delay(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** Waits for `work`, but no longer than `ms`. Says whether it finished. */
export function finishesWithin(work: Promise<unknown>, ms: number): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, ms, false);
    const finish = () => (clearTimeout(timer), resolve(true));
    work.then(finish, finish);
  });
}

/** Runs `job` now and `intervalMs` after each run. The function returned ends that. */
export function repeat(
  intervalMs: number,
  job: (signal: AbortSignal) => Promise<unknown>,
  onError: (error: unknown) => void,
): () => Promise<void> {
  const stopped = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;
  let running = run();

  async function run(): Promise<void> {
    await job(stopped.signal).catch(onError);
    if (!stopped.signal.aborted) timer = setTimeout(() => running = run(), intervalMs);
  }

  return () => {
    stopped.abort();
    clearTimeout(timer);
    return running;
  };
}
