import type { Clock } from "../../runtime/clock.ts";
import type { Log } from "../../runtime/log.ts";
import { fallbackAfter } from "../generation/fallback.ts";
import { type Charge, chargeFor, type Model } from "../models/model.ts";
import { streamCompletion } from "../models/stream.ts";
import type { Monitor } from "../monitoring/monitor.ts";
import { addTokens, NO_TOKENS } from "../token_counts.ts";
import type { Chunk, ChunkSink } from "./chunks.ts";
import { RelayedStream } from "./relayed_stream.ts";
import { bodyFor, type ChatRequest } from "./request.ts";

/** What an exchange is held with. */
export interface ExchangeOptions {
  /** The call's id. */
  id: string;
  /** About how many tokens the prompt is. */
  promptTokens: number;
  /** The longest answer, in characters. */
  maxAnswerLength: number;
  clock: Clock;
  log: Log;
  monitor: Monitor;
}

/** A call's exchange with its model, or else with that model's fallback. */
export class Exchange {
  #model: Model;
  #stream: RelayedStream | undefined;
  /** Whether the provider has ended the request itself. Otherwise the prompt is taken as paid for. */
  #hasFailed = false;
  /** What a model cost that failed before its fallback was asked. */
  #earlier = { ...NO_TOKENS, cost: 0 };

  constructor(model: Model, private readonly options: ExchangeOptions) {
    this.#model = model;
  }

  /** The cost so far. */
  charge(): Charge {
    const tokens = this.#stream?.tokens(this.options.promptTokens, !this.#hasFailed) ?? NO_TOKENS;
    const { model, cost } = chargeFor(this.#model, tokens);
    return { model, cost: this.#earlier.cost + cost, ...addTokens(this.#earlier, tokens) };
  }

  /** The chunk that tells the caller what was counted. */
  usageChunk(): Chunk {
    return this.#stream!.usageChunk(this.charge());
  }

  /** Relays the reply to `sink`, and gives the reason why the model ended. */
  async hold(request: ChatRequest, sink: ChunkSink, signal: AbortSignal): Promise<string> {
    try {
      return await this.#ask(request, sink, signal);
    } catch (error) {
      const { id: turnId, log } = this.options;
      const attempt = { turnId, model: this.#model, hasBegun: !!this.#stream?.output, signal };
      const fallback = fallbackAfter(error, attempt, log);
      [this.#earlier, this.#model] = [this.charge(), fallback];
      return await this.#ask(request, sink, signal);
    }
  }

  async #ask(request: ChatRequest, sink: ChunkSink, signal: AbortSignal): Promise<string> {
    signal.throwIfAborted();
    const { id, maxAnswerLength, clock, monitor } = this.options;
    const { provider, id: model } = this.#model;
    const created = Math.floor(clock.now() / 1000);
    const envelope = {
      id: `chatcmpl-${id}`,
      object: "chat.completion.chunk",
      created,
      model,
    } as const;
    const stream = this.#stream = new RelayedStream(envelope, maxAnswerLength, sink);
    const send = async (connection: AbortSignal) =>
      (await provider.send(bodyFor(this.#model, request), connection)).body ?? new Blob().stream();
    this.#hasFailed = false;
    try {
      await streamCompletion(send, stream, { model: this.#model, clock, monitor, signal });
      return stream.end();
    } catch (error) {
      this.#hasFailed = !signal.aborted;
      throw error;
    }
  }
}
