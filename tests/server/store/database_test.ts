import { assert, assertEquals, assertRejects } from "@std/assert";
import { createClient } from "@libsql/client";
import fc from "fast-check";
import { systemClock } from "../../../runtime/clock.ts";
import { Conflict, openDatabase, StorageError } from "../../../server/store/database/database.ts";
import { MIGRATIONS } from "../../../server/store/schema/migrations.ts";
import { indexTerms, matchExpressions } from "../../../server/conversations/search_terms.ts";
import { each, sql } from "../../../server/store/database/sql.ts";
import { holdWriteLock } from "../../support/engine.ts";
import { startHrana } from "../../support/hrana.ts";
import { listen } from "../../../demo/stand_ins/listen.ts";
import { sleep } from "../../../demo/stand_ins/model.ts";
import { temporaryFolder, until } from "../../support/process.ts";
import { checkProperty } from "../../support/properties.ts";

const NOTES = [sql`CREATE TABLE notes (text TEXT)`];

function temporaryDatabase() {
  const folder = temporaryFolder();
  const path = `${folder.path}/new/chat.db`;
  const opened = [];
  return {
    path,
    url: `file:${path}`,
    async open(migrations, clock) {
      opened.push(await openDatabase({ url: `file:${path}` }, { migrations, clock }));
      return opened.at(-1);
    },
    async [Symbol.asyncDispose]() {
      for (const database of opened) await database.close();
      folder[Symbol.dispose]();
    },
  };
}

const notes = async (database) =>
  (await database.read(sql`SELECT text FROM notes`)).map(({ text }) => text);

Deno.test("a statement that has failed runs with its new arguments the next time", async () => {
  await using file = temporaryDatabase();
  const database = await file.open([NOTES]);
  const parse = (text) => database.read(sql`SELECT json(${text}) AS parsed`);
  await assertRejects(() => parse("{"), StorageError);
  assertEquals(await parse("[ 1 ]"), [{ parsed: "[1]" }]);

  const insert = (text) => database.write(sql`INSERT INTO notes VALUES (json(${text}))`);
  await assertRejects(() => insert("{"), StorageError);
  await insert("2");
  await insert("3");
  assertEquals(await notes(database), ["2", "3"]);
});

Deno.test("reads that are made together each get their own rows, or their own failure", async () => {
  await using file = temporaryDatabase();
  const database = await file.open([NOTES]);
  const outcomes = await Promise.allSettled(
    ["1", "{", "3"].map((text) => database.read(sql`SELECT json(${text}) AS parsed`)),
  );
  assertEquals(
    outcomes.map(({ value, reason }) => value ?? reason.name),
    [[{ parsed: "1" }], "StorageError", [{ parsed: "3" }]],
  );
});

Deno.test("a new database is private, durable and in WAL mode", async () => {
  await using file = temporaryDatabase();
  const database = await file.open();
  assertEquals(Deno.statSync(file.path).mode & 0o777, 0o600);
  assertEquals((await database.read(sql`PRAGMA journal_mode`))[0].journal_mode, "wal");
  assertEquals((await database.read(sql`PRAGMA synchronous`))[0].synchronous, 2);
});

Deno.test("no write is lost to a lock, neither the one that met it nor a later one", async () => {
  await using file = temporaryDatabase();
  const database = await file.open([NOTES]);
  const other = createClient({ url: file.url });
  const lock = await other.transaction("write");

  const waiting = database.write(sql`INSERT INTO notes VALUES ('during')`);
  await sleep(200);
  assertEquals(await notes(database), []);
  await lock.commit();
  await waiting;
  await database.write(sql`INSERT INTO notes VALUES ('after')`);

  const { rows } = await other.execute("SELECT text FROM notes");
  other.close();
  assertEquals(rows.map(({ text }) => text), ["during", "after"]);
});

Deno.test("a failed write changes nothing, and harms no write beside it", async () => {
  await using file = temporaryDatabase();
  const database = await file.open([NOTES]);
  const results = await Promise.allSettled([
    database.write(sql`INSERT INTO notes VALUES ('lost')`, sql`INSERT INTO missing VALUES (1)`),
    database.write(sql`INSERT INTO notes VALUES ('kept')`),
  ]);
  assertEquals(results.map(({ status }) => status), ["rejected", "fulfilled"]);
  assertEquals(await notes(database), ["kept"]);
});

