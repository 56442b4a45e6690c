import { assert, assertEquals } from "@std/assert";
import fc from "fast-check";
import { createLog } from "../../runtime/log.ts";
import { checkProperty } from "../support/properties.ts";

const options = { sanitizeOps: false };
const decode = (bytes) => new TextDecoder().decode(Uint8Array.from(bytes));

Deno.test(
  "a stalled log keeps a bounded number of lines, and counts the rest",
  options,
  async () => {
    const reader = Promise.withResolvers();
    let text = "";
    const { log, flush, droppedLines } = createLog(async (bytes) => {
      await reader.promise;
      text += decode(bytes);
      return bytes.length;
    });
    log("info", "first");
    await Promise.race([flush(), Promise.resolve()]);
    for (let n = 0; n < 10_000; n++) log("info", "x".repeat(1000));
    reader.resolve();
    await flush();

    const lines = text.trim().split("\n").map((line) => JSON.parse(line));
    const { message, count } = lines.pop();
    assert(text.length < 4_100_000);
    assertEquals([message, count], ["log lines dropped", droppedLines()]);
    assertEquals(lines.length + count, 10_001);
  },
);

Deno.test(
  "whichever writes fail or fall short, each line is written or counted",
  options,
  async () => {
    // Each number is how many bytes one write takes; 0 is a failure.
    const writes = fc.array(fc.oneof(fc.constant(0), fc.integer({ min: 1, max: 200 })), {
      size: "medium",
    });
    await checkProperty(
      fc.asyncProperty(writes, async ([...sizes]) => {
        const output = [];
        const { log, flush, droppedLines } = createLog((bytes) => {
          const taken = bytes.subarray(0, sizes.shift());
          output.push(...taken);
          return taken.length > 0
            ? Promise.resolve(taken.length)
            : Promise.reject(new Error("full"));
        });
        let logged = 0;
        do {
          for (const _ of [1, 2]) log("info", "é", { n: logged++ });
          await flush();
        } while (sizes.length > 0);
        await flush();

        const lines = decode(output).match(/^.*\}$/gm).map((line) => JSON.parse(line));
        const counted = lines.reduce((sum, { count = 0 }) => sum + count, 0);
        assertEquals(counted, droppedLines());
        assertEquals(lines.filter(({ message }) => message === "é").length + counted, logged);
      }),
    );
  },
);
