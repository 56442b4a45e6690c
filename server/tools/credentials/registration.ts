import {
  type AuthorizationServerMetadata,
  type FetchLike,
  type OAuthClientInformationMixed,
  OAuthError,
  refreshAuthorization,
  registerClient,
} from "@modelcontextprotocol/client";
import { createSeal } from "../../auth/seal.ts";
import { randomToken } from "../../auth/tokens.ts";
import { Failure } from "../../errors.ts";
import type { Database } from "../../store/database/database.ts";
import { readToolClient, saveToolClient } from "../../store/tool_clients.ts";

/** What a client is registered for, and where. */
export interface ClientOrder {
  /** The tool server's name. */
  server: string;
  metadata: AuthorizationServerMetadata;
  redirectUri: string;
  scope: string | undefined;
  /** What the client is encrypted with. */
  tokenKey: string;
  fetchFn: FetchLike;
}

/** The client that all processes share. It is registered (RFC 7591) when none is stored that works. */
export async function registeredClient(
  database: Database,
  order: ClientOrder,
): Promise<OAuthClientInformationMixed> {
  const { server, metadata, redirectUri, scope, tokenKey } = order;
  // A client that was registered with other facts does not open, and so is replaced.
  const purpose = JSON.stringify(["client", metadata.issuer, redirectUri, scope]);
  const seal = createSeal<OAuthClientInformationMixed>(tokenKey, purpose);
  const stored = await seal.open(await readToolClient(database, server) ?? "");
  if (stored && await isStillKnown(stored, order)) return stored;
  const client = await register(order);
  await saveToolClient(database, server, await seal.close(client));
  return client;
}

/** Throws unless an authorization server lets clients register themselves. */
export function requireRegistration(metadata: AuthorizationServerMetadata): void {
  if (metadata.registration_endpoint) return;
  throw new Failure("its authorization server registers no clients, so it needs a client_id");
}

async function register(
  { metadata, redirectUri, scope, fetchFn }: ClientOrder,
): Promise<OAuthClientInformationMixed> {
  requireRegistration(metadata);
  const clientMetadata = {
    client_name: "Gatehouse",
    redirect_uris: [redirectUri],
    grant_types: ["authorization_code", "refresh_token"],
    response_types: ["code"],
    token_endpoint_auth_method: "none",
  };
  const { client_id, client_secret, token_endpoint_auth_method } = await registerClient(
    metadata.issuer,
    { metadata, clientMetadata, scope, fetchFn },
  );
  return { client_id, client_secret, token_endpoint_auth_method };
}

/**
 * A browser that is sent off with a deleted client never comes back to say so. The token endpoint
 * does: it refuses a made-up token as `invalid_client` in place of `invalid_grant` (RFC 6749, 5.2).
 */
function isStillKnown(
  clientInformation: OAuthClientInformationMixed,
  { metadata, fetchFn }: ClientOrder,
): Promise<boolean> {
  const request = { metadata, clientInformation, refreshToken: randomToken(), fetchFn };
  return refreshAuthorization(metadata.issuer, request).then(
    () => true,
    (error) => !(error instanceof OAuthError && error.code === "invalid_client"),
  );
}
