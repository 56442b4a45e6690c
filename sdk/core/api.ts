import * as v from "valibot";
import { readBody, sentOnce } from "../../runtime/body.ts";
import { withFetchSlot } from "../../runtime/fetch_slots.ts";
import { HTTP_FORCE_RETRY_STATUS_CODES, MAX_NUMBER_OF_RETRIES } from "../constants.ts";
import { check } from "./check.ts";
import { invalidResponse, SecSdkException } from "./errors.ts";
import { networkError, refusalError } from "./failures.ts";
import { readObject, type Reply } from "./replies.ts";
import { type CallArguments, type EncodedRequest, encodeRequest, type Route } from "./request.ts";
import * as is from "./schemas.ts";
import { sleep, withDeadline } from "./time.ts";
import type { ClientOptions, RequestOptions } from "./types.ts";

/** The authentication of one request. */
export interface Proof {
  /** The headers to send. */
  headers: Record<string, string>;
  /** The credentials to redact from errors. */
  secrets: string[];
  /** Drops a refused token, so that the next try gets a new one. Absent for a fixed key. */
  discard?: () => void;
}

/** Gives the proof for a request with this body. */
export type Credentials = (body: EncodedRequest["body"], signal: AbortSignal) => Promise<Proof>;

/** One call: its arguments, and any special handling. */
export interface Call<T> extends CallArguments {
  /** Turns a successful reply into the result. Default: a JSON object. */
  read?: (reply: Reply) => T;
  /**
   * Whether repeating the call could lose a key or spend quota. Such a call is retried only after a
   * 503, which means that no work was done.
   */
  costly?: boolean;
  /** A credential that travels in the URL. */
  secret?: string;
}

/** How long and how often one call may try. */
interface RetryLimits {
  signal: AbortSignal;
  timeoutMs: number;
  numRetries: number;
  /** Whether only a 503 is retried. */
  cautious: boolean;
}

const DEFAULT_TIMEOUT_MS = 120_000;
const FIRST_BACKOFF_MS = 250;
const MAX_RETRY_WAIT_MS = 60_000;
const MAX_REPLY_BYTES = 268_435_456;

const requestOptionsSchema = v.object(
  {
    signal: v.optional(v.instance(AbortSignal)),
    timeoutMs: v.optional(is.milliseconds),
    numRetries: v.optional(is.integer(0, MAX_NUMBER_OF_RETRIES)),
  } satisfies is.Entries<RequestOptions>,
);

/**
 * The pipeline that every operation goes through, bound to one address and its credentials.
 *
 * @internal
 */
export class Api {
  readonly #base: string;
  readonly #credentials: Credentials;
  readonly #defaults: ClientOptions;

  constructor(
    endpoint: string,
    credentials: Credentials,
    { fetch, numRetries, timeoutMs }: ClientOptions,
  ) {
    this.#base = endpoint.replace(/\/+$/, "");
    this.#credentials = credentials;
    this.#defaults = { fetch, numRetries, timeoutMs };
  }

  /** Checks the arguments, then sends the request until it succeeds or may not be repeated. */
  async request<T>(route: Route, call: Call<T>, options: RequestOptions | undefined): Promise<T> {
    const request = encodeRequest(route, call);
    // A list takes `signal`, `timeoutMs` and `numRetries` among its query's options too.
    const given = call.query ? { ...call.query[1] as object, ...options } : options ?? {};
    const settings = check(requestOptionsSchema, given, `call ${route}`);
    const timeoutMs = settings.timeoutMs ?? this.#defaults.timeoutMs ?? DEFAULT_TIMEOUT_MS;
    const numRetries = settings.numRetries ?? this.#defaults.numRetries ?? MAX_NUMBER_OF_RETRIES;
    const cautious = call.costly === true && settings.numRetries === undefined;

    const reply = await withFetchSlot(
      settings.signal,
      () =>
        withDeadline(
          route,
          timeoutMs,
          settings.signal,
          (signal) =>
            this.#sendWithRetries(route, request, call, {
              signal,
              timeoutMs,
              numRetries,
              cautious,
            }),
        ),
    );
    return (call.read ?? readObject<T>)(reply);
  }

  async #sendWithRetries(
    route: Route,
    request: EncodedRequest,
    call: Call<unknown>,
    { signal, timeoutMs, numRetries, cautious }: RetryLimits,
  ): Promise<Reply> {
    const deadline = performance.now() + timeoutMs;
    let retries = 0;
    let renewed = false;
    while (true) {
      const proof = await this.#credentials(request.body, signal);
      let failure: SecSdkException;
      try {
        const reply = await this.#send(route, request, proof, signal, call.costly);
        if (reply.status >= 200 && reply.status < 300) return reply;
        if (!renewed && proof.discard && refusesToken(reply)) {
          renewed = true;
          proof.discard();
          continue;
        }
        failure = refusalError(reply, [...proof.secrets, call.secret ?? ""]);
      } catch (cause) {
        signal.throwIfAborted();
        if (cause instanceof SecSdkException) throw cause;
        // The cause is left out when the URL holds a secret, because the runtime's error quotes the
        // URL.
        failure = networkError(route, call.secret ? undefined : cause);
      }
      const waitMs = backoffMs(failure, retries);
      // A retry that would start past the deadline is skipped, so that the caller gets this failure
      // instead of a bare time-out.
      const mayRetry = retries++ < numRetries && performance.now() + waitMs < deadline;
      if (!mayRetry || !isTemporary(failure, cautious)) throw failure;
      await sleep(waitMs, signal);
    }
  }

  async #send(
    route: Route,
    { method, target, body }: EncodedRequest,
    proof: Proof,
    signal: AbortSignal,
    costly = false,
  ): Promise<Reply> {
    const response = await (this.#defaults.fetch ?? fetch)(this.#base + target, {
      method,
      headers: ArrayBuffer.isView(body)
        ? { "content-type": "application/json", ...proof.headers }
        : proof.headers,
      body: costly && !(body instanceof FormData) ? sentOnce(body ?? "") : body ?? null,
      signal,
      // Redirects are not followed, because that would send the key and the content to another
      // address.
      redirect: "manual",
    });
    const { status, headers } = response;
    const bytes = await readBody(response, MAX_REPLY_BYTES);
    if (!bytes) throw invalidResponse(`The reply to ${route} is over 256 MiB`, { route, status });
    return { route, status, headers, bytes };
  }
}

/**
 * Whether a new token may help. The service answers an expired one with 401 or 403, but a 403 from
 * its policy engine is final.
 */
function refusesToken({ status, headers }: Reply): boolean {
  return status === 401 || (status === 403 && headers.get("x-opa-decision") !== "false");
}

/** Whether a failure may be temporary. One with no status is a network failure. */
function isTemporary({ status }: SecSdkException, cautious: boolean): boolean {
  if (cautious) return status === 503;
  return status === undefined || HTTP_FORCE_RETRY_STATUS_CODES.includes(status);
}

function backoffMs({ retryAfterMs }: SecSdkException, retries: number): number {
  return Math.min(
    retryAfterMs ?? Math.random() * FIRST_BACKOFF_MS * 2 ** retries,
    MAX_RETRY_WAIT_MS,
  );
}
