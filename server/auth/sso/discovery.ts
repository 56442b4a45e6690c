import { createRemoteJWKSet, customFetch, type JWTVerifyGetKey } from "jose";
import * as oauth from "oauth4webapi";
import { isProtected } from "../../../runtime/urls.ts";
import { Failure } from "../../errors.ts";
import type { OidcConfig } from "./config.ts";
import { describeFailure } from "./failures.ts";

/** What a provider publishes about itself. */
export interface Discovery {
  server: oauth.AuthorizationServer;
  keys: JWTVerifyGetKey;
}

const TIMEOUT_MS = 10_000;
const REQUIRED_ENDPOINTS = ["authorization_endpoint", "token_endpoint", "jwks_uri"] as const;
const ENDPOINTS = [
  "issuer",
  ...REQUIRED_ENDPOINTS,
  "userinfo_endpoint",
  "end_session_endpoint",
] as const;

/** The options of every request to the provider. */
export function requestOptions(
  send: typeof fetch,
): oauth.HttpRequestOptions<string, BodyInit | undefined> {
  return {
    signal: () => AbortSignal.timeout(TIMEOUT_MS),
    [oauth.customFetch]: send,
    // Which endpoints may be plain HTTP is decided at discovery, where loopback is told apart.
    [oauth.allowInsecureRequests]: true,
  };
}

/** Gives a function that fetches the discovery document once, or again after a failure. */
export function createDiscovery(config: OidcConfig, send: typeof fetch): () => Promise<Discovery> {
  let discovery: Promise<Discovery> | undefined;
  return () =>
    discovery ??= discover(config, send).catch((error) => {
      discovery = undefined;
      throw new Failure(`discovery at OIDC_ISSUER failed: ${describeFailure(error)}`, {
        cause: error,
      });
    });
}

async function discover(config: OidcConfig, send: typeof fetch): Promise<Discovery> {
  const issuer = new URL(config.issuer);
  const response = await oauth.discoveryRequest(issuer, requestOptions(send));
  const server = await oauth.processDiscoveryResponse(issuer, response);
  const missing = REQUIRED_ENDPOINTS.find((name) => !server[name]);
  if (missing) throw new Failure(`it names no ${missing}`);
  const exposed = ENDPOINTS.find((name) => server[name] && !isProtected(server[name]));
  if (exposed && !config.allowInsecureHttp) throw new Failure(`its ${exposed} is not https`);
  return { server, keys: createRemoteJWKSet(new URL(server.jwks_uri!), { [customFetch]: send }) };
}