const note = (text) => sql`INSERT INTO notes VALUES (${text})`;
const STRICT_NOTES = [sql`CREATE TABLE notes (text TEXT NOT NULL UNIQUE CHECK (text != 'bad'))`];
const outcomes = async (writes) =>
  (await Promise.allSettled(writes)).map(({ reason }) => reason?.name ?? "ok");

Deno.test("writes that wait together share a commit, and each gets its own rows", async () => {
  await using file = temporaryDatabase();
  const database = await file.open([NOTES]);
  await database.read(sql`PRAGMA wal_checkpoint(TRUNCATE)`);
  const texts = Array.from({ length: 50 }, (_, index) => `${index}`);
  assertEquals(
    await Promise.all(texts.map((text) => database.write(sql`${note(text)} RETURNING text`))),
    texts.map((text) => [[{ text }]]),
  );
  // Each commit logs the table's one page.
  assertEquals((await database.read(sql`PRAGMA wal_checkpoint`))[0].log, 1);
});

Deno.test("whichever writes of a shared commit fail, exactly the others are kept", async () => {
  await using file = temporaryDatabase();
  const database = await file.open([STRICT_NOTES]);
  const endings = [
    ["ok", sql`SELECT 1`],
    ["Conflict", note("bad")],
    ["Conflict", sql`${note(null)} RETURNING 1`],
    ["Conflict", sql`INSERT OR ROLLBACK INTO notes VALUES ('bad')`],
    ["StorageError", sql`nonsense`],
  ];
  await checkProperty(
    fc.asyncProperty(fc.array(fc.constantFrom(...endings)), async (writes) => {
      await database.write(sql`DELETE FROM notes`);
      assertEquals(
        await outcomes(writes.map(([, ending], index) => database.write(note(index), ending))),
        writes.map(([outcome]) => outcome),
      );
      assertEquals(
        await notes(database),
        writes.flatMap(([outcome], index) => outcome === "ok" ? [`${index}`] : []),
      );
    }),
    { numRuns: 50 },
  );
});

Deno.test("a write that does not fit fails alone", async () => {
  await using file = temporaryDatabase();
  const database = await file.open([NOTES]);
  await database.read(sql`PRAGMA max_page_count = 10`);
  const texts = ["first", "before", "x".repeat(100_000), "after"];
  assertEquals(
    await outcomes(texts.map((text) => database.write(note(text)))),
    ["ok", "ok", "StorageError", "ok"],
  );
  assertEquals(await notes(database), ["first", "before", "after"]);
});

for (const kind of ["file", "server"]) {
  Deno.test(`a broken constraint is a Conflict, on a ${kind}`, async () => {
    await using file = temporaryDatabase();
    await (await file.open([STRICT_NOTES])).write(note("taken"));
    await using server = await startHrana(file.url);
    const { url } = { file, server }[kind];
    const database = await openDatabase({ url }, { migrations: [STRICT_NOTES] });
    for (const text of ["taken", "bad", null]) {
      for (const statement of [note(text), sql`${note(text)} RETURNING 1`]) {
        await assertRejects(() => database.write(note("lost"), statement), Conflict);
      }
    }
    assertEquals(await outcomes([database.write(sql`nonsense`)]), ["StorageError"]);
    assertEquals(await notes(database), ["taken"]);
    await database.close();
  });
}

Deno.test("the stand-in server takes and gives strings of up to 5,000,000 bytes", async () => {
  await using file = temporaryDatabase();
  await file.open([NOTES]);
  await using server = await startHrana(file.url);
  const database = await openDatabase({ url: server.url }, { migrations: [NOTES] });
  const longest = "é".repeat(2_500_000);
  assertEquals(
    await outcomes([
      database.read(sql`SELECT ${longest}`),
      database.write(note(`${longest}!`)),
      database.read(sql`SELECT ${longest} || '!'`),
    ]),
    ["ok", "StorageError", "StorageError"],
  );
  await database.close();
});

