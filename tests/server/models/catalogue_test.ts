import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { delta, paused, says } from "../../../demo/stand_ins/model.ts";
import { startChat } from "../../support/chat.ts";
import { startChatWithModels } from "../../support/models.ts";
import { until } from "../../support/process.ts";
import { conversationOf, endOf, partsOf, startOf } from "../../support/turns.ts";

const FAST = { id: "fast", provider: "default", name: "small-1", label: "Fast" };
const BEST = {
  id: "best",
  provider: "cloud",
  name: "big-1",
  groups: ["research"],
  context_tokens: 1000,
  parameters: { temperature: 0.1 },
  system_prompt: "Be exact.",
  images: true,
  price: { input: 1.25, output: 10 },
  fallback: "fast",
};
const idsOf = async (user) => (await user.get("/api/models")).map(({ id }) => id);
const down = () => new Response(null, { status: 500 });

Deno.test("models from a file", async (t) => {
  await using chat = await startChatWithModels([BEST, { ...FAST, fallback: "best" }]);
  const { local, cloud } = chat;
  const [researcher, other] = [await chat.member("research"), await chat.member("sales")];
  function heal() {
    local.reply = () => says("from local");
    cloud.reply = () => says("from cloud");
  }

  await t.step("are listed by group, and look absent to others", async () => {
    assertEquals([await idsOf(researcher), await idsOf(other)], [["best", "fast"], ["fast"]]);
    assertEquals((await researcher.get("/api/models"))[0], {
      id: "best",
      label: "best",
      contextTokens: 1000,
      images: true,
      tools: true,
      price: BEST.price,
    });
    assertEquals((await other.get("/api/me/status")).model, "fast");
    for (const model of ["best", "big-1", "absent"]) {
      const asked = [await other.say("Hi", undefined, { model })];
      asked.push(await conversationOf(other).turn({ text: "Hi", model }));
      for (const { status, body } of asked) {
        assertEquals([status, body], [404, { error: "model not found" }]);
      }
    }
    assertEquals([await other.get("/api/conversations"), cloud.requests], [[], []]);
  });

  await t.step("can change within a conversation, each with its own settings", async () => {
    heal();
    const conversation = conversationOf(researcher);
    assertEquals(startOf(await conversation.turn({ text: "One" })).model, "best");
    await researcher.say("Two", conversation.id, { model: "fast" });
    const answers = (await conversation.branch()).filter(({ role }) => role === "assistant");
    assertEquals(answers.map(({ model, parts }) => [model, parts[0].text]), [
      ["best", "from cloud"],
      ["fast", "from local"],
    ]);
    const sent = (
      { requests: [{ model, temperature, authorization, messages }] },
    ) => [model, temperature, authorization, messages[0].content.slice(0, 9), messages.length];
    assertEquals(sent(cloud), ["big-1", 0.1, "Bearer cloud-key", "Be exact.", 2]);
    assertEquals(sent(local), ["small-1", undefined, null, "You are a", 4]);
  });

  await t.step("fall back when they fail before any text, and say so", async () => {
    for (const failure of [down, () => says()]) {
      cloud.reply = failure;
      const conversation = conversationOf(researcher);
      assertEquals(partsOf(await conversation.turn({ text: "Hi" })), [
        { kind: "fallback", model: "fast" },
        { kind: "text", text: "from local" },
      ]);
      const { id, model } = (await conversation.branch())[1];
      const ending = await until(
        () => chat.server.logs().find((line) => line.turnId === id && line.message === "turn done"),
        "the turn's log line",
      );
      assertEquals([model, ending.model], ["fast", "fast"]);
    }
    assertStringIncludes((await chat.server.logged("falling back")).reason, "500");
  });

  await t.step("do not fall back after text, round a filter, or to another's model", async () => {
    const filtered = () => Response.json({ error: { code: "content_filter" } }, { status: 400 });
    const before = local.requests.length;
    for (const failure of [() => [delta("Hel")], filtered]) {
      cloud.reply = failure;
      assert((await researcher.say("Hi")).error);
    }
    assertEquals(local.requests.length, before);

    heal();
    local.reply = down;
    assert((await other.say("Hi")).error);
    assertEquals((await researcher.say("Hi", undefined, { model: "fast" })).text, "from cloud");
    // Each is the other's fallback, and the turn still ends.
    cloud.reply = down;
    assert((await researcher.say("Hi")).error);
  });

  await t.step("stay in force when a bad file is reloaded", async () => {
    chat.write([{ ...BEST, groups: undefined, fallback: "typo" }]);
    chat.server.signal("SIGHUP");
    const { reason } = await chat.server.logged("reload refused");
    assert(/models\.yaml, line \d+: models\[0\]\.fallback must/.test(reason), reason);
    assertEquals(await idsOf(other), ["fast"]);
  });

  await t.step("change at SIGHUP, while a running answer goes on", async () => {
    local.reply = paused(["Before"], [" and after"]);
    const running = await (await other.begin("Hi")).reach("Before");
    chat.write([{ ...BEST, fallback: undefined }]);
    chat.server.signal("SIGHUP");
    await chat.server.logged("reloaded");
    local.reply.release();
    assertEquals((await running.end()).text, "Before and after");
    assertEquals([await idsOf(researcher), await idsOf(other)], [["best"], []]);
    assertEquals((await other.say("Hi")).status, 403);
  });
});

Deno.test("a file without models offers what each provider lists, though one is down", async () => {
  await using chat = await startChatWithModels(undefined);
  assertEquals(await idsOf(chat.admin), ["stand-in", "cloud/stand-in"]);
  await chat.cloud.close();
  assert((await chat.admin.say("Hi")).done);
  const turn = await conversationOf(chat.admin).turn({ text: "Hi", model: "cloud/stand-in" });
  assertEquals(endOf(turn).notice, "The model could not answer. Try again.");
  assertStringIncludes((await chat.server.logged("turn failed")).reason, "connection refused");
});

Deno.test("without a file, every chat model is offered, unless one is named", async () => {
  await using chat = await startChat();
  chat.model.names = ["nomic-embed-text:latest", "gemma3:4b", "bge-m3:latest", "qwen3:8b"];
  await chat.restart();
  const user = await chat.signIn();
  assertEquals(await idsOf(user), ["gemma3:4b", "qwen3:8b"]);

  chat.model.names.unshift("new");
  await until(async () => (await idsOf(user)).includes("new"), "the new model");
  await user.say("Hi");
  await user.say("Hi", undefined, { model: "new" });
  assertEquals(chat.model.requests.map(({ model }) => model), ["gemma3:4b", "new"]);

  const named = await chat.replica({ INFERENCE_MODEL: "qwen3:8b" });
  assertEquals(await idsOf(user.at(named.url)), ["qwen3:8b"]);
});
