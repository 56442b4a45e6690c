import { assert, assertEquals, assertRejects } from "@std/assert";
import fc from "fast-check";
import { openDatabase, StorageError } from "../../../server/store/database/database.ts";
import { each, sql } from "../../../server/store/database/sql.ts";
import { VERSION_1 } from "../../../server/store/schema/version_1.ts";
import { scrub } from "../../../server/store/scrub.ts";
import { markedWords, marksOnDisk } from "../../support/disk.ts";
import { temporaryFolder } from "../../support/process.ts";
import { checkProperty } from "../../support/properties.ts";

const MARK_DUE = sql`INSERT INTO scrubs_due VALUES (NULL)`;

async function openStore(migrations) {
  const folder = temporaryFolder();
  const url = `file:${folder.path}/chat.db`;
  const database = await openDatabase({ url }, { migrations });
  return {
    url,
    database,
    marks: () => marksOnDisk(folder.path),
    [Symbol.asyncDispose]: () => database.close().then(folder[Symbol.dispose]),
  };
}

/** Fills a table and deletes its odd rows, which leaves some of them in unused space. */
async function leaveWordsBehind({ database, marks }) {
  const rows = Array.from({ length: 2_000 }, (_, row) => markedWords(row, 1 + row * 37 % 23));
  await database.write(
    sql`CREATE TABLE notes (row INTEGER PRIMARY KEY, text TEXT UNIQUE)`,
    sql`INSERT INTO notes SELECT key, value FROM ${each(rows)} ORDER BY key * 7919 % 2000`,
    sql`DELETE FROM notes WHERE row % 2`,
  );
  await database.read(sql`PRAGMA wal_checkpoint(TRUNCATE)`);
  assert([...await marks()].some((mark) => mark % 2));
}

async function assertOnlyEvenRows({ database, marks }) {
  assertEquals([...await marks()].filter((mark) => mark % 2), []);
  assertEquals(
    await database.read(sql`SELECT text FROM notes ORDER BY row`),
    Array.from({ length: 1_000 }, (_, half) => ({
      text: markedWords(2 * half, 1 + 2 * half * 37 % 23),
    })),
  );
  assertEquals(await database.read(sql`PRAGMA integrity_check`), [{ integrity_check: "ok" }]);
}

Deno.test("a scrub clears the unused space of any table and index, and nothing else", async () => {
  await using store = await openStore();
  await leaveWordsBehind(store);
  await store.database.write(MARK_DUE);
  assert(await scrub(store.database));
  await assertOnlyEvenRows(store);
});

Deno.test("a scrub that is stopped stays due", async () => {
  await using store = await openStore();
  await leaveWordsBehind(store);
  await store.database.write(MARK_DUE);
  assert(!await scrub(store.database, AbortSignal.abort()));
  assert(await scrub(store.database));
  await assertOnlyEvenRows(store);
});

Deno.test("what an erasure left in format 1 is scrubbed after the upgrade", async () => {
  await using store = await openStore([VERSION_1]);
  await leaveWordsBehind(store);
  await store.database.write(MARK_DUE, sql`DELETE FROM scrubs_due`);
  const upgraded = await openDatabase({ url: store.url });
  await scrub(upgraded).finally(upgraded.close);
  await assertOnlyEvenRows(store);
});

Deno.test("a scrub refuses a file whose pages it could misread", async () => {
  await using store = await openStore();
  await store.database.read(sql`PRAGMA auto_vacuum = FULL`);
  await store.database.read(sql`VACUUM`);
  await store.database.write(MARK_DUE);
  await assertRejects(() => scrub(store.database), StorageError, "auto_vacuum");
});

Deno.test("no erased word stays in the search index, whatever is indexed meanwhile", async () => {
  const round = fc.record({
    sizes: fc.array(fc.constantFrom(1, 30, 1_000, 20_000), { minLength: 1, maxLength: 5 }),
    keptOneIn: fc.integer({ min: 2, max: 4 }),
    busy: fc.boolean(),
  });
  const rounds = fc.array(round, { minLength: 4, maxLength: 4 });
  const property = fc.asyncProperty(rounds, async (rounds) => {
    await using store = await openStore();
    const { database } = store;
    let rows = 0;
    const index = (size) =>
      database.write(
        sql`INSERT INTO search (rowid, terms) VALUES (${++rows}, ${markedWords(rows, size)})`,
      );

    for (const { sizes, keptOneIn, busy } of rounds) {
      for (const size of sizes) await index(size);
      await database.write(sql`DELETE FROM search WHERE rowid % ${keptOneIn}`, MARK_DUE);
      const scrubbing = scrub(database);
      if (busy) { for (const size of [1, 1, 1, 1, 1]) await index(size); }
      assert(await scrubbing);

      const live = await database.read(sql`SELECT rowid AS row FROM search`);
      assertEquals(await store.marks(), new Set(live.map(({ row }) => row)));
      await database.write(sql`INSERT INTO search (search) VALUES ('integrity-check')`);
    }
  });
  await checkProperty(property, { numRuns: 12, unbiased: true, endOnFailure: true });
});
