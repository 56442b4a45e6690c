import { assert, assertEquals, assertMatch } from "@std/assert";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { generateText, jsonSchema, stepCountIs, streamText } from "ai";
import { calls, delta, DONE, paused, says, usage } from "../../../demo/stand_ins/model.ts";
import { failureOf, HI, refusalOf, withKey } from "../../support/keys.ts";
import { startChatWithModels } from "../../support/models.ts";
import { until } from "../../support/process.ts";

const MODELS = [
  { id: "fast", provider: "default", name: "small-1" },
  {
    id: "team/best",
    provider: "cloud",
    name: "big-1",
    groups: ["research"],
    price: { input: 5e5, output: 1e6 },
    fallback: "fast",
  },
  {
    id: "tutor",
    provider: "default",
    system_prompt: "Teach.",
    parameters: { temperature: 0.2, max_tokens: 100, store: false },
  },
  { id: "risky+", provider: "default", fallback: "team/best" },
];
const BEST = { model: "team/best" };
const refuses = (status, message) => () => Response.json({ error: { message } }, { status });

Deno.test("/v1", async (t) => {
  await using chat = await startChatWithModels(MODELS, { CHAT_MAX_ANSWER_CHARACTERS: "100000" });
  const { local, cloud } = chat;
  async function member(...groups) {
    const user = await chat.member(...groups);
    const used = async () => (await user.get("/api/me/usage")).models;
    return { ...await withKey(user, chat.url), used };
  }
  const [ann, bo] = [await member("research"), await member("sales")];

  await t.step("lists and opens only the models of the owner's groups", async () => {
    assertEquals(await ann.modelIds(), ["fast", "team/best", "tutor", "risky+"]);
    assertEquals(await bo.modelIds(), ["fast", "tutor", "risky+"]);
    assertEquals((await ann.openai.models.retrieve("team/best")).id, "team/best");
    assertEquals((await ann.openai.models.retrieve("risky+")).id, "risky+");
    assertEquals(await refusalOf(bo.openai.models.retrieve("team/best")), [404, "model_not_found"]);
    assertEquals(await refusalOf(bo.ask(BEST)), [404, "model_not_found"]);
    assertEquals(await refusalOf(bo.openai.embeddings.create({ input: "a" })), [404, null]);
  });

  await t.step("answers streamed or not, and counts usage that nobody asked for", async () => {
    const user = await member("research");
    cloud.reply = () => says("Hel", "lo");
    const [whole, streamed] = [await user.ask(BEST), await user.stream(BEST)];
    for (const { object, model, choices: [{ message, finish_reason }] } of [whole, streamed]) {
      assertEquals([object, model, message.content, finish_reason], [
        "chat.completion",
        "team/best",
        "Hello",
        "stop",
      ]);
    }
    assertEquals(whole.usage, { prompt_tokens: 11, completion_tokens: 2, total_tokens: 13 });
    assertEquals(streamed.usage, undefined);
    assertEquals(
      (await user.stream({ ...BEST, stream_options: { include_usage: true } })).usage,
      whole.usage,
    );
    assertEquals(await user.used(), [{
      model: "team/best",
      turns: 3,
      promptTokens: 33,
      completionTokens: 6,
      cost: 22.5,
    }]);
    assertEquals(cloud.requests.at(-1).authorization, "Bearer cloud-key");
  });

  await t.step("passes tools, images and unknown fields on, both ways", async () => {
    const image = {
      type: "image_url",
      image_url: { url: `data:image/png;base64,${"A".repeat(5e6)}` },
    };
    const sent = {
      messages: [{ role: "user", content: [{ type: "text", text: "What?" }, image], mark: 1 }],
      tools: [{ type: "function", function: { name: "look", parameters: { type: "object" } } }],
      tool_choice: "required",
      unheard_of: { deep: [1] },
    };
    const logprobs = (token) => ({ content: [{ token }] });
    local.reply = () => [
      { choices: [{ delta: { content: "A", novel: "x" }, logprobs: logprobs("A") }], tier: "flex" },
      { choices: [{ delta: { content: "B", novel: "y" }, logprobs: logprobs("B") }] },
      DONE,
    ];
    const { tier, choices: [choice], usage } = await ann.ask(sent);
    const { model, messages, tools, tool_choice, unheard_of } = local.requests.at(-1);
    assertEquals({ model, messages, tools, tool_choice, unheard_of }, {
      model: "small-1",
      ...sent,
    });
    assertEquals([tier, choice.message.novel, choice.logprobs.content.length], ["flex", "xy", 2]);
    assert(usage.prompt_tokens > 1_000 && usage.prompt_tokens < 1_100, "an image is not text");
  });

  await t.step("relays a regular chunk as it came, however long the stream", async () => {
    const frame = (delta) =>
      `data: {"id": "a", "object": "chat.completion.chunk", "model": "tutor", "choices": [{"index": 0, "delta": ${delta}}]}\n\n`;
    const body = frame('{"content": "\\u00e9"}').repeat(2_000);
    local.reply = () => [frame('{"role": "assistant"}'), body, DONE];
    const response = await ann.ask({ model: "tutor", stream: true }).asResponse();
    const text = await response.text();
    assert(text.includes(body) && text.endsWith(DONE));
  });

  await t.step("gives each provider's reply the form that clients rely on", async () => {
    const call = (id, text) => ({ id, function: { name: "look", arguments: text } });
    local.reply = () => [
      { choices: [], prompt_filter_results: [] },
      ": keep-alive\n\n",
      delta({ content: [{ type: "thinking", thinking: "Hm" }, { type: "text", text: "So" }] }),
      { ...delta({ tool_calls: [call("a", '{"x":')] }), usage: usage(5, 1).usage },
      delta({ tool_calls: [{ function: { arguments: "1}" } }, { ...call("b", "{}"), index: 0 }] }),
      { choices: [{ content_filter_results: {} }], usage: usage(5, 9).usage },
      DONE,
    ];
    const whole = await ann.ask();
    for (const { choices: [{ message, finish_reason }] } of [whole, await ann.stream()]) {
      assertEquals([message.content, finish_reason], ["So", "tool_calls"]);
      assertEquals(message.tool_calls.map(({ id, function: call }) => id + call.arguments), [
        'a{"x":1}',
        "b{}",
      ]);
    }
    assertEquals([whole.choices[0].message.reasoning_content, whole.usage.total_tokens], [
      "Hm",
      14,
    ]);
  });

  await t.step("keeps several choices apart, and an empty answer is one", async () => {
    const piece = (index, content, finish_reason) => ({
      choices: [{ index, delta: { content }, finish_reason }],
    });
    local.reply = () => [
      piece(1, "b"),
      piece(0, "a", "stop"),
      piece(1, "b", "model_length"),
      usage(5, 2),
      DONE,
    ];
    const { choices, usage: counted } = await ann.ask({ n: 2 });
    assertEquals(counted.completion_tokens, 3);
    assertEquals(choices.map((choice) => `${choice.message.content} ${choice.finish_reason}`), [
      "a stop",
      "bb length",
    ]);
    local.reply = () => [DONE];
    assertEquals((await ann.ask()).choices[0].message.content, "");
  });

  await t.step("works with the AI SDK, through a round of the caller's own tool", async () => {
    const model = createOpenAICompatible({
      name: "gatehouse",
      baseURL: `${chat.url}/v1`,
      apiKey: ann.key,
    })("fast");
    local.reply = ({ messages }) =>
      messages.at(-1).role === "tool"
        ? says("It is ", messages.at(-1).content)
        : calls("double", { n: 21 });
    const double = { inputSchema: jsonSchema({ type: "object" }), execute: ({ n }) => `${2 * n}` };
    const options = { model, prompt: "Double 21", tools: { double }, stopWhen: stepCountIs(2) };
    assertEquals((await generateText(options)).text, "It is 42");
    assertEquals(await streamText(options).text, "It is 42");
  });

  await t.step(
    "applies the model's prompt and parameters, of which only sampling gives way",
    async () => {
      local.reply = () => says("Yes");
      async function sent(fields) {
        await ann.ask({ model: "tutor", ...fields });
        const { temperature, max_tokens, max_completion_tokens, store, messages } = local.requests
          .at(-1);
        return [temperature, max_tokens, max_completion_tokens, store, messages[0].content];
      }
      assertEquals(await sent(), [0.2, 100, undefined, false, "Teach."]);
      const messages = [{ role: "system", content: "Be brief." }, ...HI];
      assertEquals(await sent({ temperature: 0, max_tokens: 900, store: true, messages }), [
        0,
        100,
        undefined,
        false,
        "Teach.\n\nBe brief.",
      ]);
      assertEquals(await sent({ max_completion_tokens: 5, max_tokens: -1 }), [
        0.2,
        5,
        undefined,
        false,
        "Teach.",
      ]);
    },
  );

  await t.step("refuses a bad body, naming the cause, before any provider is asked", async () => {
    const before = local.requests.length;
    const cases = [
      [{ messages: [] }, /messages must not be empty/],
      [{ messages: [{ content: "Hi" }] }, /messages\.0\.role is missing/],
      [{ stream: "yes" }, /stream must be boolean/],
      [{ n_cmpl: 17 }, /n_cmpl must be at most 16/],
      [{ models: ["big-1"] }, /models is not passed on/],
      [{ wide: Array(100_000).fill("a") }, /more than 100000 values/],
      [{ Model: "big-1" }, /Model is not passed on/],
      [{ deep: JSON.parse("[".repeat(100) + "]".repeat(100)) }, /nested more than 64/],
    ];
    for (const [fields, message] of cases) {
      const { status, error } = await failureOf(bo.ask(fields));
      assertEquals([status, error.type], [400, "invalid_request_error"]);
      assertMatch(error.message, message);
    }
    assertEquals(local.requests.length, before);
  });

  await t.step(
    "falls back before any text, but only to a model that the caller may use",
    async () => {
      local.reply = () => [delta({ role: "assistant" }), { error: { message: "out of memory" } }];
      cloud.reply = () => says("Rescued");
      const { model, choices } = await ann.stream({ model: "risky+" });
      assertEquals([model, choices[0].message.content], ["team/best", "Rescued"]);
      const asked = cloud.requests.length;
      assertEquals(await refusalOf(bo.stream({ model: "risky+" })), [502, "provider_error"]);
      local.reply = () => [delta("Half")];
      assertEquals(await refusalOf(ann.stream({ model: "risky+" })), [undefined, "provider_error"]);
      assertEquals(await refusalOf(ann.ask({ model: "risky+" })), [502, "provider_error"]);
      assertEquals(cloud.requests.length, asked);
    },
  );

  await t.step("quotes a provider about the request, and never about its key", async () => {
    const user = await member();
    const cases = [
      [refuses(400, "tools[0] is bad"), 400, "provider_refused", true],
      [refuses(400, "Unsupported parameter: top_k"), 400, "provider_refused", true],
      [refuses(400, "prompt is too long"), 400, "context_length_exceeded", true],
      [refuses(500, "image input is not supported"), 400, "provider_refused", true],
      [refuses(400, "content_filter"), 400, "content_filter", false],
      [refuses(401, "Incorrect API key sk-1"), 502, "provider_setup", false],
      [refuses(400, "API key not valid: sk-1"), 502, "provider_setup", false],
    ];
    for (const [reply, status, code, isQuoted] of cases) {
      local.reply = reply;
      const said = (await reply().json()).error.message;
      const { error, headers, ...failure } = await failureOf(user.ask({ stream: true }));
      assertEquals([said, failure.status, error.code, error.message.includes(said)], [
        said,
        status,
        code,
        isQuoted,
      ]);
      assertEquals(headers.get("x-should-retry"), status === 502 ? "false" : null);
    }
    assertEquals((await user.used())[0].promptTokens, 0);
    assert(!chat.server.stdout.includes("sk-1"));
  });

  await t.step("ends an answer at the server's limit of length", async () => {
    local.reply = () => says("a".repeat(60_000), "b".repeat(60_000));
    assertEquals(await refusalOf(ann.ask()), [502, "answer_too_long"]);
  });

  await t.step("a hang-up ends the provider's request, and is counted", async () => {
    const user = await member();
    const isCounted = (turns) => async () => (await user.used())[0]?.turns === turns;
    local.reply = paused(["12345678"]);
    await (await user.begin()).hangUp();
    await until(isCounted(1), "the streamed call's usage");
    assertEquals((await user.used())[0].completionTokens, 2);
    await until(() => local.requests.at(-1).aborted, "the provider's abort");

    const hangUp = new AbortController();
    const asked = local.requests.length;
    const call = failureOf(user.ask({}, { signal: hangUp.signal }));
    await until(() => local.requests.length > asked, "the request");
    hangUp.abort();
    await call;
    await until(isCounted(2), "the unstreamed call's usage");
    assertEquals((await user.used())[0].promptTokens, 4);
  });

  await t.step("stores and logs neither the text nor the key", async () => {
    local.reply = () => says("xylophone-answer");
    await ann.stream({ messages: [{ role: "user", content: "xylophone-question" }] });
    const files = [...Deno.readDirSync(chat.folder)].filter(({ isFile }) => isFile)
      .map(({ name }) => Deno.readTextFileSync(`${chat.folder}/${name}`));
    const kept = [...files, chat.server.stdout].join();
    assert(kept.includes(ann.id) && !kept.includes("xylophone") && !kept.includes(ann.key));
  });
});
