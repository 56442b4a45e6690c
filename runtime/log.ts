/** What a log line may hold: names, ids and numbers. Never a secret, a header or a user's text. */
export type LogFields = Record<string, string | number | boolean | undefined>;

/** Records one event. */
export type Log = (level: "info" | "warn" | "error", message: string, fields?: LogFields) => void;

const FLUSH_INTERVAL_MS = 50;

/** A log of JSON lines. They are written in batches: a write costs more than a small request. */
export function createLog(write: (lines: string) => void): { log: Log; flush(): void } {
  let pending = "";

  function flush(): void {
    if (pending) write(pending);
    pending = "";
  }

  const log: Log = (level, message, fields) => {
    if (!pending) setTimeout(flush, FLUSH_INTERVAL_MS);
    pending += JSON.stringify({ time: new Date().toISOString(), level, message, ...fields }) + "\n";
  };

  return { log, flush };
}
