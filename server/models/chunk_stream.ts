import { createParser, type EventSourceParser } from "eventsource-parser";
import * as v from "valibot";
import type { Tokens } from "../api/messages.ts";
import { estimateTokens } from "../token_counts.ts";
import { InferenceError } from "./failure.ts";
import { finishReasonOf } from "./quirks.ts";
import { contentPartSchema, reasoningDetailSchema } from "./reasoning.ts";
import { toolCallFragmentSchema } from "./tool_calls.ts";

const text = v.nullish(v.string());
const count = v.fallback(v.optional(v.pipe(v.number(), v.safeInteger(), v.minValue(0))), undefined);

const deltaSchema = v.object({
  content: v.nullish(v.union([v.string(), v.array(contentPartSchema)])),
  refusal: text,
  reasoning: text,
  reasoning_content: text,
  reasoning_details: v.nullish(v.array(reasoningDetailSchema)),
  tool_calls: v.nullish(v.array(toolCallFragmentSchema)),
});

const chunkSchema = v.object({
  error: v.optional(v.unknown()),
  usage: v.nullish(v.object({ prompt_tokens: count, completion_tokens: count })),
  choices: v.nullish(v.array(v.object({ finish_reason: text, delta: v.nullish(deltaSchema) }))),
});

/** A chunk as the provider sent it, with any further fields. */
export type ProviderChunk = v.InferOutput<typeof chunkSchema>;

const MAX_EVENT_LENGTH = 1_048_576;

/** Reads one streamed reply from `/chat/completions` into chunks, for a subclass to take. */
export abstract class ChunkStream {
  /** How many chunks have come. Keep-alives do not count: a stuck server sends them too. */
  chunks = 0;
  /** Everything that the model has produced, reasoning and tool calls included. */
  output = "";
  /** The last counts reported. Some servers send running totals, so they are never added up. */
  reported: NonNullable<ProviderChunk["usage"]> = {};
  /** Whether `[DONE]` has come. A finish reason is not the end: usage follows it. */
  done = false;
  protected finishReason = "";

  #received = "";
  #partialLine = "";
  readonly #decoder = new TextDecoder();
  readonly #parser: EventSourceParser = createParser({
    maxBufferSize: MAX_EVENT_LENGTH,
    onEvent: ({ event, data }) => event === "error" ? failInStream(data) : this.#readData(data),
    onError: ({ type, field, value }) => {
      if (type === "max-buffer-size-exceeded") failOversized();
      // Some builds of llama.cpp report errors in a field of their own invention.
      if (field === "error") failInStream(value);
    },
  });

  /** Keeps the next bytes of the body, and says how much text now waits to be parsed. */
  receive(bytes: Uint8Array): number {
    return (this.#received += this.#decoder.decode(bytes, { stream: true })).length;
  }

  /** Parses what waits. Throws when it reports an error or makes no sense. */
  parse(): void {
    const received = this.#received;
    this.#received = "";
    // Whole lines only: the parser skips an unknown field, `error` too, that arrives in parts.
    const end = Math.max(received.lastIndexOf("\n"), received.lastIndexOf("\r")) + 1;
    const lines = end ? this.#partialLine + received.slice(0, end) : "";
    this.#partialLine = (end ? "" : this.#partialLine) + received.slice(end);
    if (this.#partialLine.length > MAX_EVENT_LENGTH) failOversized();
    this.feed(lines);
  }

  /** The provider's counts, or else estimates. A request that it turned down has cost nothing. */
  tokens(promptEstimate: number, wasStopped: boolean): Tokens {
    const { reported, output } = this;
    return {
      promptTokens: reported.prompt_tokens || (output || wasStopped ? promptEstimate : 0),
      completionTokens: reported.completion_tokens || estimateTokens(output),
    };
  }

  /** Takes a chunk that reports no error, and adds to `output`. `json` is the chunk as it came. */
  protected abstract take(chunk: ProviderChunk, json: string): void;

  protected feed(lines: string): void {
    this.#parser.feed(lines);
  }

  /** Ends the body. Throws when the stream broke off. */
  protected endBody(): void {
    // The last event may lack its blank line.
    this.feed(`${this.#partialLine}\n\n`);
    if (!this.done && !this.finishReason) throw new InferenceError("the stream ended early");
  }

  #readData(data: string): void {
    const json = data.trim();
    if (json === "[DONE]") this.done = true;
    if (this.done || !json) return;

    const [chunk, { error, usage, choices }] = parseChunk(json);
    const given = choices?.[0]?.finish_reason;
    const finishReason = given && finishReasonOf(given);
    this.chunks++;
    if (usage) this.reported = usage;
    if (error || finishReason === "error") failInStream(json);
    if (finishReason) this.finishReason = finishReason;
    this.take(chunk, json);
  }
}

/** Gives the chunk whole, and its known fields as the schema has cleaned them. */
function parseChunk(json: string): [ProviderChunk, ProviderChunk] {
  try {
    const chunk = JSON.parse(json);
    return [chunk, v.parse(chunkSchema, chunk)];
  } catch {
    throw new InferenceError("the stream held a malformed chunk");
  }
}

function failInStream(said: string | undefined): never {
  throw new InferenceError("the stream reported an error", { said });
}

function failOversized(): never {
  throw new InferenceError("the stream held an oversized event");
}
