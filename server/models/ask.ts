import type { Clock } from "../../runtime/clock.ts";
import type { FileUnread, PromptNotice, Prose, Tokens } from "../api/messages.ts";
import { type Monitor, NO_MONITOR } from "../monitoring/monitor.ts";
import { promptBudget } from "../prompt_size.ts";
import { addTokens, estimateTokens, NO_TOKENS } from "../token_counts.ts";
import { Completion } from "./completion.ts";
import {
  adapt,
  type Attempt,
  type Dialect,
  type ToolRefusal,
  withReasoning,
  wordToolRounds,
} from "./dialect.ts";
import { InferenceError } from "./failure.ts";
import type { Model } from "./model.ts";
import type { Prompt } from "./prompt.ts";
import { fitWithFiles } from "./prompt_files.ts";
import { streamCompletion } from "./stream.ts";
import type { Finish, FunctionCall, ReasoningEcho, ToolOffer } from "./types.ts";

/** What a model is asked, and who hears how it goes. */
export interface ModelRequest {
  prompt: Prompt;
  tools: ToolOffer[];
  signal: AbortSignal;
  /** Gets the answer and the reasoning, piece by piece. If it throws, the request ends so. */
  onProse(prose: Prose): void;
  /** Called, perhaps repeatedly, when the prompt does not fit the model's window. */
  onNotice(notice: PromptNotice | FileUnread): void;
  /** Called when the provider has taken the request only without some tools, or without any. */
  onToolsRefused(refusal: ToolRefusal): void;
  /** Gets the tokens so far whenever they change, so that they are known however the request ends. */
  onTokens(total: Tokens): void;
}

/** What a model gave beside its prose. */
export interface ModelReply {
  finish: Finish;
  calls: FunctionCall[];
  reasoning: ReasoningEcho;
}

/** Streams a model's reply. */
export type Ask = (model: Model, request: ModelRequest) => Promise<ModelReply>;

/** A prompt below this many tokens fits the smallest window that servers load a model with. */
const SMALL_PROMPT_TOKENS = 2_048;

/** Creates the way to ask models. It adapts each request to what its model accepts. */
export function createAsk(clock: Clock, monitor: Monitor = NO_MONITOR): Ask {
  const dialects = new Map<string, Dialect>();

  return async (model, request) => {
    const { signal, onNotice, onTokens, prompt, tools } = request;
    const { provider } = model;
    const key = `${provider.id}/${model.name}`;
    const room = promptBudget(model);
    // However many tools there are, they must not crowd the conversation out.
    const budget = Math.max(room - weigh(tools), room / 2);
    let attempt: Attempt = { dialect: dialects.get(key) ?? new Set(), tools, budget, refusals: [] };
    let tokens = NO_TOKENS;
    let emptyReplies = 0;

    while (true) {
      signal.throwIfAborted();
      const systemRole = !attempt.dialect.has("no system role");
      const fitted = fitWithFiles(withReasoning(prompt, attempt), attempt.budget, {
        systemRole,
        images: model.images,
      });
      if (fitted.leavesHistoryOut) onNotice({ kind: "history_left_out" });
      if (fitted.tokens > model.contextTokens) onNotice({ kind: "question_over_window" });
      const body = {
        ...model.parameters,
        model: model.name,
        messages: fitted.withFiles(wordToolRounds(fitted.messages, attempt)),
        stream: true,
        stream_options: { include_usage: true },
        tools: attempt.tools.length ? attempt.tools : undefined,
      };
      const promptTokens = fitted.tokens + weigh(attempt.tools);
      const completion = new Completion(request.onProse);

      const send = async (connection: AbortSignal) => {
        const response = await provider.send(body, connection);
        for (const refusal of attempt.refusals) request.onToolsRefused(refusal);
        for (const unread of fitted.unread) onNotice(unread);
        attempt = { ...attempt, refusals: [] };
        return response.body ?? new Blob().stream();
      };

      try {
        onTokens(addTokens(tokens, { promptTokens, completionTokens: 0 }));
        await streamCompletion(send, completion, { model, clock, monitor, signal });
        const reply = completion.end();
        // Remembered only now: an objection may have been about one prompt, and not the dialect.
        dialects.set(key, attempt.dialect);
        if (completion.output || reply.finish === "filtered") return reply;

        // One empty reply is a model's whim. LM Studio gives one every time that a prompt overflows.
        if (++emptyReplies === 1 && reply.finish === "whole") continue;
        const mayOverflow = fitted.tokens > Math.min(SMALL_PROMPT_TOKENS, room / 2);
        if (!mayOverflow || !fitted.canShrink) return reply;
        attempt = { ...attempt, budget: fitted.tokens / 2 };
      } catch (error) {
        if (!(error instanceof InferenceError) || completion.output) throw error;
        const next = adapt(attempt, error, {
          ...fitted,
          hasToolRounds: prompt.toolRounds.length > 0,
        });
        if (!next) throw error;
        attempt = next;
      } finally {
        tokens = addTokens(tokens, completion.tokens(promptTokens, signal.aborted));
        onTokens(tokens);
      }
    }
  };
}

function weigh(tools: ToolOffer[]): number {
  return tools.length ? estimateTokens(JSON.stringify(tools)) : 0;
}
