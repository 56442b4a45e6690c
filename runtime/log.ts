/** What a log line may hold: names, ids and numbers. Never a secret, a header or a user's text. */
export type LogFields = Record<string, string | number | boolean | undefined>;

/** Records one event. */
export type Log = (level: "info" | "warn" | "error", message: string, fields?: LogFields) => void;

/** A log, and the state of its output. */
export interface LogWriter {
  log: Log;
  /** Writes what is waiting, without the usual pause. Resolves when nothing is left. */
  flush(): Promise<void>;
  /** How many lines have been dropped since the start. */
  droppedLines(): number;
}

const FLUSH_INTERVAL_MS = 50;
/** About 20,000 lines. As much again may be in the write that is under way. */
const MAX_WAITING_CHARACTERS = 4_000_000;
const NEWLINE = 0x0a;

/**
 * A log of JSON lines that never holds up its caller. `write` takes the start of some bytes and
 * gives their number. Lines go to it in batches, because a write costs more than a small request.
 * Those that it refuses, or is too far behind to take, are dropped, and a later line counts them.
 */
export function createLog(write: (bytes: Uint8Array) => Promise<number>): LogWriter {
  let waiting = "";
  let writing = Promise.resolve();
  let dropped = 0;
  let reported = 0;
  let endsInMidLine = false;

  const log: Log = (level, message, fields) => {
    if (waiting.length >= MAX_WAITING_CHARACTERS) return void dropped++;
    if (!waiting) setTimeout(flush, FLUSH_INTERVAL_MS);
    waiting += formatLine(level, message, fields);
  };

  function flush(): Promise<void> {
    return writing = writing.then(writeBatch);
  }

  async function writeBatch(): Promise<void> {
    const count = dropped - reported;
    const notice = count > 0 ? formatLine("warn", "log lines dropped", { count }) : "";
    const batch = waiting + notice;
    waiting = "";
    if (!batch) return;
    // A line that a full disk cut short is ended first, so that it does not spoil the next.
    const lost = await send(endsInMidLine ? `\n${batch}` : batch);
    if (lost === 0) reported += count;
    else dropped += notice ? lost - 1 : lost;
  }

  /** Writes `lines`, and gives the number of them that a failure kept from being written whole. */
  async function send(lines: string): Promise<number> {
    let rest = new TextEncoder().encode(lines);
    try {
      while (rest.length > 0) {
        const taken = await write(rest);
        if (taken > 0) endsInMidLine = rest[taken - 1] !== NEWLINE;
        rest = rest.subarray(taken);
      }
      return 0;
    } catch {
      // A newline at the very start ends a line whose text has been written, or already counted.
      return rest.subarray(1).filter((byte) => byte === NEWLINE).length;
    }
  }

  return { log, flush, droppedLines: () => dropped };
}

/** One event as a line of JSON. */
export function formatLine(...[level, message, fields]: Parameters<Log>): string {
  // The fields are written apart, because copying them into one object costs as much again.
  const start = `{"time":"${timestamp()}","level":"${level}","message":${JSON.stringify(message)}`;
  const rest = JSON.stringify(fields ?? {}).slice(1);
  return `${start}${rest === "}" ? "" : ","}${rest}\n`;
}

let lastTime = { ms: 0, text: "" };

/** The time in ISO 8601. A busy server writes many lines in one millisecond. */
function timestamp(): string {
  const ms = Date.now();
  if (ms !== lastTime.ms) lastTime = { ms, text: new Date(ms).toISOString() };
  return lastTime.text;
}
