import { assert, assertEquals } from "@std/assert";
import fc from "fast-check";
import { fitPrompt } from "../../../server/models/prompt.ts";
import { byOfferedName } from "../../../server/tools/names.ts";
import { checkProperty } from "../../support/properties.ts";

const question = { role: "user", content: "Next?" };
const exchange = (words, ...results) => [question, {
  role: "assistant",
  content: "a".repeat(words),
  calls: results.map((size) => ({ name: "read", arguments: "{}", reply: "r".repeat(size) })),
}];
const fit = (exchanges, budget) =>
  fitPrompt({ system: "", history: [...exchanges.flat(), question], toolRounds: [] }, budget, true);

Deno.test("earlier calls keep to the budget, and each has its reply", () => {
  const sizes = fc.tuple(
    fc.integer({ min: 1, max: 9_000 }),
    fc.array(fc.nat(16_000), { maxLength: 5 }),
  );
  checkProperty(
    fc.property(fc.array(sizes), fc.integer({ min: 500, max: 20_000 }), (all, budget) => {
      const { messages, tokens } = fit(
        all.map(([words, rest]) => exchange(words, ...rest)),
        budget,
      );
      const ids = messages.flatMap(({ tool_calls = [] }) => tool_calls.map(({ id }) => id));
      assert(tokens <= budget);
      assertEquals(messages.flatMap(({ tool_call_id = [] }) => tool_call_id), [...new Set(ids)]);
    }),
  );
});

Deno.test("a full prompt keeps the latest result, and some of the history", () => {
  const { messages } = fit([...Array(50).fill(exchange(400, 4_000)), exchange(400, 99_000)], 4_000);
  assertEquals(messages.filter(({ role }) => role === "tool").length, 1);
  assertEquals(messages.at(-3).role, "tool");
  assert(messages.length > 20);
});

Deno.test("a call whose arguments do not fit is remembered without them", () => {
  const [asked, answer] = exchange(10, 20);
  answer.calls[0].arguments = JSON.stringify({ text: "x".repeat(60_000) });
  const [, { tool_calls: [call] }, reply] = fit([[asked, answer]], 4_000).messages;
  assertEquals([call.function.arguments, reply.content.endsWith("r".repeat(20))], ["{}", true]);
});

Deno.test("no server takes another's name, or crowds its tools out", () => {
  const at = (server, ...tools) => tools.map((tool) => ({ server, tool }));
  const named = byOfferedName([at("odd", "wiki_read", "read"), at("wiki", "read")]);
  assertEquals(named.get("wiki_read"), { server: "wiki", tool: "read" });
  const many = byOfferedName([at("big", ...Array(300).keys().map(String)), at("wiki", "read")]);
  assertEquals([named.size, many.size, many.has("read")], [3, 128, true]);
});
