import { assert, assertEquals, assertMatch, assertRejects, assertThrows } from "@std/assert";
import fc from "fast-check";
import { decodeJwt, SignJWT, UnsecuredJWT } from "jose";
import { createSigningKey } from "../../../demo/stand_ins/realm.ts";
import { createVerifier, Denial, protect, SettingError } from "../../../mcp/mod.ts";
import { createClock, startRig, startStacksRealm } from "../rig.ts";
import { checkProperty } from "../../support/properties.ts";

const optionsFor = ({ issuer }) => ({
  issuer,
  audience: "chat-mcp",
  authorizedParty: "chat-client",
  workspace: "ws-1",
  environment: () => undefined,
  log() {},
});

const bearing = (token, path = "/mcp") =>
  new Request(
    `http://localhost${path}`,
    token && { headers: { authorization: `Bearer ${token}` } },
  );

async function outcome(handler, request) {
  const response = await handler(request);
  return response.ok ? [response.status] : [response.status, (await response.json()).error];
}

const ADMITTED = [[200], [200]];
const INVALID = [[401, "invalid token"], [401, "invalid forwarded token"]];
const NO_SCOPE = [[401, "missing required scope"], [403, "missing required scope"]];
const WORKSPACE = [[403, "wrong workspace"], [401, "invalid forwarded token"]];

Deno.test("the gateway and a tool server each judge a token", async (t) => {
  await using rig = await startRig();
  const { realm } = rig;
  const { forge, token } = realm;
  const toolServer = protect(() => new Response(), optionsFor(realm));
  const now = Math.floor(Date.now() / 1000);
  const stranger = { ...await createSigningKey(), kid: realm.keys[0].kid };
  const publicKeyAsSecret = new TextEncoder().encode(realm.keys[0].n);
  const hmacSigned = new SignJWT(decodeJwt(token))
    .setProtectedHeader({ alg: "HS256", kid: realm.keys[0].kid }).sign(publicKeyAsSecret);
  const withAlgorithm = (alg) => forge({}, { alg }, { ...realm.keys[0], alg });

  const cases = {
    "from the client-credentials grant": [token, ADMITTED],
    "whose typ is JWT": [forge({}, { typ: "JWT" }), ADMITTED],
    "for several audiences": [forge({ aud: ["account", "chat-mcp"] }), ADMITTED],
    "with other scopes too": [forge({ scope: "profile mcp.invoke email" }), ADMITTED],
    "from a clock 3 s ahead": [forge({ iat: now + 3, nbf: now + 3 }), ADMITTED],
    "that is absent": [null, [[401, "unauthorized"], [401, "unauthorized"]]],
    "that is no JWT": ["a.b.c", INVALID],
    "signed by a stranger": [forge({}, {}, stranger), INVALID],
    "that brings its own key": [
      forge({}, { jwk: { kty: "RSA", n: stranger.n, e: stranger.e } }, stranger),
      INVALID,
    ],
    "that is unsigned": [new UnsecuredJWT(decodeJwt(token)).encode(), INVALID],
    "signed with HS256": [hmacSigned, INVALID],
    "signed with RS512": [withAlgorithm("RS512"), INVALID],
    "signed with PS256": [withAlgorithm("PS256"), INVALID],
    "that expired 6 s ago": [forge({ exp: now - 6 }), INVALID],
    "that is not valid yet": [forge({ nbf: now + 600 }), INVALID],
    "issued in the future": [forge({ iat: now + 600 }), INVALID],
    "from another issuer": [forge({ iss: `${realm.issuer}/` }), INVALID],
    "for another audience": [forge({ aud: "chat-mcp-2" }), INVALID],
    "whose aud only mentions ours": [forge({ aud: "account chat-mcp" }), INVALID],
    "whose azp is a list": [forge({ azp: ["chat-client"] }), INVALID],
    "whose sub is empty": [forge({ sub: "" }), INVALID],
    "whose sub is a number": [forge({ sub: 7 }), INVALID],
    "of the other stack": [realm.mint("agent-gateway-client"), INVALID],
    "minted without the scope": [realm.mint("chat-client", ""), NO_SCOPE],
    "with a longer scope": [realm.mint("chat-client", "mcp.invoke.all"), NO_SCOPE],
    "for another workspace": [forge({ gateway_workspace: "ws-2" }), WORKSPACE],
    "without a workspace": [forge({ gateway_workspace: undefined }), WORKSPACE],
    "wrong in workspace and client": [forge({ gateway_workspace: "ws-2", azp: "x" }), INVALID],
  };
  for (const claim of ["sub", "aud", "azp", "iss", "exp", "iat"]) {
    cases[`without ${claim}`] = [forge({ [claim]: undefined }), INVALID];
  }

  for (const [name, [pending, expected]] of Object.entries(cases)) {
    await t.step(name, async () => {
      const token = await pending;
      rig.received.length = 0;
      const outcomes = [await rig.outcome({ token }), await outcome(toolServer, bearing(token))];
      assertEquals(outcomes, expected);
      assertEquals(rig.received.length, expected === ADMITTED ? 1 : 0);
    });
  }
});

