import * as v from "valibot";
import { DEFAULT_TOKEN_ENDPOINT } from "../constants.ts";
import { check } from "../core/check.ts";
import { ErrorType, SecSdkException } from "../core/errors.ts";
import * as is from "../core/schemas.ts";
import {
  checkClientOptions,
  CREATE_CLIENT,
  readEndpoint,
  requireOption,
} from "../core/settings.ts";
import {
  createTokenSource,
  DEFAULT_BUFFER_MS,
  TokenError,
  type TokenSource,
} from "../token_source.ts";

/** Whose tokens to get, and where. */
export interface OAuthClientOptions {
  /** The service account's id. */
  clientId: string;
  /** Its secret. */
  clientSecret: string;
  /** The tenant service group that the tokens are for. */
  tsgId: string;
  /** Where tokens come from. Default: {@linkcode DEFAULT_TOKEN_ENDPOINT}. */
  tokenEndpoint?: string | undefined;
  /** How long before its expiry a token is replaced. Default: 30 seconds. */
  tokenBufferMs?: number | undefined;
  /** Called after each new token. */
  onTokenRefresh?: ((info: TokenInfo) => void) | undefined;
  /** Replaces the global `fetch`. */
  fetch?: typeof fetch | undefined;
  /** Accepts an `http:` endpoint beyond loopback, where the secret travels in the clear. */
  allowInsecureHttp?: boolean | undefined;
}

/** The state of a token, without the token. */
export interface TokenInfo {
  /** Whether one is held. */
  hasToken: boolean;
  /** Whether it can be used: it has not expired, and is not about to. */
  isValid: boolean;
  /** Whether it has expired, or none is held. */
  isExpired: boolean;
  /** Whether the next call would replace it. */
  isExpiringSoon: boolean;
  /** The time that it has left; 0 when expired or absent. */
  expiresInMs: number;
  /** When it expires, in Unix milliseconds; 0 when absent. */
  expiresAt: number;
}

/** Gets access tokens for the Management, Model Security and Red Team APIs, and keeps one fresh. */
export class OAuthClient {
  /** Where tokens come from. */
  readonly tokenEndpoint: string;
  readonly #source: TokenSource;
  readonly #bufferMs: number;

  /** Creates the client. Nothing is fetched until the first {@linkcode OAuthClient.getToken}. */
  constructor(options: OAuthClientOptions) {
    checkClientOptions(options);
    const { tokenBufferMs = DEFAULT_BUFFER_MS, onTokenRefresh } = options;
    check(v.object({ tokenBufferMs: is.milliseconds, onTokenRefresh: v.optional(v.function()) }), {
      tokenBufferMs,
      onTokenRefresh,
    }, CREATE_CLIENT);
    this.#bufferMs = tokenBufferMs;
    this.tokenEndpoint = readEndpoint(options, "tokenEndpoint", [], DEFAULT_TOKEN_ENDPOINT);
    this.#source = createTokenSource({
      tokenEndpoint: this.tokenEndpoint,
      clientId: requireOption(options, "clientId", []),
      clientSecret: requireOption(options, "clientSecret", []),
      scope: `tsg_id:${requireOption(options, "tsgId", [])}`,
      clientAuthentication: "basic",
      bufferMs: tokenBufferMs,
      allowInsecureHttp: options.allowInsecureHttp,
      fetch: options.fetch,
      onRefresh: () => onTokenRefresh?.(this.getTokenInfo()),
    });
  }

  /** A token that is not about to expire. Concurrent callers share one request. */
  async getToken(): Promise<string> {
    try {
      return await this.#source.get();
    } catch (cause) {
      if (!(cause instanceof TokenError)) throw cause;
      throw new SecSdkException(cause.message, ErrorType.SEC_OAUTH_ERROR, {
        code: "no_token",
        status: cause.status,
        cause,
      });
    }
  }

  /** Makes the next call fetch a new token. Given a `refused` one, it keeps any newer token. */
  clearToken(refused?: string): void {
    this.#source.discard(refused);
  }

  /** Whether the token has expired, or none is held. */
  isTokenExpired(): boolean {
    return this.isTokenExpiringSoon(0);
  }

  /** Whether the token expires within `bufferMs`, or none is held. */
  isTokenExpiringSoon(bufferMs: number = this.#bufferMs): boolean {
    return Date.now() >= this.#source.expiresAt() - bufferMs;
  }

  /** The token's state at this moment. */
  getTokenInfo(): TokenInfo {
    const expiresAt = this.#source.expiresAt();
    const expiresInMs = Math.max(0, expiresAt - Date.now());
    const isExpiringSoon = expiresInMs <= this.#bufferMs;
    return {
      hasToken: expiresAt > 0,
      isValid: !isExpiringSoon,
      isExpired: expiresInMs === 0,
      isExpiringSoon,
      expiresInMs,
      expiresAt,
    };
  }
}
