import { assertEquals } from "@std/assert";
import fc from "fast-check";
import { KnownValues } from "../../../sdk/guard/masking/known_values.ts";
import { checkProperty } from "../../support/properties.ts";

// Marks, so that no value is ever inside a word; and only two, so that values overlap often.
const marks = (minLength, maxLength) =>
  fc.string({ unit: fc.constantFrom("+", "-"), minLength, maxLength, size: "max" });

Deno.test("the longest known value is found at each end, however values and texts alternate", () => {
  checkProperty(
    fc.property(fc.array(fc.tuple(marks(4, 9), marks(0, 60))), (steps) => {
      const known = new KnownValues();
      const values = [];
      for (const [value, text] of steps) {
        known.add(value, "secret");
        values.push(value);
        const expected = [...text].flatMap((_, index) => {
          const end = index + 1;
          const lengths = values.map((value) => text.endsWith(value, end) ? value.length : 0);
          const start = end - Math.max(...lengths);
          return start < end ? [{ kind: "secret", start, end }] : [];
        });
        assertEquals(known.find(text), expected);
      }
    }),
    { numRuns: 500 },
  );
});
