import { assertEquals, assertThrows } from "@std/assert";
import fc from "fast-check";
import { registration } from "../../../demo/tools.ts";
import { parseConfig } from "../../../mcp/config/parse.ts";
import { createGateway, SettingError } from "../../../mcp/mod.ts";
import { checkProperty } from "../../support/properties.ts";

const realm = { issuer: "https://auth.example/realms/main" };
const upstream = "http://127.0.0.1:9000/mcp";
const GOOD = {
  routes: [
    await registration(realm, { upstream, key: "one" }),
    await registration(realm, { upstream, key: "two", stack: "agent-gateway" }),
  ],
};

/** The good configuration, with the field at `path` in its first route set, or else removed. */
function changed(path, value) {
  const config = structuredClone(GOOD);
  const names = path.split(".");
  const last = names.pop();
  const holder = names.reduce((holder, name) => holder[name], config.routes[0]);
  if (value === undefined) delete holder[last];
  else holder[last] = value;
  return config;
}

Deno.test("createGateway() refuses a weak or mistaken registration, and names the field", () => {
  const rules = "jwt_validation.claimValues";
  const mistakes = [
    ["tool", { allow: [] }, "routes[0].tool is not a known field"],
    ["tools", { deny: ["drop"] }, "routes[0].tools.allow is missing"],
    ["upstream", "tools:9000", "upstream must be a URL"],
    ["upstream", "http://a:b@tools/mcp", "upstream must not hold a password"],
    ["stack", "a/b", "stack must be up to 64"],
    ["api_keys.0.sha256", "gwk_the-key-itself", "api_keys[0].sha256 must be the key's digest"],
    ["requests_per_minute", 0, "requests_per_minute must be a whole number"],
    ["user_identity_forwarding.method", "claims_header", "method must be bearer"],
    ["jwt_validation", undefined, "jwt_validation is missing"],
    ["jwt_validation.algorithms", ["RS256", "HS256"], 'algorithms must be ["RS256"]'],
    ["jwt_validation.jwksUri", "http://auth.example/certs", "ALLOW_INSECURE_HTTP=true"],
    ["jwt_validation.headerKey", "Mcp-Token", "headerKey must be X-Auth-Token or Authorization"],
    ["jwt_validation.requiredClaims", ["sub"], "requiredClaims must list sub, aud"],
    ["jwt_validation.clockTolerance", 600, "clockTolerance must be a whole number from 0 to 5"],
    ["jwt_validation.cacheMaxAge", 86400, "cacheMaxAge must be a whole number from 1 to 300"],
    [`${rules}.iss.values`, "http://auth.example", "iss must be an https URL"],
    [`${rules}.aud.values`, [], "aud.values must not be empty"],
    [`${rules}.azp.values`, ["a", "b"], "azp must have one value"],
    [`${rules}.azp.matchType`, "regex", "azp.matchType must be exact, contains or containsAll"],
    [`${rules}.scope.matchType`, "contains", "scope must have the matchType containsAll"],
    [`${rules}.scope.values`, ["other"], "scope must list mcp.invoke"],
    [`${rules}.gateway_workspace.values`, "ws-2", "the same value in workspace and"],
    [`${rules}.azp.values`, "agent-gateway-client", "chat and agent-gateway share a client id"],
    ["api_keys", GOOD.routes[1].api_keys, "share a key"],
    ["stack", "agent-gateway", "ws-1/agent-gateway is registered twice"],
    ...["iss", "aud", "azp", "scope", "gateway_workspace"]
      .map((claim) => [`${rules}.${claim}`, undefined, `${claim} is missing`]),
  ];
  for (const [path, value, message] of mistakes) {
    const error = assertThrows(() => createGateway(changed(path, value)), SettingError, message);
    assertEquals(error.message.includes("gwk_"), false);
  }
  const withOrigin = (origin) => createGateway({ ...GOOD, allowed_origins: [origin] });
  assertThrows(() => withOrigin("*"), SettingError, "allowed_origins[0] must be a URL");
  assertThrows(() => withOrigin("https://a.example/app"), SettingError, "without a path");
});

Deno.test("plain HTTP to another host's realm needs the explicit option", () => {
  const plain = changed("jwt_validation.jwksUri", "http://auth.example/certs");
  assertEquals(parseConfig(plain, true), plain);
});

Deno.test("stray spaces and a digest's letter case change nothing", () => {
  const typed = changed("api_keys.0.sha256", ` ${GOOD.routes[0].api_keys[0].sha256.toUpperCase()}`);
  typed.routes[0].workspace += " ";
  assertEquals(parseConfig({ ...typed, allowed_origins: ["HTTPS://App.example:443/"] }, false), {
    ...GOOD,
    allowed_origins: ["https://app.example"],
  });
});

Deno.test("any value in any field is accepted or refused in words, never by a crash", () => {
  const pathsIn = (value, prefix) =>
    Object.entries(value).flatMap(([name, inner]) => [
      prefix + name,
      ...(typeof inner === "object" ? pathsIn(inner, `${prefix}${name}.`) : []),
    ]);
  const path = fc.constantFrom(...pathsIn(GOOD.routes[0], ""));
  const property = fc.property(path, fc.jsonValue({ maxDepth: 1 }), (path, value) => {
    try {
      createGateway(changed(path, value));
    } catch (error) {
      return error instanceof SettingError && !error.message.includes("Invalid");
    }
  });
  checkProperty(property, { numRuns: 500 });
});
