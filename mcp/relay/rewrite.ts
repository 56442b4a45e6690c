import { createParser } from "eventsource-parser";
import { readBody } from "../../runtime/body.ts";
import { answerTooLarge } from "../denial.ts";

/** Gives what the caller may see of a response's body, or of one event's data. */
export type Rewrite = (text: string) => string;

/** The largest response, or event, that is held in order to be rewritten. */
const MAX_REWRITTEN_SIZE = 16 * 1024 * 1024;

/** The whole body of a response, rewritten. */
export async function rewriteBody(response: Response, rewrite: Rewrite): Promise<string> {
  const body = await readBody(response, MAX_REWRITTEN_SIZE);
  if (!body) throw answerTooLarge();
  return rewrite(new TextDecoder().decode(body));
}

/** An event stream with the data of each event rewritten. Events go on as they complete. */
export function rewriteEvents(
  events: ReadableStream<Uint8Array<ArrayBuffer>>,
  rewrite: Rewrite,
): ReadableStream<Uint8Array> {
  const decoder = new TextDecoder();
  const encoder = new TextEncoder();
  const feed = createRewriter(rewrite);
  return events.pipeThrough(
    new TransformStream({
      transform(bytes, output) {
        const text = feed(decoder.decode(bytes, { stream: true }));
        if (text) output.enqueue(encoder.encode(text));
      },
    }),
  );
}

/** Takes the next piece of a stream, and gives whatever that piece has completed. */
function createRewriter(rewrite: Rewrite): (piece: string) => string {
  const blocks: string[] = [];
  const parser = createParser({
    maxBufferSize: MAX_REWRITTEN_SIZE,
    onComment: (comment) => blocks.push(`: ${comment}\n\n`),
    onRetry: (ms) => blocks.push(`retry: ${ms}\n\n`),
    // An id with no event still moves the point from which a client resumes.
    onId: (id) => blocks.push(`id: ${id}\n\n`),
    onEvent({ id, event, data }) {
      // The parser has just reported this event's id, which belongs in the same block.
      const idLine = id === undefined ? "" : blocks.pop()!.slice(0, -1);
      const typeLine = event ? `event: ${event}\n` : "";
      const dataLines = rewrite(data).replaceAll("\n", "\ndata: ");
      blocks.push(`${idLine}${typeLine}data: ${dataLines}\n\n`);
    },
    onError(error) {
      if (error.type === "max-buffer-size-exceeded") throw answerTooLarge();
    },
  });

  return (piece) => {
    parser.feed(piece);
    return blocks.splice(0).join("");
  };
}
