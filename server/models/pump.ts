import type { ChunkReader } from "../../runtime/chunk_reader.ts";
import type { Clock } from "../../runtime/clock.ts";
import type { Pace } from "../gather.ts";
import type { ChunkStream } from "./chunk_stream.ts";
import { InferenceError } from "./failure.ts";

/** What a reply is pumped with. */
export interface PumpOptions {
  pace: Pace;
  clock: Clock;
  /** Once it is aborted, nothing more is passed on. */
  signal: AbortSignal;
  onFirstToken?: (() => void) | undefined;
}

/** Room for long reasoning; it only stops a provider that would never end. */
const MAX_OUTPUT_LENGTH = 4_194_304;
/** More text than this does not wait for the next step. */
const MAX_WAITING_LENGTH = 16_384;
const CLOSING_MS = 1_000;

/**
 * Feeds a body to `completion` until the reply has ended. Passing a token on costs far more than
 * receiving it, so after the first, tokens wait for the next step of `pace` and go on together.
 */
export function pump(
  reader: ChunkReader,
  completion: ChunkStream,
  { pace, clock, signal, onFirstToken }: PumpOptions,
): Promise<void> {
  const outcome = Promise.withResolvers<void>();
  let waitsForStep = false;
  let isOver = false;
  let cancelClosing: (() => void) | undefined;

  function end(error?: unknown): void {
    isOver = true;
    if (error) outcome.reject(error);
    else outcome.resolve();
  }

  function passOn(): void {
    if (isOver || signal.aborted) return;
    const hadOutput = completion.output !== "";
    waitsForStep = false;
    try {
      completion.parse();
    } catch (error) {
      return end(error);
    }
    if (!hadOutput && completion.output) onFirstToken?.();
    if (completion.output.length > MAX_OUTPUT_LENGTH) {
      end(new InferenceError("the reply is over the size limit"));
    } else if (completion.done) {
      end();
      // Reading a body to its end keeps the connection for the next turn. One that goes on is closed.
      cancelClosing = clock.after(CLOSING_MS, () => reader.cancel().catch(() => {}));
    }
  }

  async function receive(): Promise<void> {
    while (true) {
      const { done, value } = await reader.read();
      if (done) return;
      if (isOver || signal.aborted) return reader.cancel();
      const waiting = completion.receive(value!);
      if (completion.output === "" || waiting > MAX_WAITING_LENGTH) passOn();
      else if (!waitsForStep) {
        waitsForStep = true;
        pace().then(passOn);
      }
    }
  }

  function finish(failure?: InferenceError): void {
    passOn();
    cancelClosing?.();
    end(signal.aborted ? signal.reason : failure);
  }

  receive().then(
    () => finish(),
    () => finish(new InferenceError("the connection to the provider broke")),
  );
  return outcome.promise;
}
