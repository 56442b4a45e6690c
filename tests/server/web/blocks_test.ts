import { assert, assertEquals, assertStrictEquals } from "@std/assert";
import fc from "fast-check";
import { createGrowingLexer, lex } from "../../../server/web/client/markdown/blocks.ts";

const LINES = [
  "",
  "",
  "",
  "plain **bold** text",
  "# Heading",
  "===",
  "---",
  "- item",
  "  - nested",
  "1. first",
  "12. twelfth",
  "    indented",
  "  continued",
  "> quoted",
  "```js",
  "```",
  "| a | b |",
  "|---|---|",
  "<div>",
  "<!-- comment",
  "-->",
];

Deno.test("a text lexed as it grows gives the blocks of that text lexed at once", () => {
  const documents = fc.tuple(
    fc.array(fc.constantFrom(...LINES), { maxLength: 30, size: "max" }),
    fc.constantFrom("\n", "\r\n"),
  ).map(([lines, newline]) => lines.join(newline));

  fc.assert(
    fc.property(documents, fc.integer({ min: 1, max: 9 }), (text, step) => {
      const lexGrowing = createGrowingLexer();
      for (let end = 0; end < text.length; end += step) lexGrowing(text.slice(0, end));
      assertEquals(lexGrowing(text), [...lex(text)]);
    }),
    { seed: 6, numRuns: 300 },
  );
});

Deno.test("finished blocks are not lexed again", () => {
  const lexGrowing = createGrowingLexer();
  const text = "One\n\nTwo\n\nThree\n\nFour";
  assertStrictEquals(lexGrowing(text)[2], lexGrowing(`${text} and more`)[2]);
});

Deno.test("a text that is replaced starts afresh", () => {
  const lexGrowing = createGrowingLexer();
  lexGrowing("One\n\nTwo\n\nThree\n\nFour");
  assertEquals(lexGrowing("Other").map((block) => block.raw), ["Other"]);
});

Deno.test("nesting too deep to lex keeps its text", () => {
  const text = `${">".repeat(20_000)} deep`;
  assert(lex(text).some((block) => block.raw === text));
});
