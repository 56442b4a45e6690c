// Promises about every route. They go through the table of routes, so a new one is covered too.
import { assert, assertEquals, assertMatch } from "@std/assert";
import { ROUTES } from "../../../server/http/app.ts";
import { sql } from "../../../server/store/database/sql.ts";
import { attached } from "../../support/files.ts";
import { assertNoValue, KEY, parrot, PASSWORD } from "../../support/guard.ts";
import { createWorld } from "../../support/in_process.ts";
import { conversationOf } from "../../support/turns.ts";

const routes = (pattern) =>
  Object.keys(ROUTES).filter((name) => pattern.test(name)).map((name) => name.split(" "));

Deno.test("every route", async (t) => {
  await using world = await createWorld();
  world.model.reply = parrot;
  const server = await world.start();
  const [owner, stranger] = [await server.signIn(), await server.signIn()];
  const admin = await server.signIn("admin");
  const ownerId = (await owner.get("/api/me")).id;

  // All this is from before the guard was on, and the title is cut inside the key.
  const early = (await world.start({ GUARD: "off" })).as(owner);
  const chat = conversationOf(early);
  const file = await attached(early, "notes.txt", `marmalade ${KEY}`);
  const text = `marmalade ${"and ".repeat(14)}${KEY}\nDB_PASSWORD=${PASSWORD}`;
  const turn = await chat.turn({ text, files: [file.id] });
  const link = (await early.call("POST", `${chat.path}/share`)).body;

  function pathOf(pattern, conversationId = chat.id) {
    const id = pattern.includes("/conversations/") ? conversationId : ownerId;
    return pattern.replace(":id", id).replace(":fileId", file.id).replace(":turnId", turn.id);
  }
  const readRecord = () => world.database.read(sql`SELECT * FROM record ORDER BY seq`);

  await t.step("of a conversation answers a stranger as if that did not exist", async () => {
    const bodies = {
      "PATCH ": { title: "Mine" },
      "PATCH /tools": { off: [] },
      "POST /branch": { messageId: (await chat.branch())[0].id },
      "POST /approvals": { callId: crypto.randomUUID(), allow: true },
      "POST /turns": { id: crypto.randomUUID(), parentId: (await chat.branch())[0].id },
    };
    for (const [method, pattern] of routes(/ \/api\/conversations\/:id/)) {
      const json = bodies[`${method} ${pattern.split(":id")[1]}`];
      const absent = await stranger.call(method, pathOf(pattern, crypto.randomUUID()), json);
      for (const client of [stranger, admin]) {
        const { status, body } = await client.call(method, pathOf(pattern), json);
        assertEquals([method, pattern, status, body], [method, pattern, 404, absent.body]);
      }
    }
  });

  await t.step("that shows an administrator someone's words records that", async () => {
    const showing = [];
    for (const [, pattern] of routes(/^GET \/api\/admin\//)) {
      const before = (await readRecord()).length;
      if (!JSON.stringify(await admin.get(pathOf(pattern))).includes("marmalade")) continue;
      showing.push([pattern, (await readRecord()).length > before]);
    }
    assert(showing.length >= 5);
    assertEquals(showing.filter(([, isRecorded]) => !isRecorded), []);
  });

  await t.step("for administrators masks by today's rules, and shows no link's token", async () => {
    for (const [, pattern] of routes(/^GET \/api\/admin\//)) {
      const view = await admin.get(pathOf(pattern));
      assertNoValue([pattern, view]);
      assert(!JSON.stringify(view).includes(link.token), pattern);
    }
  });

  await t.step("gives an administrator no way to confirm a guess at a value", async () => {
    assert((await owner.get(`/api/search?q=${PASSWORD}`)).length > 0);
    assertEquals(await admin.get(`/api/search?q=${PASSWORD}`), []);
    const list = (guess) => admin.get(`/api/admin/conversations?q=${guess}`);
    assertEquals(await list(PASSWORD), await list("wrong"));
  });

  await t.step("of a shared copy takes a random token, and masks by today's rules", async () => {
    assertMatch(link.token, /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/);
    const copy = await stranger.get(`/api/shared/${link.token}`);
    assertMatch(copy.title, /^marmalade .*\[SECRET_\d\]/);
    assertNoValue(copy);
  });

  await t.step("that writes refuses a page of another origin", async () => {
    const headers = { origin: "https://elsewhere.example" };
    for (const [method, pattern] of routes(/^(?!GET)/)) {
      const { status, body } = await admin.call(method, pathOf(pattern), undefined, { headers });
      assertEquals([pattern, status], [pattern, 403]);
      assertMatch(body.error, /only from pages of/);
    }
  });

  await t.step("for administrators leaves the record's entries as they were", async () => {
    const before = await readRecord();
    for (const [method, pattern] of routes(/^(?!GET)\w+ \/api\/admin\//)) {
      await admin.call(method, pathOf(pattern));
    }
    const after = await readRecord();
    assert(after.some(({ action }) => action === "account.erased"));
    assertEquals(after.slice(0, before.length), before);
  });
});
