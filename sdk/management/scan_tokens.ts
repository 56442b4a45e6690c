import * as v from "valibot";
import type { Api } from "../core/api.ts";
import { readObject, readString, type Reply, unreadable } from "../core/replies.ts";
import * as is from "../core/schemas.ts";
import type { RequestOptions } from "../core/types.ts";

/** Whom a scan token is for. */
export interface ClientIdAndCustomerApp {
  /** The OAuth client. */
  client_id: string;
  /** The application. */
  customer_app: string;
}

/** A scan token to issue. */
export interface GetAccessTokenOptions {
  /** Whom it is for. */
  body: ClientIdAndCustomerApp;
  /** How long it lasts. */
  tokenTtlInterval?: number;
  /** The unit of that time, such as `hours`. */
  tokenTtlUnit?: string;
}

/** A token for the Scan API, to pass as `apiToken`. */
export interface Oauth2Token {
  /** The token. */
  access_token: string;
  /** The seconds that it lasts, as text. */
  expires_in?: string;
  /** Its kind, such as `Bearer`. */
  token_type?: string;
  /** When it was issued. */
  issued_at?: string;
  /** The OAuth client that it is for. */
  client_id?: string;
  /** Its state. */
  status?: string;
}

const holderSchema = () =>
  is.object<ClientIdAndCustomerApp>({ client_id: is.filled, customer_app: is.filled });

const lifetimeSchema = () =>
  is.object<Omit<GetAccessTokenOptions, "body">>({
    tokenTtlInterval: v.optional(is.integer(1)),
    tokenTtlUnit: v.optional(is.filled),
  });

function readToken(reply: Reply): Oauth2Token {
  const token = readObject<Oauth2Token>(reply);
  if (!v.is(is.filled, token.access_token)) throw unreadable(reply, "has no access_token");
  return typeof token.expires_in === "number"
    ? { ...token, expires_in: String(token.expires_in) }
    : token;
}

/** Bearer tokens for the Scan API. For the other APIs' tokens, see {@linkcode OAuthClient}. */
export class ScanTokensClient {
  readonly #api: Api;

  /** @internal */
  constructor(api: Api) {
    this.#api = api;
  }

  /** Revokes a token. The service no longer documents this route. */
  invalidateToken(
    token: string,
    request: ClientIdAndCustomerApp,
    options?: RequestOptions,
  ): Promise<string> {
    return this.#api.request("POST /v1/mgmt/oauth/invalidateToken?token={token}", {
      names: { token },
      body: [holderSchema(), request],
      secret: token,
      read: readString,
    }, options);
  }

  /** Issues a token. */
  getAccessToken(request: GetAccessTokenOptions, options?: RequestOptions): Promise<Oauth2Token> {
    const { body, ...lifetime } = { ...request };
    return this.#api.request("POST /v1/mgmt/oauth/client_credential/accesstoken", {
      query: [lifetimeSchema(), lifetime],
      body: [holderSchema(), body],
      read: readToken,
    }, options);
  }
}
