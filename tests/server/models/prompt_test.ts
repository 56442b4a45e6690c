import { assert, assertEquals } from "@std/assert";
import fc from "fast-check";
import { fitPrompt } from "../../../server/models/prompt.ts";
import { checkProperty } from "../../support/properties.ts";

Deno.test("any history gives roles that alternate from a user, within the budget", () => {
  const said = fc.record({
    role: fc.constantFrom("user", "assistant"),
    content: fc.string({ maxLength: 60 }),
  });
  checkProperty(
    fc.property(fc.array(said), fc.nat(200), fc.boolean(), (earlier, budget, systemRole) => {
      const prompt = {
        system: "rules",
        history: [...earlier, { role: "user", content: "last" }],
        toolRounds: [],
      };
      const { messages, tokens, canShrink } = fitPrompt(prompt, budget, systemRole);
      assert(messages[0].content.startsWith("rules") && messages.at(-1).content.endsWith("last"));
      assert(tokens <= budget || !canShrink);
      for (const [index, { role, content }] of messages.slice(systemRole ? 1 : 0).entries()) {
        assertEquals(role, index % 2 ? "assistant" : "user");
        assert(content);
      }
    }),
  );
});

Deno.test("an overlong last answer and tool results are cut to fit, not dropped", () => {
  const history = [
    { role: "user", content: "Write" },
    { role: "assistant", content: "語".repeat(9000) },
    { role: "user", content: "Shorten that" },
  ];
  const results = ["short", "a".repeat(9000), "b".repeat(9000)];
  const toolRounds = results.map((content) => ({ role: "tool", tool_call_id: "c", content }));
  const prompt = { system: "", history, toolRounds };

  let fitted = fitPrompt(prompt, 2000, true);
  assert(fitted.tokens > 1900 && fitted.tokens <= 2000);
  assertEquals(
    fitted.messages.map(({ content }) => content.replace(/(.)\1{99,}\n\[the rest was cut]/, "$1…")),
    ["Write", "語…", "Shorten that", "short", "a…", "b…"],
  );
  while (fitted.canShrink) {
    const smaller = fitPrompt(prompt, fitted.tokens / 2, true);
    assert(smaller.tokens < fitted.tokens);
    fitted = smaller;
  }
  assertEquals(fitted.messages.length, 4);
});
