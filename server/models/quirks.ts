// All that providers are known to differ in. The code that talks to them names none of them.

/** What went wrong, as far as a user can act on it. Only `model` and `rate_limit` pass with time. */
export type FailureKind =
  | "model"
  | "rate_limit"
  | "overflow"
  | "prompt_filter"
  | "credit"
  | "setup"
  | "refused";

/** A change to a request that may get it accepted. */
export type Adaptation =
  | "wait"
  | "less history"
  | "no stream_options"
  | "no system role"
  | "reasoning sent back"
  | "tool rounds as text"
  | "fewer tools"
  | "no tools";

/** What a failure means. Its words are ours, so they are safe to log. */
export interface Diagnosis {
  kind: FailureKind;
  meaning?: string;
  /** What the operator can change, in the words of the configuration file. */
  fix?: string | undefined;
  /** Where that is set for a provider that is not in the file. */
  settings?: string;
}

/** One way in which providers turn a request down. It is known by its status, or by its words. */
export interface Objection extends Diagnosis {
  statuses?: number[];
  words?: RegExp;
  adaptation?: Adaptation;
  /** Set on a row of another kind than `refused` whose cause may lie with a caller of `/v1`. */
  mayBeCallers?: true;
}

/** The first row that matches says what a failure means. Each one that matches offers its cure. */
const OBJECTIONS: Objection[] = [
  {
    // OpenAI says this with status 429, and Anthropic with 400.
    statuses: [402],
    words: /insufficient_quota|credit balance is too low|insufficient (balance|credits)/i,
    kind: "credit",
    meaning: "the account has no credit",
    fix: "add credit at the provider, or raise its spending limit",
  },
  {
    // Before overflow, because a rate limit can speak of a maximum number of tokens too.
    statuses: [429],
    words: /rate.?limit|per min/i,
    kind: "rate_limit",
    meaning: "over the rate limit",
    fix: "raise the limit at the provider, or give the model a fallback",
    adaptation: "wait",
  },
  {
    // Azure, OpenAI, OpenRouter, Alibaba and DeepSeek.
    words:
      /content_filter|content.(management.)?policy|invalid_prompt|input was flagged|data_inspection_failed|content exists risk/i,
    kind: "prompt_filter",
    meaning: "its content filter refused the prompt",
  },
  {
    statuses: [413],
    words:
      /context.(length|size|window|limit)|maximum (number of tokens|(model|prompt) length)|(prompt|input|messages?) (is |are )?too (long|large)|too many (input )?tokens|too large for model|(token limit|input length).{0,40}exceed|exceed.{0,40}token limit|reduce the length|range of input length|max_new_tokens. must be/i,
    kind: "overflow",
    meaning: "the prompt is over the model's window",
    fix: "set the model's context_tokens to its real window",
    settings: "INFERENCE_CONTEXT_TOKENS",
    adaptation: "less history",
    mayBeCallers: true,
  },
  {
    // Mistral, and some models at Azure.
    words: /stream_options|include_usage/,
    kind: "refused",
    meaning: "it does not take stream_options",
    adaptation: "no stream_options",
  },
  {
    // The chat templates of Gemma and Mistral.
    words: /system.{0,40}(not supported|unsupported)|roles must alternate|only user and/i,
    kind: "refused",
    meaning: "the model's template refuses these roles",
    adaptation: "no system role",
  },
  {
    // DeepSeek and Moonshot, once tools are on offer.
    words:
      /reasoning_content.{0,80}(passed back|missing|required)|missing.{0,20}reasoning_content/i,
    kind: "refused",
    meaning: "the model wants its earlier reasoning back",
    adaptation: "reasoning sent back",
  },
  {
    // OpenAI's latest reasoning models.
    words: /tools.{0,80}reasoning_effort|reasoning_effort.{0,80}tools/i,
    kind: "setup",
    meaning: "the model takes tools only while its reasoning_effort is none",
    fix: 'put "reasoning_effort": "none" in the model\'s parameters',
    settings: "INFERENCE_PARAMETERS",
    adaptation: "no tools",
    mayBeCallers: true,
  },
  {
    // OpenAI, Gemini, Anthropic and llama.cpp, about one tool's name or schema.
    words: /schema for function|(tools|function_declarations)(\[|\.)\d|schema conversion/i,
    kind: "refused",
    meaning: "the provider refuses a tool's definition",
    fix: "correct the tool's input schema at its server",
    adaptation: "fewer tools",
  },
  {
    // Ollama, vLLM, llama.cpp and OpenRouter.
    words: /not support tool|tool.{0,40}(requires|not supported)|support tool use/i,
    kind: "refused",
    meaning: "the model does not take tools",
    fix: "turn tool calls on at the provider, or give the model tools: false",
    adaptation: "no tools",
  },
  {
    // llama.cpp and Ollama say this with status 500, and OpenRouter with 404.
    words: /image input is not supported|(required for|support) image input/i,
    kind: "refused",
    meaning: "the model does not take images",
  },
  {
    // Gemini says this with status 400.
    statuses: [401, 403],
    words: /api.key.(not valid|invalid)|(invalid|incorrect|valid).api.key/i,
    kind: "setup",
    meaning: "the credentials are wrong, or do not open this model",
    fix: "correct the provider's api_key",
    settings: "INFERENCE_API_KEY",
  },
  {
    statuses: [404, 405],
    words:
      /model_not_found|(invalid|unknown|not a valid|not a chat) model|model.{0,80}(not found|not exist)|not support (chat|generate)/i,
    kind: "setup",
    meaning: "it has no such chat model, or no such address",
    fix: "correct the model's name or the provider's url",
    settings: "INFERENCE_MODEL, INFERENCE_BASE_URL",
  },
  {
    // OpenAI's reasoning models, about max_tokens and temperature; Mistral and Gemini, about any.
    words:
      /unsupported.(parameter|value)|unrecognized request arg|extra_forbidden|unknown (name|parameter)/i,
    kind: "setup",
    meaning: "the model does not take one of the request's parameters",
    fix: "correct the model's parameters",
    settings: "INFERENCE_PARAMETERS",
    mayBeCallers: true,
  },
  {
    statuses: [301, 302, 303, 307, 308],
    kind: "setup",
    meaning: "it redirects",
    fix: "set the provider's url to the address that it redirects to",
    settings: "INFERENCE_BASE_URL",
  },
  {
    // Anthropic's status is 529, and llama.cpp answers 503 while it loads.
    statuses: [503, 529],
    kind: "model",
    meaning: "it is overloaded, or still starting",
    adaptation: "wait",
  },
  {
    // Bedrock, and each proxy in front of it in words of its own, refuses calls of absent tools.
    statuses: [400, 422],
    kind: "refused",
    meaning: "it refuses the request",
    fix: "check the model's parameters, and read the provider's own log",
    adaptation: "tool rounds as text",
  },
  {
    // Tools are the likeliest cause of a refusal that no row above explains.
    statuses: [400, 422],
    kind: "refused",
    meaning: "the provider refuses the request while it has tools",
    fix: "check the tools' input schemas, or give the model tools: false",
    adaptation: "no tools",
  },
];

/** OpenAI's word for each finish reason that a provider spells in its own way, in lower case. */
const FINISH_REASONS = new Map([
  // Mistral, and proxies that pass on the words of Anthropic and Gemini.
  ["model_length", "length"],
  ["max_tokens", "length"],
  ["model_context_window_exceeded", "length"],
  ["safety", "content_filter"],
  ["recitation", "content_filter"],
  // vLLM and DeepSeek, when they give up in mid-answer.
  ["abort", "error"],
  ["insufficient_system_resource", "error"],
]);

/** The fields with which a request to OpenRouter or LiteLLM picks another model, server or account. */
export const ROUTING_FIELDS: ReadonlySet<string> = new Set([
  "models",
  "preset",
  "fallbacks",
  "context_window_fallbacks",
  "content_policy_fallbacks",
  "router_settings_override",
  "user_config",
  "custom_llm_provider",
  "deployment_id",
  "api_base",
  "base_url",
  "api_key",
  "extra_body",
  "extra_headers",
]);

/** The fields that limit an answer's length: OpenAI's old and new ones, and llama.cpp's own. */
export const LENGTH_FIELDS: readonly string[] = [
  "max_tokens",
  "max_completion_tokens",
  "n_predict",
];

/** The tags around reasoning that opens an answer's text: most models', Gemini's and Magistral's. */
export const REASONING_TAGS: { open: string; close: string }[] = [
  { open: "<think>", close: "</think>" },
  { open: "<thought>", close: "</thought>" },
  { open: "[THINK]", close: "[/THINK]" },
];

/** What the names of models for embedding, ranking, speech, pictures and bare completion hold. */
const NOT_FOR_CHAT =
  /embed|rerank|minilm|(^|[/:_-])(bge|gte|e5|tts|clip|sora|veo|aqa|ocr)([/:_-]|$)|paraphrase-|whisper|transcribe|realtime|moderation|dall-e|gpt-image|imagen|stable-diffusion|davinci|babbage|turbo-instruct/i;

/** An entry of `/models`, with the fields in which some providers say what a model is for. */
export interface ListedModel {
  id: string;
  /** Together and LM Studio. */
  type?: unknown;
  /** Mistral and Azure. */
  capabilities?: { completion_chat?: unknown; chat_completion?: unknown } | undefined;
}

/** The rows that match a provider's status and words, in order. */
export function objectionsTo(status: number | undefined, said: string): Objection[] {
  return OBJECTIONS.filter(({ statuses, words }) =>
    statuses?.includes(status!) || words?.test(said)
  );
}

/** A provider's finish reason in OpenAI's words, or `error`. One that is not known stays. */
export function finishReasonOf(given: string): string {
  const reason = given.toLowerCase();
  return FINISH_REASONS.get(reason) ?? reason;
}

/** The place in the request of the tool that a provider's words are about, or -1. */
export function refusedTool(said: string, names: string[]): number {
  const name = /function \\?['"]([\w-]+)/.exec(said)?.[1];
  // Gemini puts every function into tools[0], so the innermost index counts.
  const index = /function_declarations\[(\d+)/.exec(said) ?? /tools[[.](\d+)/.exec(said);
  if (name && names.includes(name)) return names.indexOf(name);
  return index && Number(index[1]) < names.length ? Number(index[1]) : -1;
}

/** Whether a listed model can hold a conversation. Most lists give only a name to go by. */
export function isForChat({ id, type, capabilities }: ListedModel): boolean {
  const declared = capabilities?.completion_chat ?? capabilities?.chat_completion;
  if (typeof declared === "boolean") return declared;
  return !NOT_FOR_CHAT.test(id) && !/embed|rerank|image|audio|moderation/.test(String(type));
}

/** The headers that carry a static key. Azure reads it from one of its own. */
export function keyHeaders(url: URL, key: string): Record<string, string> {
  const isAzure = /\.azure(-api)?\.(com|net|us|cn)$/.test(url.hostname) ||
    url.searchParams.has("api-version") || deploymentOf(url) !== undefined;
  return { authorization: `Bearer ${key}`, ...(isAzure && { "api-key": key }) };
}

/** The one model behind an Azure deployment's address, which has no list of models. */
export function deploymentOf(url: URL): string | undefined {
  return /\/openai\/deployments\/([^/]+)/.exec(url.pathname)?.[1];
}
