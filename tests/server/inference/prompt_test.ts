import { assert, assertEquals } from "@std/assert";
import fc from "fast-check";
import { fitPrompt } from "../../../server/inference/prompt.ts";

Deno.test("any history gives roles that alternate from a user, within the budget", () => {
  const said = fc.record({
    role: fc.constantFrom("user", "assistant"),
    content: fc.string({ maxLength: 60 }),
  });
  fc.assert(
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
    { seed: 1 },
  );
});
