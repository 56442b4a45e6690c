import { assert, assertEquals } from "@std/assert";
import { dirname } from "node:path";
import fc from "fast-check";
import { says } from "../../demo/stand_ins/model.ts";
import { sql } from "../../server/store/database/sql.ts";
import { addLocalUser } from "../support/chat.ts";
import { markedWords, marksOnDisk } from "../support/disk.ts";
import { createFakeClock } from "../support/fake_clock.ts";
import { attached } from "../support/files.ts";
import { createWorld } from "../support/in_process.ts";
import { until } from "../support/process.ts";
import { checkProperty } from "../support/properties.ts";
import { conversationOf } from "../support/turns.ts";

const DAY_MS = 86_400_000;
const USERS = 3;

/** Mostly short, some longer than a page of the file. */
const words = fc.oneof(
  { weight: 6, arbitrary: fc.integer({ min: 1, max: 12 }) },
  { weight: 3, arbitrary: fc.integer({ min: 12, max: 150 }) },
  { weight: 1, arbitrary: fc.integer({ min: 150, max: 500 }) },
);
const turn = fc.record({ user: fc.nat(USERS - 1), chat: fc.nat(15), asks: words, gets: words });
const day = fc.record({
  turns: fc.array(turn, { minLength: 80, maxLength: 80 }),
  leaving: fc.nat(USERS - 1),
});

async function liveThrough(days) {
  await using world = await createWorld({ CHAT_RETENTION_DAYS: "1" });
  await addLocalUser(world.database, "admin", true);
  const clock = createFakeClock();
  const server = await world.start({ clock });
  const admin = await server.signIn("admin");
  const conversations = [];
  const accounts = [];
  let marks = 0;

  async function newUser() {
    const client = await server.signIn();
    accounts.push({ client, id: (await client.get("/api/me")).id, chats: [] });
    return accounts.at(-1);
  }

  async function say(user, { chat, asks, gets }) {
    if (!user.chats[chat] || user.chats[chat].erased) {
      conversations.push(user.chats[chat] = { id: crypto.randomUUID(), mark: ++marks, user });
    }
    const conversation = Object.assign(user.chats[chat], { lastUsed: clock.now() });
    world.model.reply = () => says(markedWords(conversation.mark, gets));
    if (asks % 5 === 0) {
      const [name, text] = [1, 10 * gets].map((count) => markedWords(conversation.mark, count));
      const files = [(await attached(user.client, name, text)).id];
      const turn = await conversationOf(user.client, conversation.id).turn({ text: "Read", files });
      return assertEquals(turn.status, 200);
    }
    assert((await user.client.say(markedWords(conversation.mark, asks), conversation.id)).done);
  }

  async function assertOnlyLiveWordsOnDisk() {
    const live = conversations.filter(({ erased }) => !erased);
    assertEquals(
      await marksOnDisk(dirname(world.database.path)),
      new Set(live.map(({ mark }) => mark)),
    );
  }

  async function eraseWhileAnotherChats(user, other, turn) {
    const [{ status }] = await Promise.all([
      admin.call("DELETE", `/api/admin/users/${user.id}`),
      say(other, turn),
    ]);
    assertEquals(status, 200);
    for (const theirs of [user, ...user.chats.filter(Boolean)]) theirs.erased = true;
  }

  async function beginNextDay() {
    const stale = conversations.filter(({ erased, lastUsed }) =>
      !erased && lastUsed < clock.now() - DAY_MS / 2
    );
    server.logs.length = 0;
    clock.advance(DAY_MS);
    if (stale.length === 0) return;
    await until(() => server.logs.some(({ message }) => message === "erased old conversations"));
    for (const conversation of stale) conversation.erased = true;
  }

  const users = [];
  for (const { turns, leaving } of days) {
    while (users.length < USERS) users.push(await newUser());
    for (const turn of turns) {
      await say(users[turn.user], turn);
      // The search index is filled once a second.
      clock.advance(1_000);
    }
    const [user] = users.splice(leaving, 1);
    await eraseWhileAnotherChats(user, users[0], turns[0]);
    await assertOnlyLiveWordsOnDisk();
    await beginNextDay();
    await assertOnlyLiveWordsOnDisk();
  }

  // Without a query first, FTS5 would check the index against what this connection saw at the start.
  await world.database.read(sql`SELECT 1 FROM search LIMIT 1`);
  assertEquals(await world.database.read(sql`PRAGMA integrity_check`), [{ integrity_check: "ok" }]);
  // Days in which retention was due for nobody who stayed do not count, and others are drawn.
  fc.pre(conversations.some(({ erased, user }) => erased && !user.erased));
}

Deno.test("no erased word is left in any file, after each of many erasures and retention", () =>
  checkProperty(fc.asyncProperty(fc.array(day, { minLength: 5, maxLength: 5 }), liveThrough), {
    numRuns: 3,
    // Without extremes in its first runs, which would make every text short.
    unbiased: true,
    endOnFailure: true,
  }));
