import { createRegistration } from "../../mcp/config/registration.ts";
import type { RouteConfig } from "../../mcp/config/types.ts";
import { sha256 } from "../../mcp/tokens/gateway_keys.ts";
import { realmEndpoint } from "../../mcp/tokens/realm.ts";
import { SMALL_CALL } from "./bodies.ts";
import {
  BUN,
  facts,
  here,
  mint,
  publicKeyPath,
  ROUTE_PATH,
  type Running,
  scratch,
  start,
} from "./stage.ts";

const DENO = ["deno", "run", "--allow-net", "--allow-read", "--allow-env", "--allow-sys"];

/** A gateway that is running, and the header in which it takes a token. */
export interface Contestant extends Running {
  tokenHeader: "x-auth-token" | "authorization";
}

const keys = [{ name: "bench", sha256: await sha256(facts.key) }];
const ROUTE = createRegistration({ ...facts, keys });

/** With a group, tools by group and a rate for each person. */
const PEOPLE_ROUTE = {
  workspace: facts.workspace,
  stack: facts.stack,
  upstream: facts.upstream,
  people: {
    issuer: facts.issuer,
    audience: facts.audience,
    jwks_uri: ROUTE.jwt_validation.jwksUri,
    clients: [facts.clientId],
    groups: ["default-roles-main"],
  },
  tools: { allow: [], groups: { "default-roles-main": ["echo"] } },
  requests_per_minute: 1e8,
};

/** Starts our own gateway, by default on Bun and with a plain route. */
export async function gatehouse(
  { runtime = BUN, route = ROUTE as RouteConfig, settings = {} } = {},
): Promise<Contestant> {
  const path = scratch("gateway.json", JSON.stringify({ routes: [route] }));
  const running = await start([...runtime, here("../../mcp/main.ts"), path], settings);
  return { ...running, tokenHeader: route.people ? "authorization" : "x-auth-token" };
}

function haproxy(): Promise<Running> {
  return start(["haproxy", "-db", "-f", here("peers/haproxy.cfg")], {
    ROUTE_PATH,
    KEY: facts.key,
    PUBLIC_KEY: publicKeyPath,
    ISSUER: facts.issuer,
    AUDIENCE: facts.audience,
    CLIENT_ID: facts.clientId,
    WORKSPACE: facts.workspace,
    UPSTREAM: new URL(facts.upstream).host,
  });
}

function fastify(): Promise<Running> {
  const settings = { ...facts, path: ROUTE_PATH, jwksUri: realmEndpoint(facts.issuer, "certs") };
  const path = scratch("fastify.json", JSON.stringify(settings));
  return start(["node", here("peers/fastify.mjs"), path], { NODE_ENV: "production" });
}

async function withKey(starting: Promise<Running>): Promise<Contestant> {
  return { ...await starting, tokenHeader: "x-auth-token" };
}

/** How to start each gateway. */
export const CONTESTANTS: Record<string, () => Promise<Contestant>> = {
  "Bun": () => gatehouse(),
  "Bun, tool rules": () => gatehouse({ route: { ...ROUTE, tools: { allow: ["echo"] } } }),
  "Bun, people": () => gatehouse({ route: PEOPLE_ROUTE }),
  "Bun, guard": () => gatehouse({ route: { ...ROUTE, guard: {} } }),
  "Deno": () => gatehouse({ runtime: DENO }),
  "HAProxy": () => withKey(haproxy()),
  "Fastify": () => withKey(fastify()),
};

/** Throws unless a gateway relays a good call and refuses each bad one. */
export async function proveChecks(name: string, contestant: Contestant): Promise<void> {
  const { origin, tokenHeader } = contestant;
  async function ask(token: string, key = facts.key): Promise<Response> {
    const headers = {
      "content-type": "application/json",
      "x-gateway-api-key": key,
      [tokenHeader]: `Bearer ${token}`,
    };
    return await fetch(origin + ROUTE_PATH, { method: "POST", headers, body: SMALL_CALL });
  }

  const good = await mint();
  if (!(await (await ask(good)).text()).includes("hello")) {
    throw new Error(`${name} does not relay`);
  }

  // A route for people asks for no key and no workspace.
  const hasKey = tokenHeader === "x-auth-token";
  const wrongClaims = ["iss", "aud", "azp", "scope", ...hasKey ? ["gateway_workspace"] : []]
    .map((claim) => ({ [claim]: "x" }));
  const forged = (await mint()).replace(/[^.]+$/, good.split(".")[2]!);
  const bad = [forged, ...await Promise.all([{ exp: 1 }, ...wrongClaims].map(mint))];
  const asked = [...bad.map((token) => ask(token)), ...hasKey ? [ask(good, "x")] : []];
  for (const answer of await Promise.all(asked)) {
    await answer.arrayBuffer();
    if (![401, 403].includes(answer.status)) throw new Error(`${name} admits a bad request`);
  }
}
