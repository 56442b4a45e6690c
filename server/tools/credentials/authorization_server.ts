// The authorization flow of MCP, by the official client's functions.
import {
  type AuthorizationServerMetadata,
  exchangeAuthorization,
  type OAuthClientInformationMixed,
  type OAuthTokens,
  refreshAuthorization,
  startAuthorization,
} from "@modelcontextprotocol/client";
import * as oauth from "oauth4webapi";
import { authenticateClient } from "../../../sdk/token_source.ts";
import { requestOptions } from "../../auth/sso/discovery.ts";
import { randomToken } from "../../auth/tokens.ts";
import { Failure } from "../../errors.ts";
import type { OwnGrantConfig, ToolServerConfig } from "../config.ts";
import type { CredentialServices } from "./credential.ts";
import { createDiscoverer, type Discovery } from "./discovery.ts";
import { registeredClient } from "./registration.ts";

/** Our client at one authorization server. Codes and tokens go back to no other. */
export interface Registration {
  issuer: string;
  client: OAuthClientInformationMixed;
}

/** An authorization for which a browser has left. */
export interface Attempt extends Registration {
  state: string;
  codeVerifier: string;
}

/** The authorization server that a tool server names. */
export interface AuthorizationServer {
  begin(): Promise<{ url: string; attempt: Attempt }>;
  /** Trades the code that the browser came back with. */
  finish(attempt: Attempt, query: URLSearchParams): Promise<OAuthTokens>;
  refresh(registration: Registration, refreshToken: string): Promise<OAuthTokens>;
  /** Revokes a token (RFC 7009), where the server offers that. */
  revoke(registration: Registration, token: string): Promise<void>;
}

/** The tool server now names another authorization server than the one that gave a grant. */
export class IssuerChanged extends Failure {}

const DISCOVERY_LIFETIME_MS = 600_000;

/** Where an authorization server sends the browser back to. */
export function toolsRedirectUri(baseUrl: URL): string {
  return new URL("/api/tools/callback", baseUrl).href;
}

/** Creates the client of the authorization server that a tool server names. */
export function createAuthorizationServer(
  { name, url }: ToolServerConfig,
  config: OwnGrantConfig,
  { fetch, baseUrl, clock, record: { database } }: CredentialServices,
): AuthorizationServer {
  const redirectUri = toolsRedirectUri(baseUrl);
  const { checked, fetchFn, discover } = createDiscoverer(url, config, fetch);
  let discovered: { discovery: Discovery; at: number } | undefined;

  async function current(issuer?: string): Promise<Discovery> {
    if (!discovered || clock.elapsed() - discovered.at > DISCOVERY_LIFETIME_MS) {
      discovered = { discovery: await discover(), at: clock.elapsed() };
    }
    const { discovery } = discovered;
    if (issuer === undefined || issuer === discovery.metadata.issuer) return discovery;
    throw new IssuerChanged("it names another authorization server now");
  }

  async function register({ metadata, scope }: Discovery): Promise<Registration> {
    const { issuer } = metadata;
    const { clientId, clientSecret, tokenKey } = config;
    if (clientId) return { issuer, client: { client_id: clientId, client_secret: clientSecret } };
    const order = { server: name, metadata, redirectUri, scope, tokenKey, fetchFn };
    return { issuer, client: await registeredClient(database, order) };
  }

  /** A configured client's secret may have been replaced since the grant was made. */
  function clientOf({ client }: Registration): OAuthClientInformationMixed {
    const isConfigured = client.client_id === config.clientId;
    return isConfigured ? { ...client, client_secret: config.clientSecret } : client;
  }

  const http = requestOptions(fetchFn as typeof fetch);

  /** The official client drops `revocation_endpoint` from an OpenID document, so that is read again. */
  async function withRevocation(
    known: AuthorizationServerMetadata,
  ): Promise<oauth.AuthorizationServer> {
    if ("revocation_endpoint" in known || !("subject_types_supported" in known)) {
      return known as oauth.AuthorizationServer;
    }
    const issuer = new URL(known.issuer);
    return oauth.processDiscoveryResponse(issuer, await oauth.discoveryRequest(issuer, http));
  }

  return {
    async begin() {
      const discovery = await current();
      const registration = await register(discovery);
      const state = randomToken();
      const { authorizationUrl, codeVerifier } = await startAuthorization(registration.issuer, {
        ...discovery,
        clientInformation: registration.client,
        redirectUrl: redirectUri,
        state,
      });
      return { url: checked(authorizationUrl), attempt: { ...registration, state, codeVerifier } };
    },

    async finish(attempt, query) {
      return exchangeAuthorization(attempt.issuer, {
        ...await current(attempt.issuer),
        clientInformation: clientOf(attempt),
        authorizationCode: query.get("code") ?? "",
        iss: query.get("iss") ?? undefined,
        codeVerifier: attempt.codeVerifier,
        redirectUri,
        fetchFn,
      });
    },

    async refresh(registration, refreshToken) {
      const { metadata, resource } = await current(registration.issuer);
      const clientInformation = clientOf(registration);
      const request = { metadata, resource, clientInformation, refreshToken, fetchFn };
      return refreshAuthorization(registration.issuer, request);
    },

    async revoke(registration, token) {
      const server = await withRevocation((await current(registration.issuer)).metadata);
      if (!server.revocation_endpoint) return;
      const { client_id, client_secret } = clientOf(registration);
      const takesPost = server.token_endpoint_auth_methods_supported?.includes(
        "client_secret_post",
      );
      const authentication = client_secret
        ? authenticateClient(client_secret, takesPost ? "post" : "basic")
        : oauth.None();
      await oauth.processRevocationResponse(
        await oauth.revocationRequest(server, { client_id }, authentication, token, http),
      );
    },
  };
}
