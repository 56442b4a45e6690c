import { assertEquals } from "@std/assert";
import fc from "fast-check";
import { createGuard } from "../../../sdk/guard/mod.ts";
import { maskLong } from "../../../server/scanning/long_text.ts";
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
      const [text, session] = [stretches.join(""), guard.session()];
      const masked = await maskLong(text, session.mask);
      assertEquals(placesOf(masked), placesOf(guard.session().mask(text)));
      assertEquals(session.restore(masked.text, "text"), text);
    }),
    { numRuns: 20, endOnFailure: true },
  );
});
