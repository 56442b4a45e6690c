import { assertEquals } from "@std/assert";
import fc from "fast-check";
import { Lexer } from "marked";
import { closingFence } from "../../../server/conversations/fences.ts";
import { checkProperty } from "../../support/properties.ts";

Deno.test("whatever fences a text leaves open, what follows it is a paragraph", () => {
  const line = fc.constantFrom(
    ...["```", "````", "```js", "~~~", "~~~~ x", " ```", "``` `", "```  ", "``", "words", ""],
  );
  checkProperty(
    fc.property(fc.array(line), fc.constantFrom("\n", "\r\n"), (lines, lineEnd) => {
      const text = lines.join(lineEnd);
      const { type, raw } = Lexer.lex(`${text}${closingFence(text)}\n\nNotice`).at(-1);
      assertEquals([type, raw], ["paragraph", "Notice"]);
    }),
    { numRuns: 1_000 },
  );
});

Deno.test("a fence in a list item is closed inside the item", () => {
  assertEquals(closingFence("1. Run:\n   ```sh\n   ls"), "\n   ```");
});