Deno.test("timers run during a slow query", async () => {
  await using file = temporaryDatabase();
  const database = await file.open([NOTES]);
  const slow = database.read(sql`SELECT sum(value) FROM generate_series(1, 20000000)`);
  assertEquals(await Promise.race([slow, sleep(1).then(() => "timer")]), "timer");
  await slow;
});

Deno.test("closing finishes the writes that were sent, and fails later calls", async () => {
  await using file = temporaryDatabase();
  const database = await file.open([NOTES]);
  const writes = outcomes(["a", "b"].map((text) => database.write(note(text))));
  await database.close();
  assertEquals(await writes, ["ok", "ok"]);
  await assertRejects(() => notes(database), StorageError);
  await assertRejects(() => database.write(note("c")), StorageError);
});

Deno.test("a write gives up on a lock, but a migration outwaits it", async () => {
  await using file = temporaryDatabase();
  let minutes = 0;
  const racingClock = { ...systemClock, elapsed: () => 60_000 * minutes++ };
  const database = await file.open([NOTES], racingClock);
  let opening;
  {
    using _lock = await holdWriteLock(file.url);
    await assertRejects(() => database.write(note("late")), StorageError, "SQLITE_BUSY");
    assertEquals(await database.writeUnlessLocked(sql`${note("late")} RETURNING 1`), []);
    opening = file.open([NOTES, [note("migrated")]], racingClock);
    await Promise.race([opening, until(() => minutes > 10)]);
  }
  assertEquals(await notes(await opening), ["migrated"]);
});

Deno.test("text is not cut at NUL, bound alone or in a list", async () => {
  await using file = temporaryDatabase();
  const database = await file.open([NOTES]);
  await database.write(
    sql`INSERT INTO notes VALUES (${"a\0b"}), (${5})`,
    sql`INSERT INTO notes SELECT value FROM ${each(["c\0d", "\\u0000"])}`,
  );
  assertEquals(await notes(database), ["a\uFFFDb", "5", "c\uFFFDd", "\\u0000"]);
});

Deno.test("migrations keep the data, and one that fails leaves no trace", async () => {
  await using file = temporaryDatabase();
  await (await file.open([NOTES])).write(sql`INSERT INTO notes VALUES ('old')`);
  const second = [sql`INSERT INTO notes VALUES ('new')`];
  await assertRejects(() => file.open([NOTES, [...second, sql`nonsense`]]));
  for (const _ of [1, 2]) {
    assertEquals(await notes(await file.open([NOTES, second])), ["old", "new"]);
  }
});

Deno.test("a database from a later release is refused, untouched", async () => {
  await using file = temporaryDatabase();
  const later = await file.open([...MIGRATIONS, NOTES]);
  await later.read(sql`PRAGMA journal_mode = DELETE`);
  const before = Deno.readFileSync(file.path);
  await assertRejects(() => file.open(), Error, "upgrade Gatehouse");
  assertEquals(Deno.readFileSync(file.path), before);
});

Deno.test("any text finds itself in its owner's index, and in no one else's", async () => {
  await using file = temporaryDatabase();
  const database = await file.open();
  const finds = async (owner, query) =>
    (await database.read(
      sql`SELECT 1 FROM search WHERE search MATCH ${matchExpressions(owner, query)[1]}`,
    )).length;
  const text = fc.oneof(
    fc.string({ unit: "grapheme" }),
    fc.string({ unit: "binary" }),
    fc.string(),
  );
  await checkProperty(
    fc.asyncProperty(text, async (text) => {
      fc.pre(matchExpressions(1, text) !== undefined);
      await database.write(
        sql`DELETE FROM search`,
        sql`INSERT INTO search VALUES (${await indexTerms(1, text)})`,
      );
      assert(await finds(1, text) && !await finds(11, text));
    }),
  );
});

Deno.test("a database server's redirect is not followed", async () => {
  let followed = false;
  await using elsewhere = listen(() => (followed = true, new Response()));
  await using server = listen(() => Response.redirect(elsewhere.url, 307));
  await assertRejects(() => openDatabase({ url: server.url }));
  assert(!followed);
});
