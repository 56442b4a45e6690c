import { assertEquals } from "@std/assert";
import { gather } from "../../server/gather.ts";

Deno.test("gather() waits longer after a fuller run, up to its limit, and not when idle", async () => {
  let now = 0;
  const clock = {
    elapsed: () => now,
    after(ms, callback) {
      now += ms;
      queueMicrotask(callback);
    },
  };
  const runs = [];
  const spacing = { leastMs: 5, perCallMs: 2, mostMs: 50 };
  const call = gather({ spacing, clock, queue: (run) => run() }, (items) => {
    runs.push({ at: now, calls: items.length });
  });
  const together = (count) => Promise.all(Array.from({ length: count }, call));

  for (const count of [1, 10, 100, 1]) await together(count);
  now = 1_000;
  await together(1);
  assertEquals(runs, [
    { at: 0, calls: 1 },
    { at: 7, calls: 10 },
    { at: 32, calls: 100 },
    { at: 82, calls: 1 },
    { at: 1_000, calls: 1 },
  ]);
});