Deno.test("verify() gives the identity, or a Denial with a challenge", async () => {
  await using realm = await startStacksRealm();
  const verify = createVerifier(optionsFor(realm));
  const claims = decodeJwt(realm.token);
  assertEquals(await verify(bearing(realm.token)), {
    subject: claims.sub,
    clientId: "chat-client",
    workspace: "ws-1",
    groups: [],
    scopes: ["mcp.invoke"],
    expiresAt: claims.exp * 1000,
    claims,
  });

  const unscoped = bearing(await realm.forge({ scope: "other" }));
  const denial = await assertRejects(() => verify(unscoped), Denial);
  assertEquals(
    denial.toResponse().headers.get("www-authenticate"),
    'Bearer error="insufficient_scope", scope="mcp.invoke"',
  );
  const long = bearing(await realm.forge({ padding: "x".repeat(20_000) }));
  assertEquals((await assertRejects(() => verify(long), Denial)).reason, "token too long");
});

Deno.test("verify() refuses any edit of a token that it has accepted", async () => {
  await using realm = await startStacksRealm();
  const verify = createVerifier(optionsFor(realm));
  const { token } = realm;
  await verify(bearing(token));
  // The signature's last character has spare bits.
  const position = fc.nat(token.length - 2);
  const edit = fc.asyncProperty(position, fc.constantFrom(..."Aa0_.="), async (at, character) => {
    fc.pre(token[at] !== character);
    const edited = token.slice(0, at) + character + token.slice(at + 1);
    assertEquals((await assertRejects(() => verify(bearing(edited)), Denial)).status, 401);
  });
  await checkProperty(edit);
});

Deno.test("verify() remembers megabytes of live tokens, and forgets the expired", async () => {
  await using realm = await startStacksRealm();
  const clock = createClock();
  const verify = createVerifier({ ...optionsFor(realm), now: clock.now });
  const exp = Math.floor(Date.now() / 1000) + 30;
  const first = bearing(await realm.forge({ exp }));
  // An identity is the same object for as long as its token is remembered.
  const identity = await verify(first);
  for (let i = 0; i < 150; i++) {
    await verify(bearing(await realm.forge({ exp, jti: String(i).repeat(3500) })));
  }
  assert(await verify(first) === identity);

  clock.advance(60);
  await verify(bearing(await realm.forge({ exp: exp + 3600 })));
  clock.advance(-60);
  assert(await verify(first) !== identity);
});

Deno.test("a required role is the realm's by its whole name, or that client's", async () => {
  await using realm = await startStacksRealm();
  const options = { ...optionsFor(realm), requiredRole: "chat:mcp.invoke" };
  const handler = protect(() => new Response(), options);
  const judge = async (claims) => outcome(handler, bearing(await realm.forge(claims)));
  const refused = [403, "missing required role"];

  assertEquals(await judge({ realm_access: { roles: ["chat:mcp.invoke"] } }), [200]);
  assertEquals(await judge({ resource_access: { chat: { roles: ["mcp.invoke"] } } }), [200]);
  assertEquals(await judge({}), refused);
  assertEquals(await judge({ realm_access: { roles: ["mcp.invoke"] } }), refused);
  assertEquals(await judge({ resource_access: { agent: { roles: ["mcp.invoke"] } } }), refused);
  assertEquals(await judge({ realm_access: "chat:mcp.invoke", resource_access: null }), refused);
});

Deno.test("protect() answers /healthz itself, and opens no other path", async () => {
  await using realm = await startStacksRealm();
  const lines = [];
  const log = (_level, message) => lines.push(message);
  const handler = protect(() => new Response("reached"), { ...optionsFor(realm), log });

  assertEquals(await (await handler(bearing(undefined, "/healthz"))).json(), { status: "ok" });
  for (const path of ["/", "/healthz/", "/healthz/../mcp", "/mcp?/healthz"]) {
    assertEquals(await outcome(handler, bearing(undefined, path)), [401, "unauthorized"]);
  }
  assertEquals(lines, Array(4).fill("unauthorized"));
});

Deno.test("createVerifier() takes its defaults from MCP_OIDC_*, and needs every scope", async () => {
  await using realm = await startStacksRealm();
  const settings = {
    MCP_OIDC_ISSUER: realm.issuer,
    MCP_OIDC_AUDIENCE: " chat-mcp\r",
    MCP_OIDC_AUTHORIZED_PARTY: "chat-client",
    MCP_OIDC_REQUIRED_SCOPE: "mcp.invoke other",
    MCP_OIDC_WORKSPACE: "ws-1",
    MCP_OIDC_REQUIRED_ROLE: "",
  };
  const verify = createVerifier({ environment: (name) => settings[name] });
  await verify(bearing(await realm.mint("chat-client", "other mcp.invoke")));
  await assertRejects(() => verify(bearing(realm.token)), Denial, "missing required scope");
});

Deno.test("createVerifier() refuses to start without a claim to check, or over plain HTTP", () => {
  const options = optionsFor({ issuer: "https://auth.example/realms/main" });
  for (const option of ["issuer", "audience", "authorizedParty", "workspace"]) {
    const error = assertThrows(() => createVerifier({ ...options, [option]: "" }), SettingError);
    assertMatch(error.message, new RegExp(`set MCP_OIDC_\\w+ or the option ${option}`));
  }
  const plain = { ...options, issuer: "http://auth.example/realms/main" };
  assertThrows(() => createVerifier(plain), SettingError, "ALLOW_INSECURE_HTTP=true");
  createVerifier({ ...plain, allowInsecureHttp: true });
});
