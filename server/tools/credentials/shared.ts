import { findFetchFailure } from "../../../runtime/outgoing/failures.ts";
import { repeatIfDropped } from "../../../runtime/outgoing/repeat.ts";
import { createTokenSource, TokenError } from "../../../sdk/token_source.ts";
import { Failure } from "../../errors.ts";
import type { Surroundings } from "../../surroundings.ts";
import { withToken } from "../../with_token.ts";
import type { ToolAuth } from "../config.ts";
import { type Authorize, bearer } from "./credential.ts";

/** The proof that all users share: this server's own token, a static key, or none at all. */
export function sharedAuthorization(
  auth: Exclude<ToolAuth, { kind: "exchange" | "oauth" }>,
  surroundings: Pick<Surroundings, "fetch" | "log">,
): Authorize {
  if (auth.kind === "client_credentials") return clientCredentials(auth, surroundings);
  const headers = auth.kind === "header" ? { [auth.header]: auth.value } : {};
  return (request) => request(headers);
}

/** This server's own token. With a gateway's key, it goes where the gateway reads it. */
function clientCredentials(
  { client, gatewayKey }: Extract<ToolAuth, { kind: "client_credentials" }>,
  { fetch, log }: Pick<Surroundings, "fetch" | "log">,
): Authorize {
  const source = createTokenSource({ ...client, fetch: repeatIfDropped(fetch) });
  const tokens = { ...source, get: () => source.get().catch(logFailure) };
  const headersWith = (token: string) =>
    gatewayKey
      ? { "x-auth-token": `Bearer ${token}`, "x-gateway-api-key": gatewayKey }
      : bearer(token);

  function logFailure(error: TokenError): never {
    const invalid = error instanceof TokenError && error.code === "invalid_response";
    const message = invalid ? "invalid MCP token response" : "MCP token request failed";
    const { clientId } = client;
    log("error", message, { status: error.status, clientId, reason: findFetchFailure(error) });
    throw new Failure(message);
  }

  return (request) => withToken(tokens, (token) => request(headersWith(token)));
}
