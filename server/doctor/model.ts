import { createAsk } from "../models/ask.ts";
import type { CatalogueConfig } from "../models/catalogue.ts";
import type { ToolRefusal } from "../models/dialect.ts";
import { InferenceError } from "../models/failure.ts";
import { DEFAULT_PROVIDER, type Model } from "../models/model.ts";
import type { Prompt } from "../models/prompt.ts";
import { createModelProvider } from "../models/provider.ts";
import { isForChat } from "../models/quirks.ts";
import type { ToolOffer } from "../models/types.ts";
import { failed, nearest, ok, type Outcome, quoted, warning } from "./outcome.ts";
import { type Trial, unreachable } from "./trial.ts";

/** A provider's name and settings. */
export interface ProviderEntry {
  id: string;
  config: CatalogueConfig["providers"][string];
}

/** What is known before a model is asked. */
export interface ModelContext {
  provider: ProviderEntry;
  /** The chat models that its provider lists, if it gives a list. */
  listed: string[] | undefined;
  /** Whether turns can offer it tools. */
  hasTools: boolean;
}

const PROMPT: Prompt = {
  system: "Be brief.",
  history: [{ role: "user", content: "Say OK." }],
  toolRounds: [],
};
/** It shows whether the model takes tools. No such tool exists, so nothing can be called. */
const TOOL: ToolOffer = {
  type: "function",
  function: { name: "wait", description: "Waits.", parameters: { type: "object", properties: {} } },
};
/** A reply is ended at this length. Models differ in which limit they take, so none is sent. */
const ENOUGH_CHARACTERS = 40;
const ENOUGH = new Error("The model has said enough");

/** Asks a model for one word, as a turn would ask it. */
export async function checkModel(
  model: Model,
  context: ModelContext,
  trial: Trial,
): Promise<Outcome> {
  const { provider: { id, config }, hasTools } = context;
  const startedAt = trial.clock.elapsed();
  let [characters, tokens] = [0, 0];
  let refusal: ToolRefusal | undefined;

  try {
    const reply = await createAsk(trial.clock)({
      ...model,
      provider: createModelProvider(id, config, trial),
    }, {
      prompt: PROMPT,
      tools: hasTools && model.tools ? [TOOL] : [],
      signal: trial.signal,
      onProse({ text }) {
        if ((characters += text.length) >= ENOUGH_CHARACTERS) throw ENOUGH;
      },
      onNotice() {},
      onToolsRefused: (given) => refusal = given,
      onTokens: (total) => tokens = total.promptTokens + total.completionTokens,
    });
    if (characters === 0 && reply.calls.length === 0) {
      const fix = "check the model's parameters and chat template, and read the provider's own log";
      return { ...failed("its answer is empty", adviceOnName(model, context) ?? fix), tokens };
    }
  } catch (error) {
    if (error instanceof InferenceError) {
      return { ...explain(error, model, context, trial), tokens };
    }
    if (error !== ENOUGH) throw error;
  }

  const answered = `it answered in ${((trial.clock.elapsed() - startedAt) / 1000).toFixed(1)} s`;
  const advice = adviceOnName(model, context);
  const outcome = refusal
    ? warning(`${answered}, but only without tools: ${refusal.meaning}`, refusal.fix!)
    : advice
    ? warning(`${answered}, but is not listed, so another model may have answered`, advice)
    : ok(answered);
  return { ...outcome, tokens };
}

function explain(
  error: InferenceError,
  model: Model,
  context: ModelContext,
  trial: Trial,
): Outcome {
  const { response, failure } = trial.exchanges.at(-1) ?? {};
  if (!response && !failure) {
    return failed(
      error.message,
      "read the provider's own log, or give it longer for its first token",
    );
  }
  const outcome = explainInference(error, context.provider, trial);
  const mayBeName = [400, 404, 422, 500, 501].includes(error.status!);
  return { ...outcome, fix: (mayBeName && adviceOnName(model, context)) || outcome.fix };
}

/** What to do about a name that is not in the provider's list. */
function adviceOnName({ name }: Model, { listed }: ModelContext): string | undefined {
  // Ollama lists a name with ":latest" after it, and Gemini with "models/" before it.
  if (listed?.some((each) => [name, `${name}:latest`, `models/${name}`].includes(each))) return;
  if (!isForChat({ id: name })) {
    return `name a chat model: ${quoted(name)} seems to be for embedding or another task`;
  }
  const near = listed && nearest(name, listed);
  return near && `correct the name ${quoted(name)}: the nearest that the provider lists is ${near}`;
}

/** A provider's failure in the server's own words, or in those of the network if that was at fault. */
export function explainInference(
  { message, fix = "read the provider's own log" }: InferenceError,
  { id, config }: ProviderEntry,
  { exchanges }: Trial,
): Outcome {
  const last = exchanges.at(-1);
  const tokenUrl = URL.parse(config.clientCredentials?.tokenEndpoint ?? "");
  const setting = last?.url.href === tokenUrl?.href ? "its token URL" : urlSettingOf(id);
  return unreachable(last, setting) ?? failed(message, fix);
}

/** Where a provider's address is set. */
export function urlSettingOf(id: string): string {
  return id === DEFAULT_PROVIDER ? "INFERENCE_BASE_URL" : `providers.${id}.url`;
}
