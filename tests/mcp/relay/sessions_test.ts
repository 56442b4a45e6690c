import { assertEquals, assertMatch, assertThrows } from "@std/assert";
import fc from "fast-check";
import { startGateway } from "../../../demo/tools.ts";
import { createGateway, SettingError } from "../../../mcp/mod.ts";
import { createSessionSeal } from "../../../mcp/relay/sessions.ts";
import { AGENT, rpc, startRig } from "../rig.ts";
import { checkProperty } from "../../support/properties.ts";

const NOT_FOUND = [404, "session not found"];
const inSession = (id, rest) => ({ headers: { "mcp-session-id": id, ...rest } });

Deno.test("a session id", async (t) => {
  const env = { GATEWAY_SESSION_SECRET: crypto.randomUUID() };
  await using rig = await startRig({ env });
  const { realm } = rig;
  const lastSeenId = () => rig.received.at(-1).headers["mcp-session-id"];

  async function initialize(type = "application/json") {
    const headers = { "content-type": type, "mcp-session-id": "their.id" };
    rig.answer = () => new Response("{}", { headers });
    return (await rig.send({ message: rpc("initialize") })).headers.get("mcp-session-id");
  }
  const id = await initialize();

  await t.step("works on later requests, after a JSON or an SSE answer", async () => {
    for (const type of ["application/json", "text/event-stream"]) {
      const id = await initialize(type);
      assertMatch(id, /^[\x21-\x7e]+$/);
      for (const method of ["POST", "GET", "DELETE"]) {
        const { status, headers } = await rig.send({ method, ...inSession(id) });
        assertEquals([status, headers.get("mcp-session-id"), lastSeenId()], [200, id, "their.id"]);
      }
    }
  });

  await t.step("outlives its token, and is no credential", async () => {
    assertEquals(await rig.outcome({ token: await realm.mint("chat-client"), ...inSession(id) }), [
      200,
    ]);
    assertEquals(await rig.outcome({ token: null, ...inSession(id) }), [401, "unauthorized"]);
  });

  await t.step("is useless to another subject, or to the same one on another route", async () => {
    const colleague = await realm.forge({ sub: "colleague" });
    assertEquals(await rig.outcome({ token: colleague, ...inSession(id) }), NOT_FOUND);
    const token = await realm.forge({ azp: "agent-gateway-client", aud: "agent-gateway-mcp" });
    const elsewhere = { path: AGENT, key: rig.keys.agent, token };
    assertEquals(await rig.outcome(elsewhere), [200]);
    assertEquals(await rig.outcome({ ...elsewhere, ...inSession(id) }), NOT_FOUND);
  });

  await t.step("cannot be the tool server's own, or an edit", async () => {
    for (const wrong of ["their.id", id.replace("their", "other"), `${id}, their.id`, ""]) {
      assertEquals(await rig.outcome(inSession(wrong)), NOT_FOUND);
    }
  });

  await t.step("is ignored, and withheld, in the stateless revision", async () => {
    const request = inSession("their.id", { "mcp-protocol-version": "2026-07-28" });
    assertEquals([await rig.outcome(request), lastSeenId()], [[200], undefined]);
  });

  await t.step("works on a replica that has the secret, and on no other gateway", async () => {
    await using replica = await startGateway(rig.config, { env });
    await using stranger = await startGateway(rig.config);
    assertEquals(await rig.outcome({ url: replica.url, ...inSession(id) }), [200]);
    assertEquals(await rig.outcome({ url: stranger.url, ...inSession(id) }), NOT_FOUND);
  });

  await t.step("is not bound by a short secret", () => {
    assertThrows(() => createGateway(rig.config, { sessionSecret: "short" }), SettingError, "32");
  });
});

Deno.test("a sealed id opens for its owner alone", async () => {
  const sessions = createSessionSeal("secret");
  const id = fc.stringMatching(/^[\x21-\x7e]{1,40}$/);
  const owner = fc.record({
    route: fc.constantFrom("a/b", "a/bb"),
    subject: fc.string({ unit: fc.constantFrom("b", ".", "\n"), maxLength: 2 }),
  });
  const property = fc.asyncProperty(id, owner, owner, async (id, owner, caller) => {
    const sealed = await sessions.seal(id, owner);
    assertEquals(await sessions.open(sealed, owner), id);
    const same = owner.route === caller.route && owner.subject === caller.subject;
    assertEquals(await sessions.open(sealed, caller), same ? id : undefined);
  });
  await checkProperty(property);
});
