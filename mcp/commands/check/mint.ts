import * as oauth from "oauth4webapi";
import type { LogFields } from "../../../runtime/log.ts";
import { signingKeysFor } from "../../config/token_rules.ts";
import { createTokenChecker, type TokenVerdict } from "../../tokens/checker.ts";
import { findEndpoint } from "../../tokens/discovery.ts";
import { gatewayEndpoint } from "./endpoints.ts";
import { fetchNoting, StepFailure } from "./evidence.ts";
import type { Plan, StackCredentials } from "./plan.ts";

/** The token that was given; or else one by the client-credentials grant, asking for `scopes`. */
export async function obtainToken(
  plan: Plan,
  { route, rules: { issuer }, login }: StackCredentials,
  scopes: string[],
  facts: LogFields,
): Promise<string> {
  facts.issuer = issuer;
  if ("token" in login) return login.token;
  facts.clientId = login.clientId;
  // The other route may have another issuer, whose client's secret must not go to this one's.
  const given = issuer === plan.own.rules.issuer ? plan.tokenUrl : undefined;
  const tokenUrl = given ?? await findEndpoint(issuer, "token_endpoint", plan);
  const server = { issuer, token_endpoint: tokenUrl };
  const client = { client_id: login.clientId };

  const response = await oauth.clientCredentialsGrantRequest(
    server,
    client,
    oauth.ClientSecretPost(login.clientSecret),
    {
      ...(scopes.length > 0 && { scope: scopes.join(" ") }),
      ...(route.people && { resource: gatewayEndpoint(plan, route).url }),
    },
    {
      [oauth.allowInsecureRequests]: true, // `realmUrl` has already checked the scheme.
      [oauth.customFetch]: (url, init) => fetchNoting(plan.fetch, facts, url, init),
    },
  );
  const reply = await oauth.processClientCredentialsResponse(server, client, response).catch(() => {
    throw new StepFailure(response.ok ? "invalid MCP token response" : "MCP token request failed");
  });
  return reply.access_token;
}

/** Checks `token` against the route's registration, as the gateway would. */
export async function checkAsGateway(
  { fetch, allowInsecureHttp }: Plan,
  { rules }: StackCredentials,
  token: string,
): Promise<TokenVerdict> {
  const dependencies = { fetch, allowInsecureHttp, elapsed: () => performance.now(), log() {} };
  const keys = signingKeysFor(rules, dependencies);
  return await createTokenChecker(rules.policy, keys, Date.now)(`Bearer ${token}`);
}
