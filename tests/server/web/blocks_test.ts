import { assertEquals, assertStrictEquals } from "@std/assert";
import fc from "fast-check";
import { createGrowingParser, parse } from "../../../server/web/client/markdown/blocks.ts";
import { textIn } from "../../../server/web/client/markdown/tree.ts";
import { checkProperty } from "../../support/properties.ts";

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
  "$$",
  "\\[ x^2",
  "[^1]: note",
  "שלום",
  "<div>",
  "<!-- comment",
  "-->",
];

Deno.test("a text parsed as it grows gives the blocks of that text parsed at once", () => {
  const documents = fc.tuple(
    fc.array(fc.constantFrom(...LINES), { maxLength: 30, size: "max" }),
    fc.constantFrom("\n", "\r\n"),
  ).map(([lines, newline]) => lines.join(newline));

  checkProperty(
    fc.property(documents, fc.integer({ min: 1, max: 9 }), (text, step) => {
      const parseGrowing = createGrowingParser();
      for (let end = 0; end < text.length; end += step) parseGrowing(text.slice(0, end));
      assertEquals(parseGrowing(text), parse(text));
    }),
    { numRuns: 300 },
  );
});

Deno.test("a formula with blank lines is one block, however it has grown", () => {
  for (const before of ["So:", "> quoted", "- item"]) {
    const text = `One\n\nTwo\n\n${before}\n$$\na\n\nb\n\nc\n\nd\n\n$$\n\nEnd`;
    const parseGrowing = createGrowingParser();
    for (let end = 0; end <= text.length; end++) {
      assertEquals(parseGrowing(text.slice(0, end)), parse(text.slice(0, end)));
    }
  }
});

Deno.test("finished blocks are not parsed again", () => {
  const parseGrowing = createGrowingParser();
  const text = "One\n\nTwo\n\nThree\n\nFour";
  assertStrictEquals(parseGrowing(text)[1], parseGrowing(`${text} and more`)[1]);
});

Deno.test("a text that is replaced starts afresh", () => {
  const parseGrowing = createGrowingParser();
  parseGrowing("One\n\nTwo\n\nThree\n\nFour");
  assertEquals(parseGrowing("Other").map(textIn), ["Other"]);
});

Deno.test("past the limits, the rest of a text is shown as it was written", () => {
  for (const text of ["*a*\n\n".repeat(25_000), `${"word ".repeat(20)}*a*\n\n`.repeat(2500)]) {
    const blocks = parse(text);
    const parseGrowing = createGrowingParser();
    parseGrowing(text.slice(0, -9));
    assertEquals(parseGrowing(text), blocks);
    assertEquals(blocks.at(-1).props.class, "verbatim");
    assertEquals(blocks.map(textIn).join("").match(/a/g).length, text.match(/a/g).length);
  }
});
