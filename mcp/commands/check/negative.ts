import { base64url, decodeJwt, decodeProtectedHeader } from "jose";
import { type RouteConfig, routeName } from "../../config.ts";
import { createGatewayKey, KEY_HEADER } from "../../gateway_keys.ts";
import { type Evidence, Failure, fetchNoting } from "./evidence.ts";
import type { Plan } from "./plan.ts";
import type { Door } from "./positive.ts";

/** The tokens that the realm issued for this run. */
export interface Tokens {
  own: string;
  withoutScope: string | undefined;
  other: string | undefined;
}

/** A request that must be refused. Should it get through, it asks for nothing that does harm. */
interface Probe {
  name: string;
  door: Door;
  status: number;
  /** Tells the gateway's own refusal from one that it passed on from the tool server. */
  error?: string;
  message?: object;
}

const NO_ENTRY = { status: 401, error: "Authentication required" };
const NO_TOKEN = { status: 401, error: "unauthorized" };
const BAD_TOKEN = { status: 401, error: "invalid token" };

/** A route at the gateway, with whichever credentials are given. */
export function gatewayDoor(plan: Plan, route: RouteConfig, key?: string, bearer?: string): Door {
  return {
    url: `${plan.gatewayUrl}/${routeName(route)}/mcp`,
    headers: {
      ...(key && { [KEY_HEADER]: key }),
      ...(bearer && { [route.jwt_validation.headerKey]: bearer }),
    },
  };
}

/** A route's tool server, with the token if one is given. */
export function directDoor(route: RouteConfig, bearer?: string): Door {
  return { url: route.upstream, headers: bearer ? { authorization: bearer } : {} };
}

/** Shows each wrong credential to the gateway and to the tool server. */
export async function checkDenials(evidence: Evidence, plan: Plan, tokens: Tokens): Promise<void> {
  const probes = [
    ...gatewayProbes(plan, tokens),
    ...(plan.direct ? directProbes(plan, tokens) : []),
    ...crossingProbes(plan, tokens),
  ];
  for (const { name, door, status, error, message = { method: "tools/list" } } of probes) {
    await evidence.step(name, async (facts) => {
      const response = await fetchNoting(facts, door.url, {
        method: "POST",
        headers: {
          "content-type": "application/json",
          accept: "application/json, text/event-stream",
          ...door.headers,
        },
        body: JSON.stringify({ jsonrpc: "2.0", id: 1, ...message }),
      });
      if (response.status !== status) {
        await response.body?.cancel();
        throw new Failure(`must be ${status}`);
      }
      const body = await response.json().catch(() => undefined);
      if (error && body?.error !== error) throw new Failure(`must be the gateway's "${error}"`);
    });
  }
}

function* gatewayProbes(plan: Plan, tokens: Tokens): Generator<Probe> {
  const { route, key } = plan.own;
  const bearer = `Bearer ${tokens.own}`;
  const door = (key?: string, bearer?: string) => gatewayDoor(plan, route, key, bearer);
  const good = door(key, bearer);

  yield { name: "gateway: no key", door: door(undefined, bearer), ...NO_ENTRY };
  yield { name: "gateway: unknown key", door: door(createGatewayKey(), bearer), ...NO_ENTRY };
  if (plan.retiredKey) {
    yield { name: "gateway: retired key", door: door(plan.retiredKey, bearer), ...NO_ENTRY };
  }
  yield { name: "gateway: no token", door: door(key), ...NO_TOKEN };
  yield { name: "gateway: no Bearer prefix", door: door(key, tokens.own), ...NO_TOKEN };
  for (const [name, token] of badTokens(plan, tokens.own)) {
    yield { name: `gateway: ${name}`, door: door(key, `Bearer ${token}`), ...BAD_TOKEN };
  }
  if (tokens.withoutScope) {
    const unscoped = door(key, `Bearer ${tokens.withoutScope}`);
    yield {
      name: "gateway: no scope",
      door: unscoped,
      status: 401,
      error: "missing required scope",
    };
  }
  yield {
    name: "gateway: another workspace",
    door: gatewayDoor(plan, { ...route, workspace: `not-${route.workspace}` }, key, bearer),
    status: 403,
    error: "wrong workspace",
  };
  yield {
    name: "gateway: foreign origin",
    door: { ...good, headers: { ...good.headers, origin: "https://foreign.invalid" } },
    status: 403,
    error: "origin not allowed",
  };
  if (route.tools) {
    yield {
      name: "gateway: tool not allowed",
      door: good,
      message: { method: "tools/call", params: { name: "gatehouse-check-no-such-tool" } },
      status: 403,
      error: "tool not allowed",
    };
  }
}

function* directProbes(plan: Plan, tokens: Tokens): Generator<Probe> {
  const door = (token?: string) => directDoor(plan.own.route, token && `Bearer ${token}`);
  yield { name: "direct: no token", door: door(), status: 401 };
  for (const [name, token] of badTokens(plan, tokens.own)) {
    yield { name: `direct: ${name}`, door: door(token), status: 401 };
  }
  if (tokens.withoutScope) {
    yield { name: "direct: no scope", door: door(tokens.withoutScope), status: 403 };
  }
}

function* crossingProbes(plan: Plan, tokens: Tokens): Generator<Probe> {
  const { own, other } = plan;
  for (const route of plan.config.routes.filter(({ stack }) => stack !== own.route.stack)) {
    const door = gatewayDoor(plan, route, own.key, `Bearer ${tokens.own}`);
    yield { name: `across: both credentials at ${routeName(route)}`, door, ...NO_ENTRY };
  }
  if (!other || !tokens.other) return;

  const sides = [{ ...own, token: tokens.own }, { ...other, token: tokens.other }] as const;
  for (const [guest, host] of [sides, [sides[1], sides[0]]] as const) {
    const way = `of ${routeName(guest.route)} at ${routeName(host.route)}`;
    const byKey = gatewayDoor(plan, host.route, guest.key, `Bearer ${host.token}`);
    const byToken = gatewayDoor(plan, host.route, host.key, `Bearer ${guest.token}`);
    yield { name: `across: key ${way}`, door: byKey, ...NO_ENTRY };
    yield { name: `across: token ${way}`, door: byToken, ...BAD_TOKEN };
    if (!plan.direct) continue;
    const door = directDoor(host.route, `Bearer ${guest.token}`);
    yield { name: `across: token ${way}, direct`, door, status: 401 };
  }
}

/** Tokens that are wrong in one way each. Only the realm could sign one with wrong claims. */
function* badTokens({ retiredToken }: Plan, good: string): Generator<[string, string]> {
  const [header, payload, signature] = good.split(".");
  const encode = (part: object) => base64url.encode(JSON.stringify(part));
  const headerWith = (alg: string) => encode({ ...decodeProtectedHeader(good), alg });
  const altered = encode({ ...decodeJwt(good), sub: "someone-else" });

  yield ["malformed token", "not-a-token"];
  yield ["altered token", `${header}.${altered}.${signature}`];
  yield ["unsigned token", `${headerWith("none")}.${payload}.`];
  yield ["HS256 token", `${headerWith("HS256")}.${payload}.${signature}`];
  if (retiredToken) yield ["retired token", retiredToken];
}
