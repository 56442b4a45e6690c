import { assertEquals, assertStringIncludes } from "@std/assert";
import { createParser } from "eventsource-parser";
import fc from "fast-check";
import { membersOf } from "../../../mcp/json/members.ts";
import { rewriteEvents } from "../../../mcp/relay/rewrite.ts";
import { until } from "../../support/process.ts";
import { callOf, eventStream, readerOf, rpc, startRig } from "../rig.ts";
import { checkProperty } from "../../support/properties.ts";

const listOf = (...names) => ({
  jsonrpc: "2.0",
  id: 1,
  result: { tools: names.map((name) => ({ name })), nextCursor: "next" },
});
const eventOf = (message) => `id: 4\ndata: ${JSON.stringify(message)}\n\n`;

Deno.test("with tool rules", async (t) => {
  await using rig = await startRig({ fields: { tools: { allow: ["search", "café"] } } });

  async function assertRefused(options, status) {
    const before = rig.received.length;
    const answer = await rig.send(options);
    assertEquals([answer.status, rig.received.length], [status, before], options.body);
    return JSON.parse(answer.text).error;
  }

  await t.step("allowed calls, other methods and replies go through", async () => {
    const withAnyArguments = rpc("tools/call", { name: "search", arguments: { Name: "drop" } });
    const reply = { jsonrpc: "2.0", id: 1, result: {} };
    for (const message of [withAnyArguments, rpc("prompts/get", { name: "drop" }), reply]) {
      assertEquals(await rig.outcome({ message }), [200]);
    }
  });

  await t.step("no other call reaches the tool server", async () => {
    const { id: _, ...notification } = callOf("drop");
    const messages = [
      ...["drop", "Search", "search ", "", undefined, ["search"]].map(callOf),
      notification,
      rpc("tools/call", ["drop"]),
      [callOf("search"), callOf("drop")],
    ];
    for (const message of messages) {
      assertEquals(await assertRefused({ message }, 403), "tool not allowed");
    }
    await assertRefused({ body: '{"method":"tools\\/c\\u0061ll","params":{"name":"drop"}}' }, 403);
  });

  await t.step("nor does a body that another parser might read as one", async () => {
    const bodies = [
      '{"method":"tools/call","params":{"name":"drop","name":"search"}}',
      '{"method":"tools/call","params":{"n\\u0061me":"drop","name":"search"}}',
      '{"method":"tools/call","params":{"name":"search","Name":"drop"}}',
      '{"method":"tools/call","params":{"name":"search"},"paramſ":{"name":"drop"}}',
      '{"method":"tools/call","method":"ping","params":{"name":"drop"}}',
      '[{"Method":"tools/call","params":{"name":"drop"}}]',
      '{"method":["tools/call"],"params":{"name":"drop"}}',
      '{"method":"tools/call","params":{"name":"drop"},}',
      `{"method":"tools/call","params":{"name":"search","arguments":{'${"x".repeat(99_000)}':1}}}`,
      JSON.stringify([[callOf("drop")]]),
      JSON.stringify(rpc("ping")) + JSON.stringify(callOf("drop")),
    ];
    for (const body of bodies) await assertRefused({ body }, 400);
    const typed = (charset) => ({ headers: { "content-type": `application/json; ${charset}` } });
    await assertRefused(typed("charset=utf-7"), 415);
    assertEquals(await rig.outcome(typed("charset=UTF-8")), [200]);
  });

  await t.step("mirrored headers must agree with the body, once decoded", async () => {
    const mirrored = (name) => ({ "mcp-method": "tools/call", "mcp-name": name });
    const disagreeing = [
      { message: callOf("search"), headers: mirrored("drop") },
      { message: callOf("drop"), headers: mirrored("search") },
      { message: rpc("ping"), headers: mirrored("drop") },
      { message: callOf("café"), headers: mirrored("=?base64?!?=") },
    ];
    for (const request of disagreeing) {
      assertEquals((await assertRefused(request, 400)).code, -32020);
    }
    const encoded = { message: callOf("café"), headers: mirrored("=?base64?Y2Fmw6k=?=") };
    assertEquals(await rig.outcome(encoded), [200]);
  });

  await t.step("a list in JSON shows only what is allowed, in a batch too", async () => {
    rig.answer = () => Response.json(listOf("drop", "search"));
    assertEquals(
      JSON.parse((await rig.send({ message: rpc("tools/list") })).text),
      listOf("search"),
    );
    rig.answer = () => Response.json([{ id: 2, result: {} }, listOf("drop")]);
    const { text } = await rig.send({ message: [rpc("ping"), rpc("tools/list")] });
    assertEquals(JSON.parse(text), [{ id: 2, result: {} }, listOf()]);
  });

  await t.step("a filtered list keeps every digit", async () => {
    const list = '{"id":9007199254740993,"result":{"tools":[{"name":"search","max":1e999}]}}';
    rig.answer = () => new Response(list);
    assertEquals((await rig.send({ message: rpc("tools/list") })).text, list);
  });

  await t.step("a list too large to filter is withheld", async () => {
    rig.answer = () => Response.json(listOf("x".repeat(17e6)));
    assertEquals(await rig.outcome({ message: rpc("tools/list") }), [
      502,
      "answer too large to check",
    ]);
  });

  await t.step("an event too large to filter ends its stream, and the log says so", async () => {
    const headers = { "content-type": "text/event-stream" };
    rig.answer = () => new Response(eventOf(listOf("x".repeat(20e6))), { headers });
    assertEquals((await rig.send({ message: rpc("tools/list") })).text, "");
    assertEquals((await rig.gateway.logged("stream ended")).reason, "answer too large to check");
  });

  await t.step("a list in a stream, first sent or replayed, is filtered as it comes", async () => {
    for (const method of ["POST", "GET"]) {
      const stream = eventStream();
      rig.answer = () => stream.response;
      const reader = readerOf(await rig.open({ method, message: rpc("tools/list") }));
      stream.write(": alive\n\n");
      assertStringIncludes(await reader.next(), ": alive");
      stream.write(eventOf(listOf("drop", "search")));
      assertEquals(await reader.next(), eventOf(listOf("search")));
      await reader.cancel();
      await until(() => stream.cancelled, "the cancellation");
    }
  });
});

