import { assert, assertEquals, assertRejects } from "@std/assert";
import fc from "fast-check";
import { makeSamples } from "../../../bench/guard/samples.ts";
import { createGuard, WithheldError } from "../../../sdk/guard/mod.ts";
import { checkProperty, SEED } from "../../support/properties.ts";

const FILLER = "Nothing to see here. ".repeat(30);
const CARD = "4111 1111 1111 1111";
const guard = createGuard();

async function pipe(text, size, stream, shown = []) {
  const pieces = text.match(new RegExp(`[^]{1,${size}}`, "g"));
  for await (const piece of ReadableStream.from(pieces).pipeThrough(stream)) shown.push(piece);
  return shown;
}

Deno.test("a stream masks as if the answer were read whole, under any split", async () => {
  const samples = makeSamples(2, SEED).filter(({ kind }) => kind !== "national_id").map((
    { text },
  ) => text);
  const parts = fc.array(fc.oneof(fc.constantFrom(...samples), fc.constant(FILLER)), {
    minLength: 1,
  });
  await checkProperty(
    fc.asyncProperty(parts, fc.integer({ min: 1, max: 40 }), async (parts, size) => {
      const text = parts.join("\n\n");
      const shown = await pipe(text, size, guard.stream());
      assertEquals(shown.join(""), guard.scan({ subject: "answer", text }).text);
    }),
    { numRuns: 200 },
  );
});

Deno.test("an answer of 300 rows with a card each streams", async () => {
  const shown = await pipe(`| Ada | ${CARD} |\n`.repeat(300), 4, guard.stream());
  assertEquals(shown.join(""), "| Ada | [CARD] |\n".repeat(300));
  assert(shown.length > 10);
});

Deno.test("a scanner reads no value, and the reader gets their own back", async () => {
  const session = guard.session();
  session.mask(CARD);
  const read = [];
  const scanner = { scan: ({ text }) => (read.push(text), { verdict: "allowed", text }) };
  const shown = await pipe("[CARD_1], 5500000000000004 [", 3, guard.stream({ session, scanner }));
  assertEquals([shown.join(""), read], [`${CARD}, [CARD] [`, ["[CARD_1], [CARD] ["]]);
  assertEquals(await pipe("ab[CARD_1]", 2, guard.stream({ session, rules: false })), ["ab", CARD]);
});

Deno.test("a blocked value, or a scanner that fails, ends the stream after the clean part", async () => {
  const scanner = {
    scan: ({ text }) =>
      text.includes(CARD) ? Promise.reject(new Error()) : { verdict: "allowed", text },
  };
  for (const rest of ["", FILLER]) {
    for (
      const [stream, message] of [
        [createGuard({ card: "block" }).stream(), "was blocked: card"],
        [guard.stream({ rules: false, scanner }), "could not be scanned"],
      ]
    ) {
      const shown = [];
      await assertRejects(
        () => pipe(`${FILLER}${CARD} ${rest}`, 5, stream, shown),
        WithheldError,
        message,
      );
      assert(shown.length > 0 && FILLER.startsWith(shown.join("")));
    }
  }
});
