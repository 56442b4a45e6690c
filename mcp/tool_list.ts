import { createParser } from "eventsource-parser";
import { readBody } from "../runtime/body.ts";
import { Denial } from "./denial.ts";
import { isObject } from "./messages.ts";

/** The largest answer, or event, that is held in order to be filtered. */
const MAX_ANSWER_SIZE = 16 * 1024 * 1024;

/** A JSON answer, with only the `allowed` tools in any list of tools. */
export async function filterAnswer(
  answer: Response,
  allowed: ReadonlySet<string>,
): Promise<string> {
  const body = await readBody(answer, MAX_ANSWER_SIZE);
  if (!body) throw new Denial(502, "tool list too large");
  return filterJson(new TextDecoder().decode(body), allowed);
}

/** The same for an event stream. Each event goes on as soon as it is complete. */
export function filterEvents(
  events: ReadableStream<Uint8Array<ArrayBuffer>>,
  allowed: ReadonlySet<string>,
): ReadableStream<Uint8Array> {
  let output: TransformStreamDefaultController<string>;
  const parser = createParser({
    maxBufferSize: MAX_ANSWER_SIZE,
    onComment: (comment) => output.enqueue(`: ${comment}\n\n`),
    onRetry: (ms) => output.enqueue(`retry: ${ms}\n\n`),
    onId: (id) => void (idLine = `id: ${id}\n`),
    onEvent({ event, data }) {
      const dataLines = filterJson(data, allowed).replaceAll("\n", "\ndata: ");
      output.enqueue(`${event ? `event: ${event}\n` : ""}${idLine}data: ${dataLines}\n\n`);
      idLine = "";
    },
    onError(error) {
      if (error.type === "max-buffer-size-exceeded") throw error;
    },
  });
  let idLine = "";

  const filter = new TransformStream<string, string>({
    start: (controller) => void (output = controller),
    transform(text) {
      parser.feed(text);
      // An id that came with no event still moves the point from which a client resumes.
      if (idLine) output.enqueue(`${idLine}\n`);
      idLine = "";
    },
  });
  return events.pipeThrough(new TextDecoderStream()).pipeThrough(filter)
    .pipeThrough(new TextEncoderStream());
}

function filterJson(json: string, allowed: ReadonlySet<string>): string {
  let parsed: unknown;
  try {
    parsed = JSON.parse(json);
  } catch {
    return json;
  }
  if (toolListsIn(parsed).length === 0) return json;

  const exact: unknown = JSON.parse(json, keepDigits);
  for (const result of toolListsIn(exact)) {
    result.tools = result.tools.filter((tool) =>
      isObject(tool) && allowed.has(tool.name as string)
    );
  }
  return JSON.stringify(exact);
}

function toolListsIn(answer: unknown): { tools: unknown[] }[] {
  return [answer].flat()
    .map((message) => isObject(message) && message.result)
    .filter((result): result is { tools: unknown[] } =>
      isObject(result) && Array.isArray(result.tools)
    );
}

/** Keeps a 64-bit id or bound from being rounded on its way through. */
function keepDigits(_name: string, value: unknown, context?: { source: string }): unknown {
  if (typeof value !== "number") return value;
  return (JSON as JSON & { rawJSON(text: string): unknown }).rawJSON(context!.source);
}
