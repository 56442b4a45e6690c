import type { Environment } from "../../runtime/environment.ts";
import {
  createPersonalLimits,
  createRateLimit,
  type PersonalLimits,
  type RateLimit,
} from "../../runtime/rate_limit.ts";
import { readSecretSource } from "../../runtime/secret_source.ts";
import { checkHeaderValue } from "../../runtime/settings.ts";
import type { GuardOptions } from "../../sdk/guard/options.ts";
import { signingKeysFor, tokenRulesOf } from "../config/token_rules.ts";
import { type GatewayConfig, type RouteConfig, routeName } from "../config/types.ts";
import { Denial } from "../denial.ts";
import { loadGuard } from "../guard/load.ts";
import type { RouteGuard } from "../guard/route_guard.ts";
import { createTokenChecker, type TokenChecker } from "../tokens/checker.ts";
import type { ClaimPolicy } from "../tokens/claim_rules.ts";
import { createKeyFinder } from "../tokens/gateway_keys.ts";
import type { KeyDependencies } from "../tokens/signing_keys.ts";
import { createToolAccess, type ToolAccess } from "../tools/access.ts";

const DEFAULT_MAX_BODY_BYTES = 4 * 1024 * 1024;
const DEFAULT_TIMEOUT_SECONDS = 120;

/** A registration, ready to serve. */
export interface Route {
  name: string;
  stack: string;
  upstream: string;
  /** The header, in lower case, that goes to the tool server in place of the caller's token. */
  upstreamAuth: { header: string; value: string } | undefined;
  forPeople: boolean;
  issuer: string;
  scopes: string[];
  keyDigests: ReadonlySet<string>;
  tokenHeader: string;
  policy: ClaimPolicy;
  checkToken: TokenChecker;
  personalLimits: PersonalLimits | undefined;
  toolAccess: ToolAccess | undefined;
  guard: (() => Promise<RouteGuard>) | undefined;
  maxBodyBytes: number;
  timeoutMs: number;
}

/** A registered gateway key, with the route that it opens. */
export interface KeyHolder {
  name: string;
  keyDigest: string;
  route: Route;
  rateLimit: RateLimit | undefined;
}

/** Everything that one configuration decides. A reload replaces it whole. */
export interface RouteTable {
  routes: ReadonlyMap<string, Route>;
  findKey(key: string): KeyHolder | Promise<KeyHolder | undefined>;
  publicUrl: string | undefined;
  allowedOrigins: ReadonlySet<string>;
  /** State that the next table reuses, so that a reload fetches no keys and resets no rate. */
  carriedOver: Map<string, unknown>;
}

/** What routes depend on. */
export interface RouteDependencies extends KeyDependencies {
  now(): number;
  allowInsecureHttp: boolean;
  /** Where the secrets that the configuration names are found. */
  secrets: { env: Environment; file: string };
}

/** Gives the state that this table or the one before has under `id`, or else creates it. */
type CarryOver = <State>(id: string, create: () => State) => State;

/** Builds the table for a checked configuration. Throws if a secret cannot be read. */
export function createRouteTable(
  config: GatewayConfig,
  dependencies: RouteDependencies,
  previous?: RouteTable,
): RouteTable {
  const carriedOver = new Map<string, unknown>();
  function carryOver<State>(id: string, create: () => State): State {
    if (!carriedOver.has(id)) carriedOver.set(id, previous?.carriedOver.get(id) ?? create());
    return carriedOver.get(id) as State;
  }

  const routes = new Map<string, Route>();
  const holders = new Map<string, KeyHolder>();
  for (const registration of config.routes) {
    const route = createRoute(registration, carryOver, dependencies);
    routes.set(route.name, route);
    if (registration.people) continue;
    const perMinute = registration.requests_per_minute;
    for (const { name, sha256 } of registration.api_keys) {
      const rateLimit = perMinute
        ? carryOver(`key's rate ${perMinute} ${sha256}`, () => createRateLimit(perMinute))
        : undefined;
      holders.set(sha256, { name, keyDigest: sha256, route, rateLimit });
    }
  }

  return {
    routes,
    findKey: createKeyFinder(holders),
    publicUrl: config.public_url,
    allowedOrigins: new Set(config.allowed_origins),
    carriedOver,
  };
}

function createRoute(
  registration: RouteConfig,
  carryOver: CarryOver,
  dependencies: RouteDependencies,
): Route {
  const { stack, upstream, people, tools, guard, requests_per_minute: perMinute } = registration;
  const name = routeName(registration);
  const rules = tokenRulesOf(registration);
  const { issuer, scopes, policy } = rules;
  const keys = carryOver(
    `signing keys ${rules.keyAgeSeconds} ${rules.jwksUri ?? issuer}`,
    () => signingKeysFor(rules, dependencies),
  );
  return {
    name,
    stack,
    upstream,
    upstreamAuth: readUpstreamAuth(registration, dependencies),
    forPeople: Boolean(people),
    issuer,
    scopes,
    keyDigests: new Set(people ? [] : registration.api_keys.map(({ sha256 }) => sha256)),
    tokenHeader: rules.header,
    policy,
    checkToken: createTokenChecker(policy, keys, dependencies.now),
    personalLimits: people && perMinute
      ? carryOver(`people's rates ${perMinute} ${name}`, () => createPersonalLimits(perMinute))
      : undefined,
    toolAccess: tools && createToolAccess(tools),
    guard: guard && guardOnFirstUse(guard),
    maxBodyBytes: registration.max_body_bytes ?? DEFAULT_MAX_BODY_BYTES,
    timeoutMs: (registration.timeout_seconds ?? DEFAULT_TIMEOUT_SECONDS) * 1000,
  };
}

function readUpstreamAuth(
  route: RouteConfig,
  { secrets }: RouteDependencies,
): Route["upstreamAuth"] {
  if (!route.upstream_auth) return undefined;
  const field = `upstream_auth.value of ${routeName(route)}`;
  const value = checkHeaderValue(
    readSecretSource(route.upstream_auth.value, field, secrets),
    field,
  );
  return { header: route.upstream_auth.header.toLowerCase(), value };
}

/** Makes the guard at its route's first request. If that fails, every request gets a 500. */
function guardOnFirstUse(options: GuardOptions): () => Promise<RouteGuard> {
  let guard: Promise<RouteGuard> | undefined;
  return () =>
    guard ??= loadGuard(options).catch((error) => {
      throw new Denial(500, "guard unavailable", error.message);
    });
}
