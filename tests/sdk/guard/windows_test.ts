import { assert, assertEquals, assertRejects } from "@std/assert";
import fc from "fast-check";
import { OVERLAP, ScannedWindows } from "../../../sdk/guard/windows.ts";
import { checkProperty } from "../../support/properties.ts";

async function feed(text, size, scan, seen = { shown: "", volume: 0 }) {
  const windows = new ScannedWindows(async (window) => {
    seen.volume += window.length;
    return await scan(window);
  }, (piece) => {
    assert(piece.isWellFormed());
    seen.shown += piece;
  });
  const characters = [...text];
  for (let at = 0; at < characters.length; at += size) {
    windows.push(characters.slice(at, at + size).join(""));
    for (let tick = 0; tick < 6; tick++) await null;
  }
  await windows.flush();
  return seen;
}

const size = fc.integer({ min: 1, max: 300 });

Deno.test("secrets are masked as if the text were scanned whole, wherever windows fall", async () => {
  const word = fc.oneof(
    fc.constantFrom("😀😀", "plain", "\n", "a, b.", "filler ".repeat(30)),
    fc.integer({ min: 1, max: 150 }).map((length) => `key: ${"7".repeat(length)}`),
  );
  const mask = (text) => text.replace(/(?<=key: )7+/g, "[hidden]");
  await checkProperty(
    fc.asyncProperty(
      fc.array(word, { minLength: 1, maxLength: 60, size: "max" }),
      size,
      async (words, size) => {
        const text = words.join(" ");
        const { shown, volume } = await feed(text, size, mask);
        assertEquals(shown, mask(text));
        assert(volume <= 5 * text.length);
      },
    ),
    { numRuns: 300 },
  );
});

Deno.test("no part of a blocked phrase is shown, wherever it falls", async () => {
  const phrase = `!${"?".repeat(OVERLAP - 2)}!`;
  const refuse = (window) =>
    window.includes(phrase) ? Promise.reject(new Error("blocked")) : window;
  await checkProperty(
    fc.asyncProperty(fc.nat(3000), size, async (place, size) => {
      const seen = { shown: "", volume: 0 };
      const text = "a".repeat(place) + phrase + "b".repeat(500);
      await assertRejects(() => feed(text, size, refuse, seen), Error, "blocked");
      assertEquals(seen.shown.replaceAll("a", ""), "");
    }),
  );
});

Deno.test("a long answer is scanned little more than once", async () => {
  const { shown, volume } = await feed("word ".repeat(20_000), 5, (window) => window);
  assertEquals(shown.length, 100_000);
  assert(volume < 125_000, `${volume}`);
});

for (
  const [name, hide] of [["as long", (value) => "X".repeat(value.length)], ["shorter", () => "#"]]
) {
  Deno.test(`300 rows with a value each stream, under masks that are ${name}`, async () => {
    const mask = (text) => text.replace(/(?<=card )\d[\d ]*\d/g, hide);
    for (const separator of ["\n", ", "]) {
      const rows = Array.from({ length: 300 }, (_, row) => `card 4111 1111 1111 ${1000 + row}`);
      const text = rows.join(separator);
      let shown = "";
      const windows = new ScannedWindows(
        (window) => Promise.resolve(mask(window)),
        (piece) => shown += piece,
      );
      for (const piece of text.match(/[^]{1,4}/g)) await windows.push(piece);
      assert(shown.length > 0.7 * mask(text).length, `${shown.length} characters were shown`);
      await windows.flush();
      assertEquals(shown, mask(text));
    }
  });
}
