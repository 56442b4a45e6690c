import { assert, assertEquals, assertRejects } from "@std/assert";
import { dirname } from "node:path";
import { sql } from "../../../server/store/database/sql.ts";
import { eraseUser } from "../../../server/store/erasure.ts";
import { asOperator } from "../../support/acting.ts";
import { markedWords, marksOnDisk } from "../../support/disk.ts";
import { openEngine } from "../../support/engine.ts";
import { createFakeClock } from "../../support/fake_clock.ts";
import { createWorld } from "../../support/in_process.ts";
import { until } from "../../support/process.ts";

Deno.test("an erasure that is interrupted", async (t) => {
  await using world = await createWorld();
  const { database } = world;
  const clock = createFakeClock(Date.now());
  const server = await world.start({ clock });
  const talker = await world.start();
  const user = await talker.signIn();
  await user.say(markedWords(1));
  const { id } = await user.get("/api/me");
  const isOnDisk = async () => (await marksOnDisk(dirname(database.path))).has(1);
  const accounts = () => database.read(sql`SELECT disabled FROM users WHERE id = ${id}`);

  /** Erases the user as a process would that is killed once it has recorded `action`. */
  function eraseUntil(action) {
    const operator = asOperator(database);
    async function write(...steps) {
      const rows = await operator.write(...steps);
      if (steps.some((step) => step.action === action)) throw new Error("killed");
      return rows;
    }
    return assertRejects(() => eraseUser({ ...operator, write }, id), Error, "killed");
  }

  await t.step("leaves the account disabled, if it leaves it at all", async () => {
    await eraseUntil("account.erasure_begun");
    assertEquals(await accounts(), [{ disabled: 1 }]);
  });

  await t.step(
    "is scrubbed by a running server, which warns while a reader prevents that",
    async () => {
      const reader = openEngine(`file:${database.path}`);
      reader.exec("BEGIN; SELECT count(*) FROM messages");
      await eraseUntil("account.erased");
      assertEquals(await accounts(), []);
      const whileTimePasses = (probe, what) => until(() => (clock.advance(1_000), probe()), what);
      await whileTimePasses(
        () => server.logs.some(({ message }) => message === "erased text is still on the disk"),
        "the warning",
      );
      assert(await isOnDisk());

      reader.exec("ROLLBACK");
      const isSettled = async () =>
        (await database.read(sql`SELECT 1 FROM scrubs_due`)).length === 0;
      await whileTimePasses(isSettled, "the scrub");
      assert(!await isOnDisk());
      reader.close();
    },
  );
});
