import { createRemoteJWKSet, decodeJwt, jwtVerify, type JWTVerifyGetKey } from "jose";
import * as oauth from "oauth4webapi";
import * as v from "valibot";
import { isProtected } from "../../runtime/urls.ts";
import { authenticateClient } from "../../sdk/token_source.ts";
import { Failure, reasonOf } from "../errors.ts";
import type { PendingLogin } from "./pending_logins.ts";
import type { AccessPolicy } from "./claims.ts";

/** How single sign-on is set up. */
export interface OidcConfig extends AccessPolicy {
  /** The issuer's URL, exactly as it names itself. */
  issuer: string;
  /** This application's client secret. */
  clientSecret: string;
  /** Whether the secret travels in the form (`post`, the default) or as HTTP Basic. */
  clientAuthentication?: "post" | "basic" | undefined;
  /** The scopes to ask for. */
  scope: string;
  /** Accepts `http:` endpoints on other hosts. */
  allowInsecureHttp?: boolean | undefined;
}

/** An OpenID provider, as its relying party sees it. */
export interface Provider {
  /** Starts a sign-in: where to send the browser, and what to remember until it is back. */
  begin(): Promise<{ url: string; pending: PendingLogin }>;
  /** Ends it, and gives the claims of both tokens. */
  finish(
    query: URLSearchParams,
    pending: PendingLogin,
  ): Promise<{ idToken: oauth.IDToken; accessToken: Record<string, unknown> }>;
  /** Says whom a back-channel logout token is about. Throws when it is not genuine. */
  readLogout(token: string): Promise<{ issuer: string; sub?: string; sid?: string }>;
}

interface Discovery {
  server: oauth.AuthorizationServer & { authorization_endpoint: string };
  keys: JWTVerifyGetKey;
}

const TIMEOUT_MS = 10_000;

/** OpenID Connect Back-Channel Logout 1.0, section 2.6. A nonce marks an ID token. */
const logoutClaimsSchema = v.pipe(
  v.object({
    events: v.object({ "http://schemas.openid.net/event/backchannel-logout": v.object({}) }),
    sub: v.exactOptional(v.string()),
    sid: v.exactOptional(v.string()),
    nonce: v.optional(v.never()),
  }),
  v.check(({ sub, sid }) => Boolean(sub || sid)),
);

/** Creates the provider. It is first contacted when someone signs in, so it may be down now. */
export function createProvider(config: OidcConfig, redirectUri: string): Provider {
  const client = { client_id: config.clientId };
  const authentication = authenticateClient(config.clientSecret, config.clientAuthentication);
  // Which endpoints may be plain HTTP is decided at discovery, where loopback is told apart.
  const http = {
    signal: () => AbortSignal.timeout(TIMEOUT_MS),
    [oauth.allowInsecureRequests]: true,
  };
  let discovery: Promise<Discovery> | undefined;

  async function fetchDiscovery(): Promise<Discovery> {
    const issuer = new URL(config.issuer);
    const response = await oauth.discoveryRequest(issuer, http);
    const server = await oauth.processDiscoveryResponse(issuer, response);
    const { authorization_endpoint = "", token_endpoint = "", jwks_uri = "" } = server;
    const endpoints = [config.issuer, authorization_endpoint, token_endpoint, jwks_uri];
    if (!config.allowInsecureHttp && !endpoints.every(isProtected)) {
      throw new Failure("an endpoint is not https");
    }
    return {
      server: { ...server, authorization_endpoint },
      keys: createRemoteJWKSet(new URL(jwks_uri)),
    };
  }

  function discover(): Promise<Discovery> {
    return discovery ??= fetchDiscovery().catch((error) => {
      discovery = undefined;
      throw new Failure(`discovery at OIDC_ISSUER failed: ${reasonOf(error)}`);
    });
  }

  return {
    async begin() {
      const url = new URL((await discover()).server.authorization_endpoint);
      const pending = {
        state: oauth.generateRandomState(),
        nonce: oauth.generateRandomNonce(),
        verifier: oauth.generateRandomCodeVerifier(),
        startedAt: Date.now(),
      };
      const parameters = {
        response_type: "code",
        client_id: config.clientId,
        redirect_uri: redirectUri,
        scope: config.scope,
        state: pending.state,
        nonce: pending.nonce,
        code_challenge: await oauth.calculatePKCECodeChallenge(pending.verifier),
        code_challenge_method: "S256",
      };
      for (const [name, value] of Object.entries(parameters)) url.searchParams.set(name, value);
      return { url: url.href, pending };
    },

    async finish(query, { state, nonce, verifier }) {
      const { server } = await discover();
      const response = await oauth.authorizationCodeGrantRequest(
        server,
        client,
        authentication,
        oauth.validateAuthResponse(server, client, query, state),
        redirectUri,
        verifier,
        http,
      );
      // Both tokens come straight from the token endpoint, so the connection is their proof.
      const tokens = await oauth.processAuthorizationCodeResponse(server, client, response, {
        expectedNonce: nonce,
        requireIdToken: true,
      });
      return {
        idToken: oauth.getValidatedIdTokenClaims(tokens)!,
        accessToken: claimsIfJwt(tokens.access_token),
      };
    },

    async readLogout(token) {
      const { server: { issuer }, keys } = await discover();
      const expected = { issuer, audience: config.clientId, maxTokenAge: 300, clockTolerance: 30 };
      const { payload } = await jwtVerify(token, keys, expected);
      return { ...v.parse(logoutClaimsSchema, payload), issuer };
    },
  };
}

function claimsIfJwt(token: string): Record<string, unknown> {
  try {
    return decodeJwt(token);
  } catch {
    return {};
  }
}
