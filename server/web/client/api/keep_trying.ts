import { ApiError } from "./http.ts";

const SLOW_MS = 3000;
const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 5000;

interface Options {
  signal: AbortSignal;
  /** Told, in a sentence, when an attempt is slow or has failed. */
  onTrouble(trouble: string): void;
  /** Whether a slow attempt is no trouble. */
  mayBeSlow?: boolean;
}

/** Repeats a request that is safe to repeat, until it succeeds, is refused, or `signal` aborts. */
export async function keepTrying<T>(
  attempt: () => Promise<T>,
  { signal, onTrouble, mayBeSlow }: Options,
): Promise<T> {
  const slow = setTimeout(
    () => signal.aborted || mayBeSlow || onTrouble("The server is not answering."),
    SLOW_MS,
  );
  for (let failures = 0;; failures++) {
    try {
      const result = await attempt().finally(() => clearTimeout(slow));
      signal.throwIfAborted();
      return result;
    } catch (error) {
      if (signal.aborted || !(error instanceof ApiError && error.transient)) throw error;
      onTrouble(error.status === 0 ? "The server cannot be reached." : error.message);
      await pause(Math.min(FIRST_PAUSE_MS * 2 ** failures, LONGEST_PAUSE_MS));
    }
  }
}

/** Waits, but no longer than until the browser is back online. */
export function pause(milliseconds = FIRST_PAUSE_MS): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(end, milliseconds);
    addEventListener("online", end);
    function end() {
      clearTimeout(timer);
      removeEventListener("online", end);
      resolve();
    }
  });
}
