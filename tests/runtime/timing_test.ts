import { assertEquals } from "@std/assert";
import { createPause } from "../../runtime/timing.ts";

Deno.test("work that awaits its pause lets a timer run", async () => {
  let hasRun = false;
  setTimeout(() => hasRun = true);
  const pause = createPause();
  for (const end = Date.now() + 5_000; !hasRun && Date.now() < end;) await pause();
  assertEquals(hasRun, true);
});