Deno.test("rewriteEvents() keeps all else that a client reads, however the bytes are split", async () => {
  function read(text) {
    const seen = [];
    const note = (kind) => (value) => seen.push([kind, value]);
    createParser({ onEvent: note("event"), onRetry: note("retry"), onId: note("id") }).feed(text);
    return seen;
  }
  const line = fc.constantFrom(
    "",
    "",
    "data:",
    "data: é",
    "data:  {",
    "id: 1",
    "id: 2",
    "id",
    "event: x",
    "retry: 5",
    ": c",
  );
  const stream = fc.tuple(fc.array(line, { maxLength: 20 }), fc.constantFrom("\n", "\r\n"))
    .map(([lines, end]) => [...lines, "", ""].join(end));
  const property = fc.asyncProperty(stream, fc.nat(100), async (text, cut) => {
    const bytes = new TextEncoder().encode(text);
    const pieces = ReadableStream.from([bytes.slice(0, cut), bytes.slice(cut)]);
    assertEquals(
      read(await new Response(rewriteEvents(pieces, (data) => data)).text()),
      read(text),
    );
  });
  await checkProperty(property, { numRuns: 300 });
});

Deno.test("membersOf() finds the names that JSON.parse does, whatever the strings hold", () => {
  function namesIn(value, depth) {
    if (typeof value !== "object" || value === null || depth === 0) return [];
    if (Array.isArray(value)) return value.flatMap((item) => namesIn(item, depth));
    return Object.entries(value).flatMap(([name, inner]) => [name, ...namesIn(inner, depth - 1)]);
  }
  const json = fc.jsonValue({ stringUnit: fc.constantFrom(...'a"\\{}[]:,é') });
  const property = fc.property(json, fc.nat(3), fc.nat(2), (value, depth, indent) => {
    assertEquals(
      [...membersOf(JSON.stringify(value, null, indent), depth)],
      namesIn(value, depth).map((name) => ({ name, repeated: false })),
    );
  });
  checkProperty(property, { numRuns: 500 });
});
