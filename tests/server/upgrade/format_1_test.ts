// format_1.db was written by the release of format 1; write_format_1.ts says how.
import { assert, assertEquals } from "@std/assert";
import { says, startModel } from "../../../demo/stand_ins/model.ts";
import { openEngine } from "../../support/engine.ts";
import { startHrana } from "../../support/hrana.ts";
import { launch, startProgram, temporaryFolder, until } from "../../support/process.ts";
import { STORAGES } from "../../support/replicas.ts";
import { conversationOf } from "../../support/turns.ts";
import { assertRepliesAsBefore, FORMAT_1, ids, signInAll } from "./as_before.ts";

/** A copy of the old database, with the settings of a server on it. */
async function createSite(kind) {
  const stack = new AsyncDisposableStack();
  const { path } = stack.use(temporaryFolder());
  Deno.copyFileSync(FORMAT_1, `${path}/chat.db`);
  const fileUrl = `file:${path}/chat.db`;
  const model = stack.use(startModel(() => says("ok")));
  const url = kind === "over HTTP" ? stack.use(await startHrana(fileUrl)).url : fileUrl;
  const options = {
    env: { DATABASE_URL: url, INFERENCE_BASE_URL: model.url, PORT: "0" },
    cwd: path,
  };

  return {
    path,
    fileUrl,
    model,
    options,
    start: async () => signInAll(stack.use(await startProgram("server/main.ts", options)).url),
    [Symbol.asyncDispose]: () => stack.disposeAsync(),
  };
}

for (const kind of STORAGES) {
  Deno.test(`a database of format 1, ${kind}`, async (t) => {
    await using site = await createSite(kind);
    const clients = await site.start();
    const open = (name) => conversationOf(clients.ann, ids[name]);
    const states = async (name) => (await open(name).branch()).map(({ status }) => status);
    const lastSent = () => site.model.requests.at(-1).messages.slice(1).map((m) => m.content);

    await t.step("gives every route's reply as before", () => assertRepliesAsBefore(clients));

    await t.step("is found by a title that was changed before the upgrade", async () => {
      const hits = await clients.ann.get("/api/search?q=card");
      assertEquals(hits.map(({ conversationId }) => conversationId), [ids.masked]);
    });

    await t.step("has its replaced answers as branches", async () => {
      const retried = open("retried");
      const [, answer] = await retried.branch();
      assertEquals([answer.versions.length, answer.versions.at(-1)], [4, answer.id]);
      await retried.choose(answer.versions[0]);
      assertEquals(await retried.texts(), ["Name a colour", "Red"]);
      await retried.choose(answer.id);
      assertEquals(await retried.texts(), ["Name a colour", "Blue 🙂", "And in 東京?", "Indigo"]);
    });

    await t.step(
      "has its tool calls in their answers, also where a turn gave no text",
      async () => {
        const answers = (await open("tools").branch()).filter(({ role }) => role === "assistant");
        assertEquals(
          answers.map(({ status, parts }) => [status, ...parts.map(({ kind }) => kind)]),
          [
            ["whole", "tool_call", "tool_result", "text"],
            ["failed", "tool_call", "tool_result"],
            ["whole", "tool_refused", "text"],
          ],
        );
      },
    );

    await t.step("withholds what was blocked, and tells notices from a model's words", async () => {
      assertEquals(
        await states("blocked"),
        ["whole", "whole", "blocked", "blocked", "whole", "blocked", "whole", "whole"],
      );
      await open("blocked").turn({ text: "Next" });
      const [hello, hi, tell, cleanPart, ...rest] = lastSent();
      assertEquals([hello, hi, tell], ["Hello", "Hi", "Tell me"]);
      assert(cleanPart.startsWith("Nothing to see") && !cleanPart.includes("policy"));
      assertEquals(rest, [
        "Quote the notice",
        "The answer was blocked by the content policy.",
        "Next",
      ]);

      const [, , blocked] = await open("blocked").branch();
      const asked = site.model.requests.length;
      await open("blocked").turn({ parentId: blocked.id });
      assertEquals(site.model.requests.length, asked);
    });

    await t.step("gives the model the masked copy", async () => {
      await open("masked").turn({ text: "Next" });
      assertEquals(lastSent(), [`Mine is ${"X".repeat(19)}`, "Noted", "Next"]);
    });

    await t.step("answers a question that an outage held back", async () => {
      assertEquals(await states("held"), ["unscanned", "blocked"]);
      const [question] = await open("held").branch();
      assertEquals((await open("held").turn({ parentId: question.id })).text, "ok");
    });

    await t.step("keeps the text of a turn that a crash left open, and counts it", async () => {
      const [, answer] = await clients.bob.messages(ids.crashed);
      assert(answer.interrupted && answer.content.startsWith("Nothing to see"));
      assert((await clients.bob.get("/api/me/status")).tokensToday > answer.content.length / 4);
      assert((await clients.bob.say("Again", ids.crashed)).done);
    });
  });
}

Deno.test("a migration that is killed leaves format 1, and the next start finishes it", async () => {
  await using site = await createSite("on one file");
  const inspect = (query) => {
    const engine = openEngine(site.fileUrl);
    const [[value]] = engine.prepare(query).raw(true).all();
    engine.close();
    return value;
  };
  // Enough of Bob's messages for the migration to spill into the write-ahead log long before its end.
  const engine = openEngine(site.fileUrl);
  engine.exec(`
    WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 600)
    INSERT INTO conversations (id, user, title, model, created_at, updated_at)
    SELECT printf('%08x-0000-4000-8000-000000000000', i), seq, 'Bulk', 'stand-in', '2026', '2026'
    FROM n, users WHERE username = 'bob';
    WITH RECURSIVE n (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 100)
    INSERT INTO messages (id, conversation, role, content, created_at)
    SELECT hex(randomblob(16)), seq, iif(i = 0, 'system', iif(i % 2, 'user', 'assistant')),
      printf('%.400c', 'x'), '2026'
    FROM conversations, n WHERE title = 'Bulk' ORDER BY seq, i;
    PRAGMA wal_checkpoint(TRUNCATE)`);
  engine.close();

  const doomed = launch("server/main.ts", site.options);
  const logSize = () => Deno.stat(`${site.path}/chat.db-wal`).then(({ size }) => size, () => 0);
  await until(async () => await logSize() > 2_000_000, "the migration to be under way");
  await doomed.stop("SIGKILL");
  assertEquals(inspect("SELECT max(version) FROM migrations"), 1);
  assertEquals(inspect("PRAGMA integrity_check"), "ok");

  const clients = await site.start();
  await assertRepliesAsBefore(clients);
  assertEquals((await clients.bob.messages("00000258-0000-4000-8000-000000000000")).length, 100);
});
