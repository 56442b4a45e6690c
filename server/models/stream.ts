import { openChunkReader } from "../../runtime/chunk_reader.ts";
import type { Clock } from "../../runtime/clock.ts";
import type { Pace } from "../gather.ts";
import type { ModelFacts, Monitor } from "../monitoring/monitor.ts";
import type { ChunkStream } from "./chunk_stream.ts";
import { InferenceError } from "./failure.ts";
import { pump } from "./pump.ts";

/** How long a provider may be silent. */
export interface Patience {
  /** How long the first token may take. */
  firstTokenMs: number;
  /** How long any later chunk may take. */
  stallMs: number;
}

/** What a reply is streamed with. */
export interface StreamOptions {
  model: ModelFacts & { provider: { patience: Patience; pace: Pace } };
  clock: Clock;
  monitor: Monitor;
  signal: AbortSignal;
}

type Send = (signal: AbortSignal) => Promise<ReadableStream<Uint8Array>>;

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
  { model: { provider: { patience, pace } }, clock, signal }: StreamOptions,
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
    await pump(reader, completion, { pace, clock, signal: connection.signal, onFirstToken });
  } catch (error) {
    const cause = connection.signal.aborted ? connection.signal.reason : error;
    connection.abort();
    throw cause;
  } finally {
    stopWatching();
    signal.removeEventListener("abort", abort);
  }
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
