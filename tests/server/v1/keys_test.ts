import { assert, assertEquals, assertMatch } from "@std/assert";
import { createHash } from "node:crypto";
import { paused, says } from "../../../demo/stand_ins/model.ts";
import { closeAbandonedCalls } from "../../../server/store/calls.ts";
import { openDatabase } from "../../../server/store/database/database.ts";
import { sql } from "../../../server/store/database/sql.ts";
import { failureOf, refusalOf, withKey } from "../../support/keys.ts";
import { startChatWithModels } from "../../support/models.ts";
import { until } from "../../support/process.ts";
import { beginRequest } from "../../support/sockets.ts";

const MODELS = [
  { id: "free", provider: "default" },
  { id: "paid", provider: "default", groups: ["research"], price: { input: 1e6, output: 0 } },
];
const REFUSED = [401, "invalid_api_key"];

Deno.test("personal keys", async (t) => {
  await using chat = await startChatWithModels(MODELS, {
    CHAT_MAX_STREAMS_PER_USER: "2",
    CHAT_MAX_TURNS_PER_MINUTE: "6",
  });
  const { admin, local, database } = chat;
  async function newOwner(origin = chat.url) {
    local.reply = () => says("Yes");
    const user = await chat.signIn();
    const path = `/api/admin/users/${user.me.id}`;
    const edit = (changes) => admin.call("PATCH", path, changes);
    return { user, path, edit, key: await withKey(user, origin) };
  }

  await t.step("are shown once, listed, revoked and recorded", async () => {
    const { user, key } = await newOwner();
    await key.ask();
    const [{ id, name, ending, status, usedAt }] = await user.get("/api/me/keys");
    assertEquals([id, name, ending, status], [key.id, "Test", key.key.slice(-4), "active"]);
    assert(usedAt);
    assertEquals((await admin.call("DELETE", `/api/me/keys/${id}`)).status, 404);
    assertEquals((await user.call("DELETE", `/api/me/keys/${id}`)).status, 200);
    assertEquals(await refusalOf(key.ask()), REFUSED);
    const { rows } = await admin.get(`/api/admin/audit?person=${user.me.id}`);
    assertEquals(rows.filter(({ targetId }) => targetId === id).map(({ action }) => action), [
      "key.revoked",
      "key.created",
    ]);
  });

  await t.step("that are refused are on record, within an allowance of their own", async () => {
    const { user, key, edit } = await newOwner();
    const failures = async () => (await admin.get("/api/admin/audit?action=login.failed")).rows;
    await edit({ disabled: true });
    await refusalOf(key.modelIds());
    const [{ personId, address, details }] = await failures();
    assertEquals([personId, address, details], [user.me.id, "127.0.0.1", {
      method: "key",
      reason: "disabled",
    }]);

    const headers = { authorization: "Bearer sk-made-up" };
    for (let n = 0; n < 25; n++) {
      await chat.client().call("GET", "/v1/models", undefined, { headers });
    }
    await chat.client().logIn("admin", "wrong");
    const entries = await failures();
    assertEquals(entries.map(({ details }) => details.method), [
      "password",
      ...Array(20).fill("key"),
    ]);
    assert(!JSON.stringify([entries, chat.server.stdout]).includes("made-up"));
  });

  await t.step("are 256 random bits, are stored as a SHA-256, and outlast a password", async () => {
    const { key, edit } = await newOwner();
    assertMatch(key.key, /^sk-gatehouse-[\w-]{43}$/);
    const [stored] = await database.read(sql`SELECT * FROM keys WHERE id = ${key.id}`);
    assertEquals(stored.token_hash, createHash("sha256").update(key.key).digest("hex"));
    assert(!JSON.stringify(stored).includes(key.key.slice(-10)));
    await edit({ password: "another password" });
    assertEquals(await key.modelIds(), ["free"]);
  });

  await t.step("are checked before any body is read", async () => {
    const headers = { authorization: "Bearer sk-made-up" };
    using request = await beginRequest(chat.url, "POST /v1/chat/completions", headers, 100);
    assertEquals(await request.status(), 401);
  });

  await t.step("open /v1 only, which no login opens", async () => {
    const { user, key } = await newOwner();
    const headers = { authorization: `Bearer ${key.key}`, cookie: `chat_session=${key.key}` };
    assertEquals((await chat.client().call("GET", "/api/me", undefined, { headers })).status, 401);
    assertEquals((await user.call("GET", "/v1/models")).status, 401);
    const asKey = { authorization: `Bearer ${user.cookies.get("chat_session")}` };
    assertEquals((await user.call("GET", "/v1/models", undefined, { headers: asKey })).status, 401);
  });

  await t.step("need a name and a sane life, and number 50 at most", async () => {
    const { user } = await newOwner();
    const make = async (fields) =>
      (await user.call("POST", "/api/me/keys", { name: "A", ...fields })).status;
    for (
      const bad of [{ name: " " }, { name: "a\nb" }, { expiresInDays: 0 }, { expiresInDays: 366 }, {
        expires: 1,
      }]
    ) {
      assertEquals([bad, await make(bad)], [bad, 400]);
    }
    const statuses = await Promise.all(Array.from({ length: 51 }, () => make()));
    assertEquals(statuses.filter((status) => status === 201).length, 49);
  });

  await t.step("follow their owner's groups, budget, quota, disabling and erasure", async () => {
    const { key, edit, path } = await newOwner();
    await edit({ groups: ["research"], monthlyBudget: 5 });
    await key.ask({ model: "paid" });
    const { code, headers } = await failureOf(key.ask({ model: "paid" }));
    assertEquals([code, headers.get("x-should-retry")], ["insufficient_quota", "false"]);
    await key.ask({ model: "free" });
    await edit({ groups: [], dailyTokens: 20 });
    assertEquals(await key.modelIds(), ["free"]);
    assertEquals(await refusalOf(key.ask()), [429, "insufficient_quota"]);
    await edit({ disabled: true });
    assertMatch((await failureOf(key.modelIds())).message, /disabled/);
    await edit({ disabled: false });
    assertEquals(await key.modelIds(), ["free"]);
    await admin.call("DELETE", path);
    assertEquals(await refusalOf(key.modelIds()), REFUSED);
    assertEquals(await database.read(sql`SELECT 1 FROM keys WHERE id = ${key.id}`), []);
  });

  await t.step("share the page's limits, on any replica, and end their streams there", async () => {
    const { user, key, path } = await newOwner((await chat.replica()).url);
    local.reply = paused(["Wait"]);
    const [turn, call] = [await user.begin("Hi"), await key.begin()];
    assertEquals(await refusalOf(key.ask()), [429, "rate_limit_exceeded"]);
    assertEquals((await user.begin("Hi")).status, 429);
    assertEquals((await user.call("DELETE", `${path}/keys/${key.id}`)).status, 403);
    await admin.call("DELETE", `${path}/keys/${key.id}`);
    assertEquals((await failureOf(call.rest())).code, "invalid_api_key");
    local.reply.release();
    await turn.end();

    const next = await withKey(user, chat.url);
    for (let turns = 2; turns < 6; turns++) await next.ask();
    assertMatch((await failureOf(next.ask())).message, /at most 6 messages/);
  });

  await t.step("that stop working end an unstreamed call too", async () => {
    const { key, edit } = await newOwner();
    local.reply = paused(["Wait"]);
    const asked = local.requests.length;
    const refusal = refusalOf(key.ask());
    await until(() => local.requests.length > asked, "the request");
    await edit({ disabled: true });
    assertEquals(await refusal, REFUSED);
  });

  await t.step("are in no backup", async () => {
    const file = `${chat.folder}/backup.db`;
    await chat.command(["backup", file]);
    const copy = await openDatabase({ url: `file:${file}` });
    const counts =
      sql`SELECT (SELECT count(*) FROM keys) AS keys, count(*) > 0 AS users FROM users`;
    assertEquals({ ...(await copy.read(counts).finally(copy.close))[0] }, { keys: 0, users: 1 });
  });

  await t.step("a killed process's call is counted all the same, once", async () => {
    const { user, key } = await newOwner();
    local.reply = paused(["12345678"]);
    const call = await key.begin();
    const saved = sql`SELECT 1 FROM calls WHERE charge ->> 'completionTokens' = 2`;
    await until(async () => (await database.read(saved)).length > 0, "the renewal");
    await chat.restart();
    await failureOf(call.rest());
    await database.write(sql`UPDATE calls SET renewed_at = renewed_at - 61000`);
    await Promise.all([closeAbandonedCalls(database), closeAbandonedCalls(database)]);
    const [{ turns, completionTokens }] = (await user.get("/api/me/usage")).models;
    assertEquals([turns, completionTokens], [1, 2]);
  });
});
