import { type ChunkReader, openChunkReader } from "../../runtime/chunk_reader.ts";
import type { Clock } from "../../runtime/clock.ts";
import type { ModelFacts, Monitor } from "../monitoring/monitor.ts";
import type { ChunkStream } from "./chunk_stream.ts";
import { InferenceError } from "./failure.ts";

/** How long a provider may be silent. */
export interface Patience {
  /** How long the first token may take. */
  firstTokenMs: number;
  /** How long any later chunk may take. */
  stallMs: number;
}

/** What a reply is streamed with. */
export interface StreamOptions {
  model: ModelFacts & { provider: { patience: Patience } };
  clock: Clock;
  monitor: Monitor;
  signal: AbortSignal;
}

type Send = (signal: AbortSignal) => Promise<ReadableStream<Uint8Array>>;

/** Room for long reasoning; it only stops a provider that would never end. */
const MAX_OUTPUT_LENGTH = 4_194_304;
const CLOSING_MS = 1_000;

/** Sends a request, and feeds its reply to `completion` until that ends, stalls or is aborted. */
export function streamCompletion(
  send: Send,
  completion: ChunkStream,
  options: StreamOptions,
): Promise<void> {
  const { model, monitor } = options;
  return monitor.model(model, completion, (onFirst) => stream(send, completion, options, onFirst));
}

async function stream(
  send: Send,
  completion: ChunkStream,
  { model: { provider: { patience } }, clock, signal }: StreamOptions,
  onFirstToken: (() => void) | undefined,
): Promise<void> {
  const connection = new AbortController();
  const abort = () => connection.abort(signal.reason);
  signal.addEventListener("abort", abort);
  const stopWatching = watchProgress(completion, patience, clock, connection);
  try {
    const reader = openChunkReader(await send(connection.signal));
    // The reader is cancelled too, because Deno forgets a fetch's signal with its Response.
    connection.signal.addEventListener("abort", () => reader.cancel().catch(() => {}));
    await readInto(completion, reader, connection.signal, onFirstToken);
    if (completion.done) readToEnd(reader, clock);
  } catch (error) {
    const cause = connection.signal.aborted ? connection.signal.reason : error;
    connection.abort();
    throw cause;
  } finally {
    stopWatching();
    signal.removeEventListener("abort", abort);
  }
}

async function readInto(
  completion: ChunkStream,
  reader: ChunkReader,
  signal: AbortSignal,
  onFirstToken: (() => void) | undefined,
): Promise<void> {
  while (!completion.done) {
    const { done, value } = await reader.read().catch(() => {
      throw new InferenceError("the connection to the provider broke");
    });
    signal.throwIfAborted();
    if (done) return;
    completion.push(value!);
    if (onFirstToken && completion.output) {
      onFirstToken();
      onFirstToken = undefined;
    }
    if (completion.output.length > MAX_OUTPUT_LENGTH) {
      throw new InferenceError("the reply is over the size limit");
    }
  }
}

/** Reading a body to its end keeps the connection for the next turn. One that stays open is closed. */
function readToEnd(reader: ChunkReader, clock: Clock): void {
  const cancelTimer = clock.after(CLOSING_MS, () => reader.cancel().catch(() => {}));
  reader.read().then(({ done }) => done ? undefined : reader.cancel()).catch(() => {})
    .finally(cancelTimer);
}

/** Aborts when chunks stop coming. It looks now and then, because a timer for each chunk is costly. */
function watchProgress(
  completion: ChunkStream,
  { firstTokenMs, stallMs }: Patience,
  clock: Clock,
  connection: AbortController,
): () => void {
  const intervalMs = Math.min(firstTokenMs, stallMs) / 10;
  let seen = 0;
  let since = clock.elapsed();
  let cancel = clock.after(intervalMs, look);

  function look(): void {
    cancel = clock.after(intervalMs, look);
    if (completion.output && completion.chunks > seen) {
      [seen, since] = [completion.chunks, clock.elapsed()];
    } else if (clock.elapsed() - since >= (seen ? stallMs : firstTokenMs)) {
      connection.abort(new InferenceError(seen ? "the stream stalled" : "no first token in time"));
    }
  }
  return () => cancel();
}
