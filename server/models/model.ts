import type { Tokens } from "../api/messages.ts";
import type { ModelProvider } from "./provider.ts";
import type { Patience } from "./stream.ts";

/** The name of the provider that the `INFERENCE_*` settings describe. */
export const DEFAULT_PROVIDER = "default";

/** How a provider's models are asked, unless a model's own entry says otherwise. */
export interface ModelConfig extends Patience {
  /** The size of the model's window. A prompt gets three quarters of it. */
  contextTokens: number;
  /** Further fields for each request, such as `temperature`. */
  parameters?: Record<string, unknown> | undefined;
}

/** What a million tokens cost, in the operator's currency. */
export interface Price {
  /** Those of the prompt. */
  input: number;
  /** Those of the answer and its reasoning. */
  output: number;
}

/** What the operator says of a model. */
export interface ModelTraits extends Pick<ModelConfig, "contextTokens" | "parameters"> {
  /** What callers ask for, and what usage is counted under. */
  id: string;
  /** What the provider calls it. */
  name: string;
  /** What the page calls it. */
  label: string;
  /** Takes the place of the conversation's system prompt. */
  systemPrompt?: string | undefined;
  /** Whether it takes images. */
  images: boolean;
  /** Whether it is offered tools. */
  tools: boolean;
  /** Without one, it is free. */
  price?: Price | undefined;
}

/** A model, as one caller may use it. */
export interface Model extends ModelTraits {
  provider: ModelProvider;
  /** The model to ask when this one fails before any text. It has no fallback of its own. */
  fallback?: Model | undefined;
}

/** Tokens, with the model that they are counted under and what they cost in money. */
export interface Charge extends Tokens {
  model: string;
  cost: number;
}

/** What `tokens` come to at a model's price. */
export function chargeFor({ id, price }: Pick<Model, "id" | "price">, tokens: Tokens): Charge {
  const { promptTokens, completionTokens } = tokens;
  const cost = price ? (promptTokens * price.input + completionTokens * price.output) / 1e6 : 0;
  return { model: id, promptTokens, completionTokens, cost };
}

/** Whether asking a model can cost money, through its fallback too. */
export function isPriced({ price, fallback }: Model): boolean {
  return Boolean(price?.input || price?.output) || (fallback !== undefined && isPriced(fallback));
}

/** A model without a name, whose every request fails with `error`. */
export function failingModel(error: Error): Model {
  const fail = () => Promise.reject(error);
  const patience = { firstTokenMs: 1_000, stallMs: 1_000 };
  const provider = { id: "", patience, pace: () => Promise.resolve(), send: fail, list: fail };
  return { id: "", name: "", label: "", contextTokens: 1e6, images: true, tools: false, provider };
}
