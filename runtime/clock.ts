/** The length of a UTC day. */
export const DAY_MS = 86_400_000;

/** The date `days` after `day`. Both are written like 2027-01-31. */
export function addDays(day: string, days: number): string {
  return new Date(Date.parse(day) + days * DAY_MS).toISOString().slice(0, 10);
}

/** The source of time. A test hands in one that it moves itself. */
export interface Clock {
  /** The date, in Unix milliseconds. An operator can set it back, so it measures no duration. */
  now(): number;
  /** Milliseconds since some fixed moment. It never goes back. */
  elapsed(): number;
  /** Calls `callback` once, after `ms`. The function returned cancels that. */
  after(ms: number, callback: () => void): () => void;
}

/** The runtime's own clock and timers. */
export const systemClock: Clock = {
  now: () => Date.now(),
  elapsed: () => performance.now(),
  after(ms, callback) {
    const timer = setTimeout(callback, ms);
    return () => clearTimeout(timer);
  },
};
