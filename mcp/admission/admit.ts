import type { RateLimit } from "../../runtime/rate_limit.ts";
import { accessRevoked, Denial, keysUnavailable } from "../denial.ts";
import type { TokenFault } from "../tokens/claim_rules.ts";
import { KEY_HEADER } from "../tokens/gateway_keys.ts";
import type { Caller, RequestContext } from "./context.ts";
import { routeChallenge } from "./metadata.ts";
import { checkOrigin } from "./origins.ts";
import { isRevoked } from "./revocation.ts";
import type { Route } from "./routes.ts";

/** What a request's path asks for. `route` is absent when nothing is registered there. */
export interface Target {
  stack: string;
  route: Route | undefined;
}

/** Checks a caller's credentials and rate. Rejects with a `Denial`. */
export function admit(context: RequestContext, target: Target, now: number): Promise<Caller> {
  const { route } = target;
  return route?.forPeople ? admitPerson(context, route, now) : admitKeyHolder(context, target, now);
}

async function admitPerson(context: RequestContext, route: Route, now: number): Promise<Caller> {
  const caller = await checkToken(context, route, undefined);
  charge(route.personalLimits?.(caller.identity.subject), now);
  return caller;
}

/** Checks the gateway key, its rate and the token, cheapest first. */
async function admitKeyHolder(
  context: RequestContext,
  target: Target,
  now: number,
): Promise<Caller> {
  const { request, table, record } = context;

  const key = request.headers.get(KEY_HEADER);
  const holder = key ? await table.findKey(key) : undefined;
  record.key = holder?.name;
  if (holder?.route.stack !== target.stack) {
    const reason = holder ? "key of another stack" : key ? "unknown key" : "no key";
    const headers = routeChallenge(table, target.route, request);
    throw new Denial(401, "Authentication required", reason, headers);
  }
  const { route, keyDigest, rateLimit } = holder;
  if (route !== target.route) throw new Denial(403, "wrong workspace", "key of another workspace");

  charge(rateLimit, now);
  return await checkToken(context, route, keyDigest);
}

function charge(rateLimit: RateLimit | undefined, now: number): void {
  const wait = rateLimit?.(now);
  if (wait) throw new Denial(429, "too many requests", "rate", { "retry-after": String(wait) });
}

/** Admits a caller again, under the newer configuration in `context`. Its rate is not charged. */
export async function readmit(context: RequestContext, caller: Caller): Promise<Caller> {
  const { request, table } = context;
  const route = table.routes.get(caller.route.name);
  if (!route || isRevoked(caller, table)) throw accessRevoked();
  checkOrigin(request, table.allowedOrigins);
  return await checkToken(context, route, caller.keyDigest);
}

async function checkToken(
  context: RequestContext,
  route: Route,
  keyDigest: string | undefined,
): Promise<Caller> {
  const { request, record } = context;
  const authorization = request.headers.get(route.tokenHeader) ?? "";
  const verdict = await route.checkToken(authorization);
  if (route.forPeople) record.subject = verdict.identity?.subject;
  if (route.forPeople || !verdict.fault) record.clientId = verdict.identity?.clientId;
  if (verdict.fault) throw denialFor(verdict.fault, route, context);
  return { route, keyDigest, identity: verdict.identity, authorization };
}

function denialFor(
  { kind, reason }: TokenFault,
  route: Route,
  { table, request }: RequestContext,
): Denial {
  const challenging = (status: number, message: string, error?: string) =>
    new Denial(status, message, reason, routeChallenge(table, route, request, { error }));
  switch (kind) {
    case "missing":
      return challenging(401, "unauthorized");
    case "scope":
      // MCP's clients ask for more scope after a 403. Callers with a key are promised a 401.
      return challenging(
        route.forPeople ? 403 : 401,
        "missing required scope",
        "insufficient_scope",
      );
    case "client":
      return new Denial(403, "client not allowed", reason);
    case "group":
      return new Denial(403, "not in an allowed group", reason);
    case "workspace":
      return new Denial(403, "wrong workspace", reason);
    case "no_keys":
      return keysUnavailable();
    default:
      return challenging(401, "invalid token", "invalid_token");
  }
}
