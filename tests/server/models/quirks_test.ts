import { assert, assertEquals, assertMatch } from "@std/assert";
import { listen } from "../../../demo/stand_ins/listen.ts";
import { calls, delta, DONE, says } from "../../../demo/stand_ins/model.ts";
import { McpServer, WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/server";
import { startRealm } from "../../../demo/stand_ins/realm.ts";
import { readResult } from "../../../server/tools/results.ts";
import { startChat } from "../../support/chat.ts";
import { until } from "../../support/process.ts";
import { conversationOf, endOf, partsOf } from "../../support/turns.ts";

const refuse = (message, status = 400) => Response.json({ error: { message } }, { status });
const namesOf = ({ tools = [] }) => tools.map((tool) => tool.function.name);
const isAsked = ({ messages }) => messages.at(-1).role === "user";

/** An MCP server whose tools are valid, and not to every provider's taste. */
function startAwkwardTools() {
  const tools = [
    { name: "3d_render", inputSchema: { type: "object" } },
    { name: "tag", inputSchema: { type: "object", properties: { tags: { type: "array" } } } },
    { name: "odd", inputSchema: { type: "object", oneOf: [{ required: ["a"] }] } },
  ];
  return listen(async (request) => {
    const { server } = new McpServer({ name: "t", version: "1" }, { capabilities: { tools: {} } });
    server.setRequestHandler("tools/list", () => ({ tools }));
    server.setRequestHandler("tools/call", ({ params }) => ({
      content: [{ type: "text", text: "Found 1 row" }],
      structuredContent: { by: params.name },
    }));
    const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
    await server.connect(transport);
    return transport.handleRequest(request);
  });
}

Deno.test("a provider", async (t) => {
  await using realm = await startRealm({ clients: [{ id: "c", secret: "s" }] });
  await using tools = startAwkwardTools();
  await using chat = await startChat({
    MCP_URL: tools.url,
    MCP_TOKEN_URL: realm.tokenUrl,
    MCP_CLIENT_ID: "c",
    MCP_CLIENT_SECRET: "s",
    MCP_MAX_ROUNDS: "1",
  });
  const { model } = chat;
  const user = await chat.signIn();
  const turn = (text = "Hi") => conversationOf(user).turn({ text });
  const logged = (wanted, { id }) =>
    until(() =>
      chat.server.logs().find(({ message, turnId }) => message === wanted && turnId === id)
    );

  await t.step("may send reasoning in any of its forms", async () => {
    const thinking = { type: "thinking", thinking: [{ type: "text", text: "hmm" }] };
    const forms = [
      [{ content: [thinking, { type: "text", text: "ok" }, { type: "reference" }] }],
      [{ content: [{ type: "thinking", thinking: "hmm" }] }, "ok"],
      [{ content: [{ type: "reasoning", summary: [{ text: "hmm" }] }] }, "ok"],
      [{ reasoning_details: [{ type: "reasoning.text", text: "hmm" }] }, "ok"],
      [{ reasoning: "hmm", reasoning_details: [{ type: "reasoning.text", text: "hmm" }] }, "ok"],
      ["<thou", "ght>hmm</th", "ought>ok"],
      ["[THINK]hmm[/", "THINK]ok"],
    ];
    for (const pieces of forms) {
      model.reply = () => says(...pieces);
      assertEquals(partsOf(await turn()), [
        { kind: "reasoning", text: "hmm" },
        { kind: "text", text: "ok" },
      ]);
    }
  });

  await t.step("gets tools in the strictest form, and a result's data with its text", async () => {
    model.reply = (request) =>
      isAsked(request) ? calls("_3d_render", {}) : says(request.messages.at(-1).content);
    assertEquals((await turn()).text, 'Found 1 row\n{"by":"3d_render"}');
    const [render, tag] = model.requests.at(-2).tools.map((tool) => tool.function.parameters);
    assertEquals(render, { type: "object", properties: {} });
    assertEquals(tag.properties.tags, { type: "array", items: {} });
  });

  await t.step("that refuses one tool gets the others", async () => {
    const objections = [
      "Invalid schema for function 'odd': schema must not have 'oneOf' at the top level.",
      "Unknown name \"oneOf\" at 'tools[0].function_declarations[2].parameters'",
      "tools.2.custom.input_schema: input_schema does not support oneOf at the top level",
    ];
    for (const words of objections) {
      model.reply = (request) => namesOf(request).includes("odd") ? refuse(words) : says("ok");
      const answered = await turn();
      assertEquals(partsOf(answered), [{ kind: "text", text: "ok" }]);
      assertEquals(namesOf(model.requests.at(-1)), ["_3d_render", "tag"]);
      assertEquals((await logged("tool left out", answered)).tool, "odd");
    }
  });

  await t.step("that refuses tools answers without, and the log has the cure", async () => {
    const cures = {
      "Function tools with reasoning_effort are not supported for this model.":
        /"reasoning_effort": "none"/,
      "gemma3 does not support tools": /tools: false/,
      "words that nobody has seen before": /input schemas/,
    };
    for (const [words, cure] of Object.entries(cures)) {
      model.reply = ({ tools }) => tools ? refuse(words) : says("ok");
      const answered = await turn();
      assertEquals(partsOf(answered).map(({ kind }) => kind), ["tools_unavailable", "text"]);
      assertMatch((await logged("tools unavailable", answered)).fix, cure);
    }
  });

  await t.step("gets its reasoning_details back whole with the calls", async () => {
    const piece = (fields) => ({ type: "reasoning.text", index: 0, ...fields });
    const encrypted = { type: "reasoning.encrypted", index: 1, data: "x" };
    const details = [piece({ text: "h" }), piece({ text: "mm" }), piece({ signature: "s" })];
    const frames = [...details, encrypted].map((detail) => delta({ reasoning_details: [detail] }));
    model.reply = (request) => isAsked(request) ? [...frames, ...calls("tag", {})] : says("ok");
    await turn();
    assertEquals(model.requests.at(-1).messages[2].reasoning_details, [
      piece({ text: "hmm", signature: "s" }),
      encrypted,
    ]);
  });

  await t.step("that wants earlier reasoning back gets it, and no other does", async () => {
    const conversation = conversationOf(user);
    const thinks = () => [delta({ reasoning_content: "hmm" }), delta("ok", "stop"), DONE];
    model.reply = thinks;
    for (const text of ["One", "Two"]) await conversation.turn({ text });
    assertEquals(model.requests.at(-1).messages[2], { role: "assistant", content: "ok" });

    model.reply = ({ messages }) =>
      messages[2].reasoning_content === "hmm"
        ? thinks()
        : refuse("The `reasoning_content` in the thinking mode must be passed back to the API.");
    for (const tries of [2, 1]) {
      const before = model.requests.length;
      assertEquals(partsOf(await conversation.turn({ text: "More" })).at(-1).text, "ok");
      assertEquals(model.requests.length - before, tries);
    }
  });

  await t.step("that takes no calls without tools gets the last round as text", async () => {
    model.reply = ({ tools, messages }) => {
      if (tools) return calls("tag", {});
      return messages.some(({ role, tool_calls }) => role === "tool" || tool_calls)
        ? refuse("The toolConfig field must be defined when using toolUse and toolResult blocks.")
        : says(messages.at(-1).content);
    };
    assertMatch((await turn()).text, /Found 1 row/);
  });

  await t.step("whose filter refuses a prompt is not sent it again", async () => {
    const conversation = conversationOf(user);
    const filter = ({ messages }) =>
      JSON.stringify(messages).includes("awful") ? refuse("content_filter") : says("ok");
    model.reply = filter;
    await conversation.turn({ text: "Hi" });
    model.reply = () => refuse("outage", 500);
    await conversation.turn({ text: "awful" });
    model.reply = filter;
    const { status, notice } = endOf(await conversation.turn({ text: "Well?" }));
    assert(status === "filtered" && notice.includes("refused your message"), notice);

    assertEquals((await conversation.turn({ text: "Harmless" })).text, "ok");
    const sent = model.requests.at(-1).messages.slice(1).map(({ content }) => content);
    assertEquals(sent, ["Hi", "ok", "Harmless"]);
  });

  await t.step("that is set up wrongly has user and operator told what to do", async () => {
    for (const [status, fix] of [[401, /INFERENCE_API_KEY/], [404, /INFERENCE_MODEL/]]) {
      model.reply = () => refuse("private words", status);
      const failed = await turn("private words");
      assertMatch(endOf(failed).notice, /trying again will not help/);
      assertMatch((await logged("turn failed", failed)).fix, fix);
    }
    assert(!chat.server.stdout.includes("private words"));
  });
});

Deno.test("structured content that a result's text repeats is given once", () => {
  const cases = [['{ "a": 1 }', { a: 1 }], ["hello", { result: "hello" }], ["4", { result: 4 }]];
  for (const [text, structuredContent] of cases) {
    const result = { content: [{ type: "text", text }], structuredContent };
    assertEquals(readResult(result).text, text);
  }
});

Deno.test("structured content is written out once, however many pieces a result has", () => {
  let writings = 0;
  const structuredContent = { toJSON: () => (writings++, { a: 1 }) };
  readResult({ content: Array(100).fill({ type: "text", text: "row" }), structuredContent });
  assertEquals(writings, 1);
});
