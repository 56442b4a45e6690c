import { createParser } from "eventsource-parser";

/** How a stream ended. `cut` is a stop or a lost connection: only the server knows which. */
export type Ending = "done" | "error" | "cut";

// The server writes at least every five seconds, so this much silence is a dead connection.
const SILENCE_LIMIT_MS = 15_000;

/** Reads an answer's event stream, calling `onText` with all of its text so far. */
export async function readAnswer(
  response: Response,
  signal: AbortSignal,
  onText: (text: string) => void,
): Promise<Ending> {
  let text = "";
  let ending: Ending = "cut";
  const parser = createParser({
    onEvent({ event, data }) {
      if (event === "delta") text += JSON.parse(data).content;
      if (event === "done" || event === "error") ending = event;
    },
  });

  const reader = response.body!.pipeThrough(new TextDecoderStream(), { signal }).getReader();
  while (true) {
    const watchdog = setTimeout(() => reader.cancel(), SILENCE_LIMIT_MS);
    const chunk = await reader.read().catch(() => undefined);
    clearTimeout(watchdog);
    if (!chunk || chunk.done) return ending;
    parser.feed(chunk.value);
    onText(text);
  }
}
