import { assertEquals } from "@std/assert";
import fc from "fast-check";
import { createGuard } from "../../../sdk/guard/mod.ts";
import { maskPieces } from "../../../server/files/masking.ts";
import { Masking } from "../../../server/scanning/masking.ts";
import { maskLong, WHOLE_LENGTH } from "../../../server/scanning/long_text.ts";
import { CARD, ENV_FILE, KEY, PASSWORD } from "../../support/guard.ts";
import { checkProperty } from "../../support/properties.ts";

const table = Array.from({ length: 1_500 }, (_, row) => `| user${row} | Zq8v${row}Lm2x! |\n`);
const STRETCHES = [
  "Some plain words. ".repeat(1_100),
  "A line of a log\r\n".repeat(1_300),
  "字".repeat(17_000),
  ` ${CARD} ${KEY} `.repeat(300),
  ` Signed in with ${PASSWORD} `,
  `\n${ENV_FILE}\n`,
  `\n| Name | Password |\n|---|---|\n${table.join("")}The end\n`,
];

Deno.test("a text that is masked in pieces hides what it would hide in one", async () => {
  const guard = createGuard();
  const placesOf = ({ findings }) => findings.map(({ start, end }) => `${start}-${end}`).join();
  const texts = fc.array(fc.constantFrom(...STRETCHES), { minLength: 6, maxLength: 12 });
  await checkProperty(
    fc.asyncProperty(texts, async (stretches) => {
      const [text, session] = [stretches.join("").padEnd(WHOLE_LENGTH + 1), guard.session()];
      const masked = await maskLong(text, session.mask);
      assertEquals(placesOf(masked), placesOf(guard.session().mask(text)));
      assertEquals(session.restore(masked.text, "text"), text);
    }),
    { numRuns: 20, endOnFailure: true },
  );
});

const people = (count) =>
  Array.from({ length: count }, (_, row) => `Person ${row} of Leeds,${2_134_500 + row}17\n`);
const numbersIn = (text) => text.match(/\d{9}/g)?.length ?? 0;

Deno.test("a column of identity numbers is masked to its end, however far its heading is", async () => {
  const guard = createGuard();
  // The middle digits of a number are never 00.
  const rows = people(15_000).filter((row) => !/,\d{3}00/.test(row));
  const text = `name,ssn\n${rows.join("")}`;
  assertEquals([text.length > WHOLE_LENGTH, numbersIn(text)], [true, rows.length]);
  const { text: masked } = await maskLong(text, guard.session().mask);
  assertEquals([numbersIn(masked), masked.split("ssn").length], [0, 2]);

  const policy = { masking: () => new Masking(guard, []) };
  const file = maskPieces(text.match(/(?:.*\n){1,2000}/g), policy.masking(), policy);
  assertEquals(numbersIn((await Array.fromAsync(file, ({ text }) => text)).join("")), 0);
});

Deno.test("a question's numbers are masked when only its last words name them", async () => {
  const text = `${people(4_000).join("")}Are these SSNs valid?`;
  assertEquals(numbersIn((await maskLong(text, createGuard().session().mask)).text), 0);
});
