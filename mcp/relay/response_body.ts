import { knownLength } from "../../runtime/body.ts";
import { openChunkReader } from "../../runtime/chunk_reader.ts";
import { type Rewrite, rewriteBody, rewriteEvents } from "./rewrite.ts";
import { pipeAnswer, relayStream, type StreamDependencies, type StreamOwner } from "./streams.ts";

/** A response of at most this length is passed on in one piece, which costs less than a stream. */
const MAX_WHOLE_RESPONSE_BYTES = 64 * 1024;

/** How a response is to be passed on, and to whom. */
export interface Passage extends StreamOwner {
  isEvents: boolean;
  rewrite: Rewrite | undefined;
}

/** A response's body, whole or as a stream, and rewritten if need be. */
export async function passBody(
  response: Response,
  passage: Passage,
  dependencies: StreamDependencies,
): Promise<BodyInit | null> {
  const { isEvents, rewrite, reservation } = passage;
  let whole: BodyInit | null = null;
  if (isEvents) {
    const events = response.body;
    const reader = events &&
      (rewrite ? rewriteEvents(events, rewrite).getReader() : openChunkReader(events));
    if (reader) return relayStream(reader, passage, dependencies);
  } else if (rewrite) {
    whole = await rewriteBody(response, rewrite) || null;
  } else if ((knownLength(response.headers) ?? Infinity) <= MAX_WHOLE_RESPONSE_BYTES) {
    const bytes = await response.arrayBuffer();
    if (bytes.byteLength > 0) whole = bytes;
  } else if (response.body) {
    return pipeAnswer(response.body, passage, dependencies);
  }
  reservation?.release();
  return whole;
}
