import type { ClientAuth } from "oauth4webapi";
import * as v from "valibot";
import { readBody } from "../runtime/body.ts";
import { isProtected } from "../runtime/urls.ts";

/** Where and how to get access tokens by the client-credentials grant (RFC 6749, section 4.4). */
export interface TokenSourceOptions {
  /** The token endpoint. It must be `https:`, or `http:` on loopback. */
  tokenEndpoint: string;
  /** The OAuth client's id. */
  clientId: string;
  /** The OAuth client's secret. */
  clientSecret: string;
  /** The scopes to ask for, separated by spaces. */
  scope?: string | undefined;
  /** The address of the service that the token is for (RFC 8707). */
  resource?: string | undefined;
  /** Whether the secret travels in the form (`post`, the default) or as HTTP Basic. */
  clientAuthentication?: "post" | "basic" | undefined;
  /** How long before its expiry a token is replaced. Default: 30 seconds. */
  bufferMs?: number | undefined;
  /** How long a token request may take. Default: 10 seconds. */
  timeoutMs?: number | undefined;
  /** Accepts an `http:` endpoint on another host, where the secret travels in the clear. */
  allowInsecureHttp?: boolean | undefined;
  /** Replaces the global `fetch`. */
  fetch?: typeof fetch | undefined;
  /** Called after each new token has been stored. */
  onRefresh?: (() => void) | undefined;
}

/** Keeps one access token fresh. */
export interface TokenSource {
  /** A token that is not about to expire. Concurrent callers share one request. */
  get(): Promise<string>;
  /** Forgets the token. Given the one that was refused, it keeps any newer one. */
  discard(refused?: string): void;
  /** When the token expires, in Unix milliseconds; 0 when there is none. */
  expiresAt(): number;
}

/** No token could be had. It holds neither the secret nor the endpoint's reply. */
export class TokenError extends Error {
  override readonly name = "TokenError";

  constructor(
    /** Whether the request was refused or lost, or answered with something that is no token. */
    readonly code: "request_failed" | "invalid_response",
    message: string,
    /** The endpoint's HTTP status, when it answered. */
    readonly status?: number,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** How long before its expiry a token is replaced, unless told otherwise. */
export const DEFAULT_BUFFER_MS = 30_000;

/** A token's lifetime when the server leaves out `expires_in`, as RFC 6749 lets it. */
const ASSUMED_LIFETIME_SECONDS = 60;
/** Two clocks that differ by less than this have only drifted. */
const MAX_DRIFT_MS = 1_000;
const MAX_REPLY_BYTES = 1_048_576;

/**
 * A token reply (RFC 6749, section 5.1). Real servers leave out `token_type`, and send numbers as
 * text.
 */
const grantSchema = () =>
  v.object({
    // Only printable ASCII is accepted, because `Headers` would quote any other token in its error.
    access_token: v.pipe(v.string(), v.regex(/^[ -~]+$/)),
    token_type: v.nullish(v.pipe(v.string(), v.regex(/^bearer$/i))),
    expires_in: v.nullish(
      v.pipe(v.union([v.number(), v.string()]), v.transform(Number), v.finite(), v.minValue(0)),
      ASSUMED_LIFETIME_SECONDS,
    ),
  });

/**
 * An error reply (RFC 6749, section 5.2). Only its code is kept, because its description could echo
 * the secret.
 */
const refusalSchema = () => v.object({ error: v.pipe(v.string(), v.regex(/^[a-z_]{1,64}$/)) });

/** Creates a token source. Nothing is fetched until the first `get()`. */
export function createTokenSource(options: TokenSourceOptions): TokenSource {
  if (!options.allowInsecureHttp && !isProtected(options.tokenEndpoint)) {
    throw new TypeError(`Cannot use token endpoint "${options.tokenEndpoint}": it is not https`);
  }
  let current: { token: string; expiresAt(): number } | undefined;
  let pending: Promise<string> | undefined;

  async function refresh(): Promise<string> {
    const askedAt = markMoment();
    const { access_token, expires_in } = await requestToken(options);
    current = { token: access_token, expiresAt: () => askedAt() + expires_in * 1000 };
    options.onRefresh?.();
    return access_token;
  }

  return {
    get() {
      if (current && Date.now() < current.expiresAt() - (options.bufferMs ?? DEFAULT_BUFFER_MS)) {
        return Promise.resolve(current.token);
      }
      return pending ??= refresh().finally(() => pending = undefined);
    },
    discard(refused) {
      if (refused === undefined || refused === current?.token) current = undefined;
    },
    expiresAt: () => current?.expiresAt() ?? 0,
  };
}

/**
 * Marks this moment. The function returned gives its date, which moves back when the clock is set
 * back. A monotonic clock alone would not do, because it stands still while the machine sleeps.
 */
function markMoment(): () => number {
  const date = Date.now();
  const elapsed = performance.now();
  return () => {
    const byElapsedTime = Math.round(Date.now() - (performance.now() - elapsed));
    return byElapsedTime < date - MAX_DRIFT_MS ? byElapsedTime : date;
  };
}

async function requestToken(options: TokenSourceOptions) {
  const { tokenEndpoint, clientId, clientSecret, scope, resource, timeoutMs = 10_000 } = options;
  // oauth4webapi is loaded on first use, because it takes as long to import as the rest of the SDK
  // and scans never need it.
  const oauth = await import("oauth4webapi");
  const response = await oauth.clientCredentialsGrantRequest(
    { issuer: tokenEndpoint, token_endpoint: tokenEndpoint },
    { client_id: clientId },
    authenticateClient(clientSecret, options.clientAuthentication),
    { grant_type: "client_credentials", ...scope && { scope }, ...resource && { resource } },
    {
      signal: AbortSignal.timeout(timeoutMs),
      [oauth.allowInsecureRequests]: true, // createTokenSource has checked the endpoint.
      [oauth.customFetch]: (url, init) => (options.fetch ?? fetch)(url, init),
    },
  ).catch((cause) => {
    throw new TokenError("request_failed", "Cannot reach the token endpoint", undefined, { cause });
  });

  // The reply is read here, because oauth4webapi demands `token_type` and puts the token in its
  // errors.
  const { status } = response;
  const reply = await readJson(response);
  if (status !== 200) {
    const reason = v.is(refusalSchema(), reply) ? ` (${reply.error})` : "";
    throw new TokenError(
      "request_failed",
      `The token endpoint answered ${status}${reason}`,
      status,
    );
  }
  const grant = v.safeParse(grantSchema(), reply);
  if (grant.success) return grant.output;
  throw new TokenError("invalid_response", "The token endpoint's reply holds no token", status);
}

/**
 * The body as JSON, or `undefined`. The parser's error is dropped, because it would quote the
 * token.
 */
async function readJson(response: Response): Promise<unknown> {
  try {
    return JSON.parse(new TextDecoder().decode(await readBody(response, MAX_REPLY_BYTES)));
  } catch {
    return undefined;
  }
}

/**
 * Client authentication by secret, in the form that oauth4webapi takes too. Basic sends the id and
 * secret as they are: the library's own percent-encodes even `.` and `-`, which many servers do
 * not decode.
 */
export function authenticateClient(secret: string, method: "post" | "basic" = "post"): ClientAuth {
  return (_server, { client_id }, body, headers) => {
    if (method === "post") {
      body.set("client_id", client_id);
      body.set("client_secret", secret);
    } else {
      const credentials = new TextEncoder().encode(`${client_id}:${secret}`);
      // Not `toBase64`, which Node 24 lacks.
      headers.set("authorization", `Basic ${btoa(String.fromCharCode(...credentials))}`);
    }
  };
}
