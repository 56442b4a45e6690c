import { assert, assertEquals, assertThrows } from "@std/assert";
import { exportJWK, generateKeyPair } from "jose";
import { SettingError } from "../../../mcp/mod.ts";
import { temporaryFolder } from "../../support/process.ts";
import { startPeopleRig } from "../people_rig.ts";
import { callOf, eventStream, rpc, startRig } from "../rig.ts";

const METADATA = "http://127.0.0.1/.well-known/oauth-protected-resource/ws-1/wiki/mcp";
const OUTSIDER = [403, "not in an allowed group"];
const INVALID = [401, "invalid token"];

Deno.test("a route for people", async (t) => {
  await using rig = await startPeopleRig({ people: { groups: ["/staff"], clients: ["ide"] } });
  const staff = (claims, ...signing) =>
    rig.token("ann", { groups: ["staff"], ...claims }, ...signing);

  await t.step("needs no key, forwards the token, and logs the subject", async () => {
    const token = await staff();
    assertEquals(await rig.outcome(token), [200]);
    assertEquals(rig.received.at(-1).headers.authorization, `Bearer ${token}`);
    const { subject, clientId, key } = rig.logs.at(-1);
    assertEquals([subject, clientId, key], ["ann", "ide", undefined]);
  });

  await t.step("challenges with 401 for a token, and with 403 for a scope", async () => {
    const rest = `resource_metadata="${METADATA}", scope="mcp.invoke"`;
    const challengeTo = async (token) => {
      const { status, headers } = await rig.open(token);
      return [status, headers.get("www-authenticate")];
    };
    assertEquals(await challengeTo(), [401, `Bearer ${rest}`]);
    for (const scope of ["mcp.invoke.all", undefined]) {
      const expected = [403, `Bearer error="insufficient_scope", ${rest}`];
      assertEquals(await challengeTo(await staff({ scope })), expected);
    }
  });

  await t.step("refuses each wrong token before the tool server hears of it", async () => {
    rig.received.length = 0;
    const refusals = [
      [{ aud: "mail-mcp" }, INVALID],
      [{ aud: undefined }, INVALID],
      [{ iss: `${rig.realm.issuer}/other` }, INVALID],
      [{ sub: "" }, INVALID],
      [{ exp: 1 }, INVALID],
      [{ azp: "other" }, [403, "client not allowed"]],
      [{ azp: "other", client_id: "ide" }, [403, "client not allowed"]],
      [{ groups: ["/sales/staff", "Staff"] }, OUTSIDER],
      [{ groups: undefined, resource_access: { ide: { roles: ["staff"] } } }, OUTSIDER],
    ];
    for (const [claims, refusal] of refusals) {
      assertEquals(await rig.outcome(await staff(claims)), refusal, JSON.stringify(claims));
      assertEquals(rig.logs.at(-1).subject, refusal === INVALID ? undefined : "ann");
    }
    const secret = { kty: "oct", k: "A".repeat(43), kid: rig.realm.keys[0].kid };
    assertEquals(await rig.outcome(await staff({}, { alg: "HS256" }, secret)), INVALID);
    assertEquals(rig.received, []);
  });

  await t.step("reads tokens as other providers write them", async () => {
    const dialects = [
      { azp: undefined, client_id: "ide" },
      { azp: undefined, cid: "ide", scope: undefined, scp: ["mcp.invoke"] },
      {
        azp: undefined,
        appid: "ide",
        scope: undefined,
        scp: "a mcp.invoke",
        groups: undefined,
        roles: ["staff"],
      },
      { groups: undefined, realm_access: { roles: ["staff"] }, aud: ["account", "wiki-mcp"] },
      { groups: undefined, resource_access: { "wiki-mcp": { roles: ["staff"] } } },
    ];
    for (const claims of dialects) assertEquals(await rig.outcome(await staff(claims)), [200]);

    const { privateKey } = await generateKeyPair("ES256", { extractable: true });
    const key = { ...await exportJWK(privateKey), kid: "curve" };
    rig.realm.keys = [...rig.realm.keys, key];
    rig.realm.reload();
    assertEquals(await rig.outcome(await staff({}, { alg: "ES256" }, key)), [200]);
  });

  await t.step("keeps a session to its person, whatever their token", async () => {
    rig.answer = () => Response.json({}, { headers: { "mcp-session-id": "s1" } });
    const id = (await rig.open(await staff())).headers.get("mcp-session-id");
    const headers = { "mcp-session-id": id };
    assertEquals(await rig.outcome(await staff({ jti: "renewed" }), { headers }), [200]);
    assertEquals(rig.received.at(-1).headers["mcp-session-id"], "s1");

    const bob = await staff({ sub: "bob" });
    for (const method of ["POST", "GET", "DELETE"]) {
      assertEquals(await rig.outcome(bob, { method, headers }), [404, "session not found"]);
    }
    await rig.outcome(bob, { headers: { ...headers, "mcp-protocol-version": "2026-07-28" } });
    assertEquals(rig.received.at(-1).headers["mcp-session-id"], undefined);

    const issuer = `${rig.realm.issuer}/other`;
    rig.reload({ people: { issuer, jwks_uri: rig.realm.jwksUrl } });
    assertEquals(await rig.outcome(await staff({ iss: issuer }), { headers }), [
      404,
      "session not found",
    ]);
  });

  await t.step("reads groups from role_claim alone, when that is set", async () => {
    rig.reload({ people: { groups: ["staff"] }, role_claim: "org.teams" });
    assertEquals(await rig.outcome(await staff()), OUTSIDER);
    assertEquals(await rig.outcome(await staff({ org: { teams: "staff,sales" } })), [200]);
  });

  await t.step("limits the rate of each person, across tokens and reloads", async () => {
    rig.reload({ requests_per_minute: 2 });
    assertEquals(await rig.outcome(await staff({ jti: "1" })), [200]);
    assertEquals(await rig.outcome(await staff({ jti: "2", azp: "other" })), [200]);
    rig.reload({ requests_per_minute: 2 });
    assertEquals(await rig.outcome(await staff({ jti: "3" })), [429, "too many requests"]);
    assertEquals(await rig.outcome(await rig.token("bob")), [200]);
    rig.clock.advance(30);
    assertEquals(await rig.outcome(await staff()), [200]);
  });

  await t.step("ends the streams of people whom a reload shuts out", async () => {
    rig.reload({});
    const stream = eventStream();
    stream.write(": open\n\n");
    rig.answer = () => stream.response;
    const response = await rig.open(await staff(), { method: "GET" });
    const ended = () => rig.logs.find(({ message }) => message === "stream ended");
    rig.reload({ people: { groups: ["staff"] } });
    assertEquals(ended(), undefined);
    rig.reload({ people: { groups: [] } });
    await response.text();
    assertEquals([ended().subject, ended().reason], ["ann", "access revoked"]);
  });
});

