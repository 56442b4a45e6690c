import { assertEquals, assertNotMatch } from "@std/assert";
import fc from "fast-check";
import { layOut, spellOut } from "../../../server/web/client/tools/spelling.ts";
import { checkProperty } from "../../support/properties.ts";

const stretchesOf = (json) => layOut(json).flatMap(({ tokens }) => tokens.flatMap(spellOut));
const oddIn = (text) =>
  stretchesOf(JSON.stringify(text)).filter(({ odd }) => odd).map(({ text }) => text).join("");

Deno.test("arguments as shown mean what is sent, and hold nothing unseen", () => {
  const anyText = fc.string({ unit: "binary" });
  const values = fc.dictionary(anyText, fc.oneof(anyText, fc.jsonValue()));
  checkProperty(
    fc.property(values, (value) => {
      const json = JSON.stringify(value);
      const shown = stretchesOf(json).map(({ text }) => text).join("").replaceAll("\n", "");
      assertEquals(JSON.parse(shown), JSON.parse(json));
      assertNotMatch(shown, /[\p{C}\p{Default_Ignorable_Code_Point}]/u);
    }),
  );
});

Deno.test("what misleads is marked, and ordinary writing is not", () => {
  const marked = {
    "a\u200Bb\u00A0c": "\\u200b\\u00a0",
    "hi\u{E0041}": "\\udb40\\udc41",
    "p\u0430ypal": "\\u0430",
    "..\uFF0Fetc": "\\uff0f",
    "Zoë, Привет, γειά, مرحبا, 日本語、Tiếng Việt, हिन्दी 🙂\n\t\\u0041": "",
  };
  for (const [text, odd] of Object.entries(marked)) assertEquals(oddIn(text), odd);
  assertEquals(layOut('{"id":12345678901234567890}')[1].tokens.at(-1), "12345678901234567890");
});
