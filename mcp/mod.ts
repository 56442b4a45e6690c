/**
 * A gateway that checks who calls before it relays MCP to a tool server, and the same check for the
 * tool server to repeat. A caller is an application with a key and a JWT, or a signed-in person.
 *
 * @example Protect a tool server
 * ```ts
 * import { protect } from "@gatehouse/stack/mcp";
 *
 * const handler = protect((_request, identity) => Response.json({ hello: identity.clientId }), {
 *   issuer: "https://auth.example/realms/main",
 *   audience: "chat-mcp",
 *   authorizedParty: "chat-client",
 *   workspace: "ws-1",
 * });
 *
 * const response = await handler(new Request("http://localhost/mcp"));
 * console.log(response.status, await response.json()); // 401 { error: "unauthorized" }
 * ```
 *
 * @module
 */

export type { Environment } from "../runtime/environment.ts";
export type { Log, LogFields } from "../runtime/log.ts";
export type { SecretSource } from "../runtime/secret_source.ts";
export { SettingError } from "../runtime/settings.ts";
export type { GuardAction, GuardOptions, GuardPattern } from "../sdk/guard/options.ts";
export type { RequestRecord } from "./admission/context.ts";
export type {
  ApiKeyConfig,
  CommonRouteConfig,
  GatewayConfig,
  JwtValidationConfig,
  KeyRouteConfig,
  PeopleConfig,
  PeopleRouteConfig,
  RouteConfig,
  ToolRulesConfig,
} from "./config/types.ts";
export { Denial } from "./denial.ts";
export { createGateway, type Gateway, type GatewayOptions } from "./gateway.ts";
export type { ClaimRule } from "./tokens/claim_rules.ts";
export type { Identity } from "./tokens/identity.ts";
export type { VerifierOptions } from "./verifier_options.ts";
export { createVerifier, protect, type Verify } from "./verify.ts";
