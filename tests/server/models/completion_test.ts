import { assertEquals, assertThrows } from "@std/assert";
import fc from "fast-check";
import { Completion } from "../../../server/models/completion.ts";
import { InferenceError } from "../../../server/models/failure.ts";
import { delta, DONE, usage } from "../../../demo/stand_ins/model.ts";
import { checkProperty } from "../../support/properties.ts";

const wire = (frames) =>
  frames.map((frame) => typeof frame === "string" ? frame : `data: ${JSON.stringify(frame)}\n\n`)
    .join("");

function readSplit(body, size) {
  const prose = { text: "", reasoning: "" };
  const completion = new Completion(({ kind, text }) => prose[kind] += text);
  const bytes = new TextEncoder().encode(body);
  for (let at = 0; at < bytes.length; at += size) {
    completion.receive(bytes.slice(at, at + size));
    completion.parse();
  }
  const { finish, calls } = completion.end();
  return {
    ...prose,
    finish,
    calls: calls.map((call) => [call.function.name, call.function.arguments]),
    usage: Object.values(completion.reported),
  };
}

/** Reads the frames whole and byte by byte, which must agree. */
function read(...frames) {
  const whole = readSplit(wire(frames), Infinity);
  assertEquals(readSplit(wire(frames), 1), whole);
  return whole;
}

const fragment = (id, index, name, input) =>
  delta({ tool_calls: [{ id, index, function: { name, arguments: input } }] });

Deno.test("any text comes through, whatever the line ends, the spacing and the reads", () => {
  const pieces = fc.array(fc.string({ unit: "grapheme" }), { maxLength: 8 });
  const lineEnd = fc.constantFrom("\n", "\r\n", "\r");
  checkProperty(
    fc.property(
      pieces,
      lineEnd,
      fc.boolean(),
      fc.integer({ min: 1, max: 40 }),
      (texts, end, space, size) => {
        const frames = [
          ": keep-alive\n\n",
          delta("ь"),
          "data:\n\n",
          ...texts.map((text) => delta(text)),
          DONE,
        ];
        const body = wire(frames).replace(/^data: /gm, space ? "data: " : "data:").replaceAll(
          "\n",
          end,
        );
        assertEquals(readSplit(body, size).text, `ь${texts.join("")}`);
      },
    ),
  );
});

Deno.test("chunks without choices, a delta or content are harmless", () => {
  const empty = [
    { choices: [] },
    { choices: null },
    {},
    { choices: [{}] },
    delta({ content: null }),
  ];
  assertEquals(read(...empty, delta("a", "stop"), ...empty, DONE).text, "a");
});

Deno.test("the last usage counts, wherever it comes", () => {
  const running = (text, total) => ({ ...usage(5, total), ...delta(text) });
  assertEquals(read(delta("a", "stop"), usage(5, 1), DONE).usage, [5, 1]);
  assertEquals(read(running("a", 1), running("b", 2), { usage: null }, DONE).usage, [5, 2]);
});

Deno.test("[DONE] or any finish reason completes a reply, and neither stops the reading early", () => {
  assertEquals(read(delta("a"), "data: [DONE]").text, "a");
  assertEquals(read(delta("a", "eos")).text, "a");
  assertEquals(read(delta("a", "stop"), delta("b", "stop")).text, "ab");
  assertThrows(() => read(delta("a", "")), InferenceError, "ended early");
});

Deno.test("each way of reporting an error inside a 200 fails the reply", () => {
  const errors = [
    { error: { message: "boom" } },
    { error: { code: 502 }, ...delta("", "error") },
    delta("", "error"),
    'error: {"message":"boom"}\n\n',
    "event: error\ndata: boom\n\n",
  ];
  for (const error of errors) {
    for (const size of [1, Infinity]) {
      assertThrows(
        () => readSplit(wire([delta("a"), error, DONE]), size),
        InferenceError,
        "reported an error",
      );
    }
  }
  assertThrows(() => read("data: {oops\n\n", DONE), InferenceError, "malformed");
  assertThrows(() => readSplit(`data: ${"x".repeat(2e6)}`, 65536), InferenceError, "oversized");
});

Deno.test("reasoning is told from answer text, however its tags are split", () => {
  const inFields = read(
    delta({ reasoning: "x" }),
    delta({ reasoning_content: "y" }),
    delta("a"),
    DONE,
  );
  assertEquals([inFields.reasoning, inFields.text], ["xy", "a"]);
  const cases = {
    "\n<think>a </thin b<</think>\n\nIt is <think>.": ["a </thin b<", "It is <think>."],
    "<think>never closed </thi": ["never closed </thi", ""],
    "<thin ice": ["", "<thin ice"],
    "<thi": ["", "<thi"],
    "  indented": ["", "  indented"],
  };
  for (const [said, expected] of Object.entries(cases)) {
    for (const size of [1, 2, 3, 7, 99]) {
      const pieces = said.match(new RegExp(`.{1,${size}}`, "gs"));
      const { reasoning, text } = read(...pieces.map((piece) => delta(piece)), DONE);
      assertEquals([reasoning, text], expected);
    }
  }
});

Deno.test("a reply says how it ended, and a refusal is its text", () => {
  const finishes = {
    stop: "whole",
    eos: "whole",
    length: "cut",
    content_filter: "filtered",
    model_length: "cut",
    MAX_TOKENS: "cut",
    SAFETY: "filtered",
  };
  for (const [reason, finish] of Object.entries(finishes)) {
    assertEquals(read(delta("a", reason), usage(1, 1), DONE).finish, finish);
  }
  for (const reason of ["abort", "insufficient_system_resource"]) {
    assertThrows(() => read(delta("a", reason), DONE), InferenceError);
  }
  assertEquals(read(delta({ refusal: "I cannot" }), DONE).text, "I cannot");
});

Deno.test("tool calls are put together by id, then by index, then by order", () => {
  const expected = [["f", '{"a":1}'], ["g", "{}"]];
  const dialects = [
    [
      fragment("1", 0, "f", '{"a"'),
      fragment("2", 1, "g", ""),
      fragment(undefined, 0, undefined, ":1}"),
    ],
    [
      fragment("1", undefined, "f", '{"a"'),
      fragment("", undefined, "", ":1}"),
      fragment("2", undefined, "g", "{}"),
    ],
    [fragment("1", 0, "f", '{"a":1}'), fragment("2", 0, "g", "{"), fragment(null, 0, null, "}")],
    [fragment("1", 0, "f", '{"a"'), fragment("1", 0, "f", ":1}"), fragment("2", 1, "g")],
    [fragment(undefined, 0, "f", { a: 1 }), fragment(undefined, 1, "g", {})],
  ];
  for (const frames of dialects) assertEquals(read(...frames, delta({}, "stop")).calls, expected);
});

Deno.test("a cut stream gives no tool call", () => {
  const call = fragment("1", 0, "f", "{}");
  assertThrows(() => read(call), InferenceError);
  for (const reason of ["length", "content_filter"]) {
    assertEquals(read(call, delta({}, reason), DONE).calls, []);
  }
});