Deno.test("tools by group", async (t) => {
  const groups = { "/editors": ["write"], admins: ["write", "erase"] };
  await using rig = await startPeopleRig({ tools: { allow: ["search", "time"], groups } });
  const tools = ["search", "time", "write", "erase"].map((name) => ({ name }));
  rig.answer = () => Response.json({ id: 1, result: { tools, cacheScope: "public" } });
  const [editor, reader] = [
    await rig.token("ann", { groups: ["editors"] }),
    await rig.token("bob"),
  ];
  const list = async (token) =>
    (await (await rig.open(token, { message: rpc("tools/list") })).json()).result;
  const names = async (token) => (await list(token)).tools.map(({ name }) => name);
  const REFUSED = [403, "tool not allowed"];

  await t.step("are listed for their members alone, and for no shared cache", async () => {
    assertEquals(await names(editor), ["search", "time", "write"]);
    assertEquals(await names(reader), ["search", "time"]);
    assertEquals((await list(editor)).cacheScope, "private");
  });

  await t.step("cannot be called by others, however the name is written", async () => {
    assertEquals(await rig.outcome(editor, { message: callOf("write") }), [200]);
    assertEquals(await rig.outcome(reader, { message: callOf("search") }), [200]);
    for (const name of ["write", "Write", " write\0", "ｗrite", "eraſe", ["write"], undefined]) {
      assertEquals(await rig.outcome(reader, { message: callOf(name) }), REFUSED);
    }
    assertEquals(await rig.outcome(reader, { message: ["search", "write"].map(callOf) }), REFUSED);
  });

  await t.step("stay closed when their name is misspelt", async () => {
    rig.reload({ tools: { allow: ["search"], groups: { editors: ["wirte"] } } });
    assertEquals([await names(editor), await names(reader)], [["search"], ["search"]]);
    assertEquals(await rig.outcome(reader, { message: callOf("write") }), REFUSED);
  });
});

Deno.test("upstream_auth takes the place of the caller's token", async () => {
  using folder = temporaryFolder();
  const save = (text) => Deno.writeTextFileSync(`${folder.path}/wiki.key`, text);
  const fields = { upstream_auth: { header: "X-Api-Key", value: { file: "wiki.key" } } };
  save("\ufefffirst\r\n");
  await using rig = await startPeopleRig(fields, { configPath: `${folder.path}/gateway.json` });
  const token = await rig.token("ann");
  async function sentKey() {
    await rig.outcome(token, { headers: { "x-api-key": "the caller's" } });
    assert(!JSON.stringify(rig.received).includes(token));
    return rig.received.at(-1).headers["x-api-key"];
  }
  assertEquals(await sentKey(), "first");

  save("sécond");
  assertThrows(() => rig.reload(fields), SettingError, "ws-1/wiki must be one line of ASCII");
  const unset = { upstream_auth: { header: "A", value: { env: "NO_SUCH_KEY" } } };
  assertThrows(() => rig.reload(unset), SettingError, "names a variable that is not set");
  save("second");
  rig.reload(fields);
  assertEquals(await sentKey(), "second");

  rig.answer = () => new Response(null, { status: 401 });
  assertEquals(await rig.outcome(token), [502, "tool server refused the gateway"]);
});

Deno.test("a route with keys takes upstream_auth, groups and a guard, and logs no subject", async () => {
  const fields = {
    upstream_auth: { header: "Authorization", value: { env: "GATEWAY_WIKI_SECRET" } },
    tools: { allow: [], groups: { editors: ["write"] } },
    guard: {},
  };
  await using rig = await startRig({ fields, env: { GATEWAY_WIKI_SECRET: "Bearer own" } });
  const message = rpc("tools/call", { name: "write", arguments: { to: "4111111111111111" } });
  assertEquals(await rig.outcome({ message }), [403, "tool not allowed"]);
  const token = await rig.realm.forge({ realm_access: { roles: ["editors"] } });
  assertEquals(await rig.outcome({ message, token }), [200]);
  const [{ headers, body }] = rig.received;
  assertEquals([headers.authorization, JSON.parse(body).params.arguments], ["Bearer own", {
    to: "[CARD]",
  }]);
  const finding = await rig.gateway.logged("guard finding");
  assertEquals([finding.key, finding.subject], ["chat-app", undefined]);
});
