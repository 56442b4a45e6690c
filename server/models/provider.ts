import { readBody } from "../../runtime/body.ts";
import { describeFetchError } from "../../runtime/outgoing/failures.ts";
import { repeatIfDropped } from "../../runtime/outgoing/repeat.ts";
import { finishesWithin } from "../../runtime/timing.ts";
import { createTokenSource, TokenError, type TokenSourceOptions } from "../../sdk/token_source.ts";
import { createPace, type Pace, TOKEN_STEPS } from "../gather.ts";
import type { Surroundings } from "../surroundings.ts";
import { withToken } from "../with_token.ts";
import { InferenceError } from "./failure.ts";
import { readChatModels } from "./listing.ts";
import { type Adaptation, deploymentOf, keyHeaders } from "./quirks.ts";
import type { Patience } from "./stream.ts";

/** How to reach an OpenAI-compatible server. */
export interface BackendConfig {
  /** The URL that `/chat/completions` and `/models` are under. */
  baseUrl: string;
  /** The one model to offer. Default: every chat model that the server lists. */
  model?: string | undefined;
  /** A static key. */
  apiKey?: string | undefined;
  /** The client to mint tokens for, in place of a key. */
  clientCredentials?: TokenSourceOptions | undefined;
  /** Further headers for each request, by their names in lower case. */
  headers?: Record<string, string> | undefined;
}

/** A body for `/chat/completions`. */
export interface CompletionRequest {
  model: string;
  [field: string]: unknown;
}

/** An OpenAI-compatible server. */
export interface ModelProvider {
  /** Its name in the configuration. */
  id: string;
  /** How long it may be silent. Whoever calls `send` keeps the time. */
  patience: Patience;
  /** The steps at which the tokens of all its replies are passed on. */
  pace: Pace;
  /**
   * Posts a request, streamed or not, and gives the successful response. It waits out a short rate
   * limit, and leaves out `stream_options` for a model that refuses them. It throws an
   * {@link InferenceError}, or the reason of `signal`.
   */
  send(request: CompletionRequest, signal: AbortSignal): Promise<Response>;
  /** Asks for the names of its chat models. Throws an {@link InferenceError}. */
  list(): Promise<string[]>;
}

const LIST_TIMEOUT_MS = 3_000;
const MAX_ERROR_BYTES = 1_048_576;
/** The waits before each further try, where the provider does not name one. */
const BACKOFF_MS = [500, 1_500];
/** A user is told of a longer wait than this, and not kept in it. */
const MAX_WAIT_MS = 10_000;

