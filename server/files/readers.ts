import pLimit from "p-limit";
import type { Clock } from "../../runtime/clock.ts";
import { resourceUsage } from "../../runtime/process.ts";
import { repeat } from "../../runtime/timing.ts";
import { startThread, type Thread } from "../../runtime/worker.ts";
import { Refusal } from "../errors.ts";
import { MEGABYTE } from "./limits.ts";
import type { Unreadable } from "./reading/content.ts";
import { type Content, MODULE_URL, type ReaderApi } from "./reading/read_file.ts";

/** The workers that read files, so that no file holds up the serving thread. */
export interface Readers {
  /** Refuses a file that cannot be used, or that takes too much to read. */
  read(bytes: Uint8Array, takesImages: boolean, signal: AbortSignal): Promise<Content>;
  close(): void;
}

/** What reading one file may take. */
export interface ReadingLimits {
  ms: number;
  /** How much the process may grow meanwhile. No runtime limits a Web Worker's own memory. */
  memoryBytes: number;
}

const LIMITS: ReadingLimits = { ms: 60_000, memoryBytes: 768 * MEGABYTE };
const WORKERS = 2;
const WATCH_INTERVAL_MS = 50;

/** Creates the readers. An ended worker leaks memory, so each is kept until it passes a limit. */
export function createReaders(clock: Clock, limits: ReadingLimits = LIMITS): Readers {
  const queue = pLimit(WORKERS);
  const threads = new Set<Thread<ReaderApi>>();
  const idle: Thread<ReaderApi>[] = [];

  async function read(bytes: Uint8Array, takesImages: boolean): Promise<Content> {
    const thread = idle.pop() ?? startThread<ReaderApi>(MODULE_URL);
    threads.add(thread);
    const deadline = clock.elapsed() + limits.ms;
    const ceiling = resourceUsage().residentBytes + limits.memoryBytes;
    let excess: string | undefined;

    function watch(): Promise<void> {
      if (clock.elapsed() > deadline) excess ??= "time";
      if (resourceUsage().residentBytes > ceiling) excess ??= "memory";
      if (excess) thread.end();
      return Promise.resolve();
    }

    const stopWatching = repeat(WATCH_INTERVAL_MS, watch, () => {}, clock);
    try {
      return await thread.call("read", bytes, takesImages);
    } catch (error) {
      if (excess) {
        throw new Refusal(413, `this file takes too much ${excess} to read; attach a part of it`);
      }
      // An error loses its class between threads.
      const { name, code, message } = error as Unreadable;
      throw name === "Unreadable" ? new Refusal(code, message) : error;
    } finally {
      await stopWatching();
      if (thread.ended) threads.delete(thread);
      else idle.push(thread);
    }
  }

  return {
    read: (bytes, takesImages, signal) =>
      queue(() => {
        if (signal.aborted) throw new Refusal(400, "the upload was cancelled");
        return read(bytes, takesImages);
      }),
    close: () => threads.forEach((thread) => thread.end()),
  };
}
