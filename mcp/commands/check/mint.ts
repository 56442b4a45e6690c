import * as oauth from "oauth4webapi";
import type { LogFields } from "../../../runtime/log.ts";
import { valuesOf } from "../../claims.ts";
import { createSigningKeys, MAX_KEY_AGE_SECONDS } from "../../signing_keys.ts";
import { createTokenChecker, type Verdict } from "../../tokens.ts";
import { Failure, fetchNoting } from "./evidence.ts";
import type { Stack } from "./plan.ts";

/** Gets a token by the client-credentials grant, asking for `scopes`. */
export async function mint(stack: Stack, scopes: string[], facts: LogFields): Promise<string> {
  const { iss, azp } = stack.route.jwt_validation.claimValues;
  const server = { issuer: valuesOf(iss)[0]!, token_endpoint: stack.tokenUrl };
  const client = { client_id: valuesOf(azp)[0]! };
  facts.issuer = server.issuer;
  facts.clientId = client.client_id;

  const response = await oauth.clientCredentialsGrantRequest(
    server,
    client,
    oauth.ClientSecretPost(stack.clientSecret),
    scopes.length > 0 ? { scope: scopes.join(" ") } : {},
    {
      [oauth.allowInsecureRequests]: true, // Decided when the address was read.
      [oauth.customFetch]: (url, init) => fetchNoting(facts, url, init),
    },
  );
  const reply = await oauth.processClientCredentialsResponse(server, client, response).catch(() => {
    throw new Failure(response.ok ? "invalid MCP token response" : "MCP token request failed");
  });
  return reply.access_token;
}

/** What the route's registration makes of `token`, by the gateway's own verifier. */
export async function judge({ route }: Stack, token: string): Promise<Verdict> {
  const { jwt_validation: validation } = route;
  const dependencies = { fetch, now: Date.now, log() {} };
  const keys = createSigningKeys(validation.jwksUri, MAX_KEY_AGE_SECONDS, dependencies);
  return await createTokenChecker(validation, keys, Date.now)(`Bearer ${token}`);
}
