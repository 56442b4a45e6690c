import * as v from "valibot";
import { GROUP_NAME, MAX_GROUP_LENGTH, normalizeGroup } from "../../runtime/groups.ts";
import { guardOptionsSchema } from "../../sdk/guard/options.ts";
import { isObject } from "../json/values.ts";
import { isSetByGateway } from "../relay/headers.ts";
import { valuesOf } from "../tokens/claim_rules.ts";
import { realmUrl, scopeList } from "../tokens/realm.ts";
import { keyName, list, object, text, url, wholeNumber } from "./fields.ts";
import { jwtValidation } from "./jwt_validation.ts";
import type { RouteConfig } from "./types.ts";

const name = v.pipe(
  text,
  v.regex(/^[a-z\d][\w.-]{0,63}$/i, "must be up to 64 ASCII letters, digits, dots, - or _"),
);

const group = v.pipe(
  text,
  v.transform(normalizeGroup),
  v.regex(GROUP_NAME, `must be one line of up to ${MAX_GROUP_LENGTH} characters`),
);

const apiKey = object({
  name: keyName,
  sha256: v.pipe(
    text,
    v.toLowerCase(),
    v.regex(/^[\da-f]{64}$/, "must be the key's digest, 64 hex digits: the key command prints it"),
  ),
});

const upstreamAuth = object({
  header: v.pipe(
    text,
    v.regex(/^[\w-]+$/, "must be the name of a header, such as Authorization"),
    v.check((name) => !isSetByGateway(name.toLowerCase()), "names a header that has another use"),
  ),
  value: v.union(
    [
      object({
        env: v.pipe(text, v.regex(/^[A-Z_][A-Z\d_]*$/, "must name a variable, in capitals")),
      }),
      object({ file: text }),
    ],
    'must be {"env": NAME} or {"file": PATH}, as no secret belongs in this file',
  ),
});

const toolsByGroup = v.pipe(
  v.custom<Record<string, unknown>>(isObject, 'must be an object, such as {"editors": ["write"]}'),
  // valibot leaves these names out of a record, and their members would silently lose their tools.
  v.check(
    (groups) => !["__proto__", "constructor", "prototype"].some((n) => Object.hasOwn(groups, n)),
    "cannot name a group __proto__, constructor or prototype: write a / before it",
  ),
  v.record(v.pipe(v.string(), v.check((key) => v.is(group, key), "must name a group")), list(text)),
);

const tools = v.pipe(
  object({ allow: list(text), groups: v.optional(toolsByGroup) }),
  v.check(
    ({ allow, groups = {} }) => !Object.values(groups).flat().some((tool) => allow.includes(tool)),
    "has a tool in both allow and groups: take it out of allow, which is for every caller",
  ),
);

const ADDRESS = { workspace: name, stack: name, upstream: url };

const POLICY = {
  upstream_auth: v.optional(upstreamAuth),
  tools: v.optional(tools),
  role_claim: v.optional(text),
  guard: v.optional(guardOptionsSchema),
  requests_per_minute: wholeNumber(1, 100_000_000),
  max_body_bytes: wholeNumber(1, 64 * 1024 * 1024),
  timeout_seconds: wholeNumber(1, 3600),
};

/** The schema of a route of either kind. */
export function routeSchema(allowInsecureHttp: boolean): v.GenericSchema<unknown, RouteConfig> {
  const [forPeople, withKeys] = [peopleRoute(allowInsecureHttp), keyRoute(allowInsecureHttp)];
  const unclear = v.never("must have either people, or api_keys and jwt_validation");
  return v.lazy((route) => {
    if (!isObject(route)) return withKeys;
    const hasKeys = Boolean(route.api_keys ?? route.jwt_validation);
    if (route.people !== undefined) return hasKeys ? unclear : forPeople;
    return hasKeys || !route.upstream ? withKeys : unclear;
  });
}

function keyRoute(allowInsecureHttp: boolean) {
  return v.pipe(
    object({
      ...ADDRESS,
      api_keys: list(apiKey),
      jwt_validation: jwtValidation(allowInsecureHttp),
      user_identity_forwarding: v.optional(
        object({ method: v.literal("bearer", "must be bearer") }),
      ),
      ...POLICY,
    }),
    v.forward(
      v.check(
        (route) => Boolean(route.user_identity_forwarding ?? route.upstream_auth),
        "is missing",
      ),
      ["user_identity_forwarding"],
    ),
    v.check(
      ({ workspace, jwt_validation }) =>
        valuesOf(jwt_validation.claimValues.gateway_workspace)[0] === workspace,
      "must have the same value in workspace and in claimValues.gateway_workspace",
    ),
  );
}

function peopleRoute(allowInsecureHttp: boolean) {
  const realmAddress = v.pipe(url, realmUrl(allowInsecureHttp));
  const people = object({
    issuer: realmAddress,
    audience: text,
    scope: v.optional(v.pipe(text, scopeList)),
    groups: v.optional(list(group)),
    clients: v.optional(list(text)),
    jwks_uri: v.optional(realmAddress),
  });
  return object({ ...ADDRESS, people, ...POLICY });
}
