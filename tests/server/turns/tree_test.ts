import { assert, assertEquals } from "@std/assert";
import { delta, DONE, paused, says } from "../../../demo/stand_ins/model.ts";
import { createWorld } from "../../support/in_process.ts";
import { conversationOf, endOf, partsOf, startOf } from "../../support/turns.ts";

const broken = () => new Response(null, { status: 500 });

Deno.test("the tree of messages", async (t) => {
  await using world = await createWorld({ CHAT_MAX_TURNS_PER_MINUTE: "1000" });
  const { model } = world;
  const server = await world.start();
  const user = await server.signIn();
  const lastSent = () => model.requests.at(-1).messages.slice(1).map(({ content }) => content);

  /** A conversation in which each of `questions` was answered by "re" and itself. */
  async function converse(...questions) {
    model.reply = ({ messages }) => says(`re ${messages.at(-1).content}`);
    const chat = conversationOf(user);
    for (const text of questions) await chat.turn({ text });
    return Object.assign(chat, { first: await chat.branch() });
  }

  await t.step("takes an edit of any question as a new branch, and loses none", async () => {
    const chat = await converse("a", "b", "c");
    const [a, , b, , , reC] = chat.first;
    await chat.turn({ text: "B", parentId: b.parentId });
    assertEquals([lastSent(), await chat.texts()], [["a", "re a", "B"], [
      "a",
      "re a",
      "B",
      "re B",
    ]]);
    await chat.turn({ text: "A", parentId: null });
    assertEquals([lastSent(), await chat.texts()], [["A"], ["A", "re A"]]);
    assertEquals((await chat.branch())[0].versions.length, 2);

    await chat.choose(a.id);
    assertEquals(await chat.texts(), ["a", "re a", "B", "re B"]);
    const { body } = await chat.choose(b.id);
    assertEquals([body.messages.at(-1).id, body.conversation.lastMessage.content], [
      reC.id,
      "re c",
    ]);
    assert((await user.say("d", chat.id)).done);
    assertEquals(lastSent(), ["a", "re a", "b", "re b", "c", "re c", "d"]);
  });

  await t.step("shows administrators every branch, and which is active", async () => {
    const chat = await converse("a");
    await chat.turn({ text: "A", parentId: null });
    const admin = await server.signIn("admin");
    const tree = await admin.get(`/api/admin/conversations/${chat.id}/tree`);
    assertEquals(
      tree.messages.map(({ parts, active }) => [parts[0].text, active]),
      [["a", false], ["re a", false], ["A", true], ["re A", true]],
    );
    assertEquals((await user.call("GET", `/api/admin/conversations/${chat.id}/tree`)).status, 403);
  });

  await t.step(
    "retries the question that is named, though the conversation has gone on",
    async () => {
      const chat = await converse("a", "b");
      const reply = model.reply = paused(["again"]);
      const retry = await (await chat.begin({ parentId: chat.first[0].id })).reach("again");
      assertEquals(lastSent(), ["a"]);
      const shown = await chat.branch();
      assertEquals(shown.map(({ id, status }) => [id, status]), [
        [chat.first[0].id, "whole"],
        [retry.id, "writing"],
      ]);
      assertEquals(await chat.texts(), ["a", "re a", "b", "re b"]);
      reply.release();
      await retry.end();
      assertEquals(await chat.texts(), ["a", "again"]);
    },
  );

  await t.step("keeps a whole answer reachable behind a retry that was stopped", async () => {
    const chat = await converse("a");
    const [question, answer] = chat.first;
    model.reply = paused(["stub"]);
    const retry = await (await chat.begin({ parentId: question.id })).reach("stub");
    assertEquals((await chat.choose(retry.id)).status, 409);
    await chat.stop(retry.id);
    assertEquals(endOf(await retry.end()).status, "stopped");
    assertEquals((await chat.branch())[1].versions, [answer.id, retry.id]);
    await chat.choose(answer.id);
    assertEquals(await chat.texts(), ["a", "re a"]);
  });

  await t.step("stays on the old answer when a retry gives nothing", async () => {
    const chat = await converse("a", "b");
    model.reply = broken;
    const retry = await chat.turn({ parentId: chat.first[0].id });
    assertEquals(await chat.texts(), ["a", "re a", "b", "re b"]);
    await chat.choose(retry.id);
    assertEquals((await chat.branch()).map(({ status }) => status), ["whole", "failed"]);
    assertEquals((await user.get(chat.path)).lastMessage, { role: "user", content: "a" });

    await chat.turn({ text: "A", parentId: null });
    await chat.choose(chat.first[0].id);
    assertEquals(await chat.texts(), ["a", "re a", "b", "re b"]);
  });

  await t.step("numbers the versions on each page of an administrator's view", async () => {
    const chat = await converse("a", "b");
    for (let retry = 0; retry < 2; retry++) await chat.turn({ parentId: chat.first[0].id });
    await chat.turn({ text: "A", parentId: null });
    const admin = await server.signIn("admin");
    const versions = async (query) =>
      (await admin.get(`${chat.path.replace("/api", "/api/admin")}/tree?${query}`)).messages
        .map(({ version }) => `${version.number}/${version.count}`).join(" ");
    assertEquals(await versions(""), "1/2 1/3 1/1 1/1 2/3 3/3 2/2 1/1");
    assertEquals(await versions(`after=${chat.first[3].id}`), "2/3 3/3 2/2 1/1");
  });

  await t.step("searches the active branch, or every version", async () => {
    const chat = await converse("quince");
    await chat.turn({ text: "medlar", parentId: null });
    await user.call("PATCH", chat.path, { title: "Fruit" });
    const hits = async (query) => (await user.get(`/api/search?${query}`)).length;
    assertEquals([await hits("q=quince"), await hits("q=quince&versions=all")], [0, 2]);
    assertEquals([await hits("q=fruit"), await hits("q=fruit&versions=all")], [1, 1]);
  });

  await t.step(
    "gives the same turn for the same id: at once, while it runs and after",
    async () => {
      const chat = conversationOf(user);
      const reply = model.reply = paused(["one "], ["two"]);
      const asked = model.requests.length;
      const order = { id: crypto.randomUUID(), text: "count" };
      const streams = await Promise.all([1, 2, 3].map(() => chat.begin(order)));
      await streams[0].reach("one");
      streams.push(await chat.begin(order));
      reply.release();
      await streams[0].end();
      streams.push(await chat.begin(order), await chat.begin({ ...order, model: "withdrawn" }));
      for (const stream of streams) {
        await stream.end();
        assertEquals([stream.text, startOf(stream), endOf(stream)], [
          "one two",
          startOf(streams[0]),
          endOf(streams[0]),
        ]);
      }
      assertEquals([model.requests.length - asked, await chat.texts()], [1, ["count", "one two"]]);
    },
  );

  await t.step("resumes after any event, live or from the database", async () => {
    const chat = conversationOf(user);
    const rest = paused(["Hello 🙂"], [" again"]);
    model.reply = async function* () {
      yield delta({ reasoning: "Hm." });
      yield* rest();
    };
    const turn = await (await chat.begin({ text: "Hi" })).reach("🙂");
    await turn.hangUp();
    const resumeAfter = ({ id }) => chat.follow(turn.id, { "last-event-id": id });
    const live = await Promise.all(turn.frames.map(resumeAfter));
    rest.release();
    await live[0].end();
    const stored = await Promise.all(turn.frames.map(resumeAfter));

    const whole = [{ kind: "reasoning", text: "Hm." }, { kind: "text", text: "Hello 🙂 again" }];
    for (const streams of [live, stored]) {
      for (const [index, stream] of streams.entries()) {
        const frames = [...turn.frames.slice(0, index + 1), ...(await stream.end()).frames];
        assertEquals([partsOf({ frames }), endOf(stream).status], [whole, "whole"]);
      }
    }
    assertEquals((await chat.branch())[1].parts, whole);
  });

  await t.step("stops only the turn that is named, and says so before any text", async () => {
    const chat = await converse("a");
    model.reply = paused([]);
    const turn = await chat.begin({ text: "b" });
    assertEquals((await chat.stop(chat.first[1].id)).status, 200);
    assertEquals((await chat.branch()).at(-1).status, "writing");
    await chat.stop(turn.id);
    const { status, notice } = (await chat.branch()).at(-1);
    assertEquals([status, notice], ["stopped", "The answer was stopped."]);
    assertEquals(await chat.texts(), ["a", "re a", "b"]);
  });

  await t.step("takes 200,000 characters, however they are written, and no more", async () => {
    const chat = conversationOf(user);
    model.reply = () => [delta("ok"), DONE];
    const text = "🙂".repeat(200_000);
    const body = `{"id":"${crypto.randomUUID()}","text":"${"\\ud83d\\ude42".repeat(200_000)}"}`;
    const send = (client) => client.call("POST", `${chat.path}/turns`, undefined, { body });
    assert((await send(user)).body.includes("event: question_over_window"));
    assertEquals(await chat.texts(), [text, "ok"]);
    assertEquals((await user.get(chat.path)).title, "🙂".repeat(80));
    assertEquals((await chat.turn({ text: `${text}x` })).body, {
      error: "invalid body: text must have 1 to 200000 characters",
    });
    assertEquals((await send(server.as({}))).status, 401);
  });

  await t.step("refuses a turn that has no place, and stores nothing of it", async () => {
    const chat = await converse("a");
    const other = await converse("b");
    const stranger = conversationOf(await server.signIn(), chat.id);
    const statuses = await Promise.all([
      chat.turn({ text: "x", parentId: other.first[1].id }),
      chat.turn({ parentId: chat.first[1].id }),
      chat.turn({}),
      chat.turn({ text: "x", parentID: null }),
      chat.turn({ id: chat.first[0].id, text: "x" }),
      chat.follow(chat.first[1].id, { "last-event-id": "soon" }),
      chat.follow(chat.first[0].id),
      chat.choose(other.first[0].id),
      conversationOf(user).turn({ parentId: null }),
      stranger.turn({ id: chat.first[1].id }),
      stranger.follow(chat.first[1].id),
      stranger.choose(chat.first[0].id),
    ]);
    assertEquals(
      statuses.map(({ status }) => status),
      [404, 400, 400, 400, 409, 400, 404, 404, 404, 404, 404, 404],
    );
    assertEquals(await chat.branch(), chat.first);
  });
});

Deno.test("turns that arrive together", async (t) => {
  await using world = await createWorld();
  world.model.reply = paused(["x"]);
  const statuses = async (turns) => (await Promise.all(turns)).map(({ status }) => status).sort();

  for (const limit of ["CHAT_MAX_STREAMS_PER_USER", "CHAT_MAX_TURNS_PER_MINUTE"]) {
    await t.step(`keep to ${limit} exactly, and a refused one uses up no place`, async () => {
      const user = await (await world.start({ [limit]: "2" })).signIn();
      const orders = [{ parentId: null }, ...Array(4).fill({ text: "a" })];
      const turns = orders.map((order) => conversationOf(user).begin(order));
      assertEquals(await statuses(turns), [200, 200, 404, 429, 429]);
    });
  }

  await t.step("cannot share a conversation", async () => {
    const server = await world.start();
    const users = [await server.signIn(), await server.signIn()];
    const id = crypto.randomUUID();
    const turns = [0, 0, 1, 1].map((user) => conversationOf(users[user], id).begin({ text: "a" }));
    assertEquals(await statuses(turns), [200, 404, 404, 409]);
  });
});
