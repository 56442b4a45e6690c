import { knownLength } from "../../runtime/body.ts";
import type { Clock } from "../../runtime/clock.ts";
import { Refusal } from "../errors.ts";
import { MAX_FILE_BYTES, MEGABYTE } from "../files/limits.ts";
import { DRAIN_PATIENCE_MS, readBytes, refuseInDrain } from "./input.ts";

const LIMITS = {
  maxBytes: MAX_FILE_BYTES,
  timeoutMs: 600_000,
  tooLarge: `this file is over the limit of ${MAX_FILE_BYTES / MEGABYTE} MB`,
};
/** A connection can die without a word, and its user's next upload waits behind this one. */
const STALL_MS = 20_000;

/** The bytes of an upload. They may come slowly, but not stop coming. */
export async function readUpload(
  request: Request,
  clock: Clock,
  draining: AbortSignal,
): Promise<Uint8Array> {
  if ((knownLength(request.headers) ?? 0) > MAX_FILE_BYTES) throw new Refusal(413, LIMITS.tooLarge);
  let cancel = () => {};
  let stream: TransformStreamDefaultController | undefined;
  function watch(): void {
    cancel();
    cancel = clock.after(draining.aborted ? DRAIN_PATIENCE_MS : STALL_MS, () => stream?.error());
  }
  const watched = request.body?.pipeThrough(
    new TransformStream({
      start: (controller) => void (stream = controller),
      transform(chunk, controller) {
        watch();
        controller.enqueue(chunk);
      },
    }),
  );
  watch();
  draining.addEventListener("abort", watch);
  try {
    return await readBytes(new Response(watched), LIMITS);
  } catch (error) {
    if (draining.aborted) refuseInDrain();
    throw error;
  } finally {
    draining.removeEventListener("abort", watch);
    cancel();
  }
}
