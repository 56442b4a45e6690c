import { assert, assertEquals, assertRejects, assertStringIncludes } from "@std/assert";
import { inspect } from "node:util";
import { listen } from "../../../demo/stand_ins/listen.ts";
import { systemClock } from "../../../runtime/clock.ts";
import { createCatalogue } from "../../../server/models/catalogue.ts";
import { InferenceError } from "../../../server/models/failure.ts";
import { createModelProvider } from "../../../server/models/provider.ts";

const refuse = (status, message, headers) =>
  Response.json({ error: { message } }, { status, headers });
const send = (provider, signal = new AbortController().signal) =>
  provider.send({ model: "m" }, signal);

/** A provider whose replies are `replies`, and whose waits are noted and not waited. */
function scripted(replies, config = {}) {
  const [requests, waits] = [[], []];
  const clock = { ...systemClock, after: (ms, run) => (waits.push(ms), systemClock.after(0, run)) };
  function fetch(url, { headers }) {
    const reply = replies[requests.push({ url, headers }) - 1];
    return reply instanceof Error ? Promise.reject(reply) : Promise.resolve(reply);
  }
  const settings = { baseUrl: "http://model.invalid/v1", ...config };
  return { ...createModelProvider("p", settings, { fetch, clock }), requests, waits };
}

Deno.test("a short rate limit is waited out, twice at most", async () => {
  const limited = (wait) => refuse(429, "", wait && { "retry-after": wait });
  const patient = scripted([limited("1"), refuse(503, "Loading model"), new Response("ok")]);
  assertEquals([await (await send(patient)).text(), patient.waits], ["ok", [1000, 1500]]);

  const endless = scripted([limited(), limited(new Date(0).toUTCString()), limited()]);
  assertEquals((await assertRejects(() => send(endless))).kind, "rate_limit");
  assertEquals(endless.waits, [500, 0]);

  const long = await assertRejects(() => send(scripted([limited("60")])), InferenceError);
  assertEquals([long.status, long.retryAfterMs], [429, 60_000]);
});

Deno.test("a stop ends the wait", async () => {
  const stop = new AbortController();
  const clock = { ...systemClock, after: () => (stop.abort(new Error("stopped")), () => {}) };
  const fetch = () => Promise.resolve(refuse(429, ""));
  const provider = createModelProvider("p", { baseUrl: "http://model.invalid" }, { fetch, clock });
  await assertRejects(() => send(provider, stop.signal), Error, "stopped");
});

Deno.test("each provider's words for a failure are understood, and kept out of the log", async () => {
  const cases = {
    overflow: [
      [400, "prompt is too long: 210000 tokens > 200000 maximum"],
      [400, "The prompt (length 9000) is longer than the maximum model length of 8192"],
      [400, "Input is too long for requested model."],
      [400, "input length and `max_tokens` exceed context limit: 199000 + 8192 > 200000"],
      [400, "This model's maximum prompt length is 131072 but the request contains 140000"],
      [400, "Prompt contains 40000 tokens, too large for model with 32768 maximum"],
      [400, "Please reduce the length of the messages or completion."],
      [422, "`inputs` tokens + `max_new_tokens` must be <= 4096"],
      [500, "the request exceeds the available context size"],
      [413, ""],
    ],
    prompt_filter: [
      [400, "The prompt triggered Azure OpenAI's content management policy"],
      [403, "This model requires moderation. Your input was flagged"],
    ],
    credit: [[429, "insufficient_quota"], [402, ""], [400, "Your credit balance is too low"]],
    setup: [
      [401, "Incorrect API key provided: sk-hunter2"],
      [400, "API key not valid. Please pass a valid API key."],
      [404, "model 'gemma' not found"],
      [400, "Invalid model: gemma"],
      [400, "Unsupported parameter: 'max_tokens' is not supported with this model."],
      [308, ""],
    ],
    refused: [[400, "something new"]],
    model: [[500, "oops"], [502, ""]],
  };
  for (const [kind, replies] of Object.entries(cases)) {
    for (const [status, words] of replies) {
      const provider = scripted([refuse(status, `${words} (private)`)]);
      const error = await assertRejects(() => send(provider), InferenceError);
      assertEquals([words, error.kind, error.status], [words, kind, status]);
      assertEquals(error.fix === undefined, kind === "model" || kind === "prompt_filter");
      assert(error.said.includes("private") && !inspect(error).includes("private"));
    }
  }
});

Deno.test("a failed connection is named, and a dropped one is tried again", async () => {
  const failure = (code) => Object.assign(new Error("http://model.invalid/?key=k"), { code });
  const expired = await assertRejects(() => send(scripted([failure("CERT_HAS_EXPIRED")])));
  assertEquals([expired.kind, expired.message], [
    "setup",
    "the provider cannot be reached: certificate has expired",
  ]);
  assert((await send(scripted([failure("ECONNRESET"), new Response("ok")]))).ok);
});

Deno.test("an Azure deployment gets its own header, and needs no list", async () => {
  const deployment = "https://model.invalid/openai/deployments/chat-1";
  for (const path of ["", "/", "/chat/completions"]) {
    const azure = scripted([new Response()], {
      baseUrl: `${deployment}${path}?api-version=2024-10-21`,
      apiKey: "k",
      headers: { "x-team": "a" },
    });
    assertEquals(await azure.list(), ["chat-1"]);
    await send(azure);
    const [{ url, headers }] = azure.requests;
    assertEquals(url, `${deployment}/chat/completions?api-version=2024-10-21`);
    assertEquals([headers["api-key"], headers["x-team"]], ["k", "a"]);
  }
});

Deno.test("a list is read in each of its forms, without the models that cannot chat", async () => {
  const lists = [
    [{ data: null }, []],
    [[{ id: "a", type: "embedding" }, { id: "b", type: "chat" }], ["b"]],
    [{ data: [{ id: "a", capabilities: { completion_chat: false } }] }, []],
    [{ data: ["tts-1", "whisper-1", "all-minilm", "gpt-5"].map((id) => ({ id })) }, ["gpt-5"]],
  ];
  for (const [list, names] of lists) {
    assertEquals(await scripted([Response.json(list)]).list(), names);
  }
  const page = await assertRejects(() => scripted([new Response("<html>")]).list());
  assertStringIncludes(page.fix, "/v1");
});

Deno.test("a key that may not list models is enough for one that is named", async () => {
  await using server = listen(() => refuse(401, "Missing scopes: api.model.read"));
  const logs = [];
  const surroundings = { fetch, clock: systemClock, log: (...line) => logs.push(line[2]) };
  for (const model of ["named", undefined]) {
    const providers = { p: { baseUrl: server.url, model } };
    const catalogue = createCatalogue({ providers }, surroundings);
    await catalogue.check();
    assertEquals([await catalogue.probe([]), logs.length], model ? ["named", 0] : [null, 1]);
  }
  assertEquals(logs[0].fix, "correct the provider's api_key");
});
