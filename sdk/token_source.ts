import * as oauth from "oauth4webapi";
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

/** RFC 6749 lets a server leave out `expires_in`. */
const ASSUMED_LIFETIME_SECONDS = 60;

/** Creates a token source. Nothing is fetched until the first `get()`. */
export function createTokenSource(options: TokenSourceOptions): TokenSource {
  if (!options.allowInsecureHttp && !isProtected(options.tokenEndpoint)) {
    throw new TypeError(`Cannot use token endpoint "${options.tokenEndpoint}": it is not https`);
  }
  let current: { token: string; expiresAt: number } | undefined;
  let pending: Promise<string> | undefined;

  async function refresh(): Promise<string> {
    const askedAt = Date.now();
    const { access_token, expires_in = ASSUMED_LIFETIME_SECONDS } = await requestToken(options);
    current = { token: access_token, expiresAt: askedAt + expires_in * 1000 };
    options.onRefresh?.();
    return access_token;
  }

  return {
    get() {
      if (current && Date.now() < current.expiresAt - (options.bufferMs ?? 30_000)) {
        return Promise.resolve(current.token);
      }
      return pending ??= refresh().finally(() => pending = undefined);
    },
    discard(refused) {
      if (refused === undefined || refused === current?.token) current = undefined;
    },
    expiresAt: () => current?.expiresAt ?? 0,
  };
}

async function requestToken(options: TokenSourceOptions): Promise<oauth.TokenEndpointResponse> {
  const server = { issuer: options.tokenEndpoint, token_endpoint: options.tokenEndpoint };
  const client = { client_id: options.clientId };
  const response = await oauth.clientCredentialsGrantRequest(
    server,
    client,
    authenticateClient(options.clientSecret, options.clientAuthentication),
    options.scope ? { scope: options.scope } : {},
    {
      signal: AbortSignal.timeout(options.timeoutMs ?? 10_000),
      [oauth.allowInsecureRequests]: true, // Decided above, where loopback is told apart.
      [oauth.customFetch]: (url, init) => (options.fetch ?? fetch)(url, init),
    },
  ).catch((cause) => {
    throw new TokenError("request_failed", "Cannot reach the token endpoint", undefined, { cause });
  });

  // The library's errors carry the whole reply, token and all, so none is kept as a cause.
  return await oauth.processClientCredentialsResponse(server, client, response).catch((error) => {
    const { status } = response;
    if (status === 200) {
      throw new TokenError("invalid_response", "The token endpoint's reply holds no token", status);
    }
    const reason = error instanceof oauth.ResponseBodyError ? ` (${error.error})` : "";
    const message = `The token endpoint answered ${status}${reason}`;
    throw new TokenError("request_failed", message, status);
  });
}

/**
 * Client authentication by secret. Basic sends the id and secret as they are: the library's own
 * percent-encodes even `.` and `-`, which many servers do not decode.
 */
export function authenticateClient(
  secret: string,
  method: "post" | "basic" = "post",
): oauth.ClientAuth {
  if (method === "post") return oauth.ClientSecretPost(secret);
  return (_server, client, _body, headers) => {
    const credentials = new TextEncoder().encode(`${client.client_id}:${secret}`).toBase64();
    headers.set("authorization", `Basic ${credentials}`);
  };
}