/** Creates the client of a provider. Nothing is fetched yet. */
export function createModelProvider(
  id: string,
  config: BackendConfig & Patience,
  { fetch, clock }: Pick<Surroundings, "fetch" | "clock">,
): ModelProvider {
  const baseUrl = new URL(config.baseUrl);
  const completionsUrl = endpoint(baseUrl, "/chat/completions");
  const tokens = config.clientCredentials &&
    createTokenSource({ ...config.clientCredentials, fetch });
  const headers = {
    "content-type": "application/json",
    ...(config.apiKey && keyHeaders(baseUrl, config.apiKey)),
    ...config.headers,
  };
  const fetchPatiently = repeatIfDropped(fetch);
  /** The names of the models that have refused `stream_options`. */
  const takesNoStreamOptions = new Set<string>();

  async function exchange(url: string, init: RequestInit): Promise<Response> {
    // `timeout` is Bun's: by default it ends a request that has been quiet for five minutes.
    // A redirect would carry the conversation to a host that the operator did not name.
    const options = { ...init, headers, timeout: false, redirect: "manual" as const };
    const sendAs = (token: string) =>
      fetchPatiently(url, {
        ...options,
        headers: { ...headers, authorization: `Bearer ${token}` },
      });
    const response = await (tokens ? withToken(tokens, sendAs) : fetchPatiently(url, options))
      .catch((error) => Promise.reject(unreachable(id, error)));
    if (response.ok) return response;

    const { status } = response;
    const body = await readBody(response, MAX_ERROR_BYTES).catch(() => undefined);
    throw new InferenceError(`the provider answered ${status}`, {
      provider: id,
      status,
      said: new TextDecoder().decode(body),
      retryAfterMs: readRetryAfter(response.headers, clock.now()),
    });
  }

  async function send(request: CompletionRequest, signal: AbortSignal): Promise<Response> {
    let bare = takesNoStreamOptions.has(request.model);
    for (let waits = 0;;) {
      try {
        const body = JSON.stringify(bare ? { ...request, stream_options: undefined } : request);
        const response = await exchange(completionsUrl, { method: "POST", body, signal });
        if (bare) takesNoStreamOptions.add(request.model);
        return response;
      } catch (error) {
        signal.throwIfAborted();
        if (!(error instanceof InferenceError)) throw error;
        const blamesOptions = asksFor(error, "no stream_options");
        if (!bare && blamesOptions && request.stream_options) {
          bare = true;
          continue;
        }
        // An objection that stays without the options was only quoting the prompt.
        if (bare && !blamesOptions) takesNoStreamOptions.add(request.model);
        const backoffMs = BACKOFF_MS[waits++];
        if (backoffMs === undefined || !asksFor(error, "wait")) throw error;
        const waitMs = error.retryAfterMs ?? backoffMs;
        if (waitMs > MAX_WAIT_MS) throw error;
        const aborted = new Promise((resolve) => signal.addEventListener("abort", resolve));
        await finishesWithin(aborted, waitMs, clock);
        signal.throwIfAborted();
      }
    }
  }

  async function list(): Promise<string[]> {
    const deployment = deploymentOf(baseUrl);
    if (deployment) return [deployment];
    const signal = AbortSignal.timeout(LIST_TIMEOUT_MS);
    return await readChatModels(id, await exchange(endpoint(baseUrl, "/models"), { signal }));
  }

  const { firstTokenMs, stallMs } = config;
  return { id, patience: { firstTokenMs, stallMs }, pace: createPace(TOKEN_STEPS), send, list };
}

/** The address of `path`. Azure's portal gives one with a path and a query, which has to stay. */
function endpoint(baseUrl: URL, path: string): string {
  const url = new URL(baseUrl);
  url.pathname = url.pathname.replace(/(\/chat\/completions)?\/*$/, "") + path;
  return url.href;
}

function asksFor({ objections }: InferenceError, wanted: Adaptation): boolean {
  return objections.some(({ adaptation }) => adaptation === wanted);
}

function unreachable(provider: string, error: unknown): InferenceError {
  if (error instanceof TokenError) {
    const isRefusal = error.status !== undefined && error.status < 500 && error.status !== 429;
    return new InferenceError("no token for the provider", {
      provider,
      diagnosis: {
        kind: isRefusal ? "setup" : "model",
        meaning: error.status === undefined ? describeFetchError(error) : error.message,
        fix: "check the provider's client_credentials",
        settings: "INFERENCE_TOKEN_URL and its client",
      },
    });
  }
  const meaning = describeFetchError(error);
  const diagnosis = /^(certificate|TLS)/.test(meaning)
    ? { kind: "setup", fix: "correct the provider's certificate, or its url" } as const
    : { kind: "model", fix: "start the provider, or correct its url" } as const;
  return new InferenceError("the provider cannot be reached", {
    provider,
    diagnosis: { ...diagnosis, meaning, settings: "INFERENCE_BASE_URL" },
  });
}

/** `Retry-After` holds seconds or a date (RFC 9110, section 10.2.3). */
function readRetryAfter(headers: Headers, now: number): number | undefined {
  const value = headers.get("retry-after") ?? "";
  const ms = /^[\d.]+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - now;
  return Number.isNaN(ms) ? undefined : Math.max(0, ms);
}
