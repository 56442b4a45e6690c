import { assertEquals } from "@std/assert";
import fc from "fast-check";
import { appendPart } from "../../../server/conversations/parts.ts";
import { endOf, EventLog } from "../../../server/turns/event_log.ts";
import { checkProperty } from "../../support/properties.ts";

const prose = fc.record({
  kind: fc.constantFrom("text", "text", "reasoning"),
  text: fc.oneof(fc.string({ minLength: 1, unit: "grapheme" }), fc.constant("long ".repeat(300))),
}, { noNullPrototype: true });
const part = fc.oneof({ arbitrary: prose, weight: 4 }, {
  arbitrary: fc.constant({ kind: "tool_refused" }),
  weight: 1,
});
const joined = (entries) => entries.map(({ part }) => part).reduce(appendPart, []);

Deno.test("a reader gets each part once, whenever it reads and from whichever copy", () => {
  const step = fc.record({
    part,
    saves: fc.boolean(),
    reads: fc.constantFrom("", "log", "mirror"),
  });
  checkProperty(
    fc.property(
      fc.array(step, { maxLength: 40 }),
      fc.integer({ min: 1, max: 5_000 }),
      (steps, size) => {
        const [log, mirror] = [new EventLog(), new EventLog()];
        const received = [];
        const readOn = (copy) =>
          received.push(...copy.read(received.length && endOf(received.at(-1)), size));
        for (const { part, saves, reads } of steps) {
          log.append(part);
          if (saves) mirror.catchUp([...log.read(0, size)]);
          if (reads) readOn(reads === "log" ? log : mirror);
        }
        readOn(log);
        assertEquals(joined(received), joined(steps));
      },
    ),
  );
});
