import { assertEquals } from "@std/assert";
import { openDatabase } from "../../../server/store/database/database.ts";
import { openEngine } from "../../../server/store/database/engine.ts";
import { MIGRATIONS } from "../../../server/store/schema/migrations.ts";
import { createFakeClock, passTime } from "../../support/fake_clock.ts";
import { startHrana } from "../../support/hrana.ts";
import { temporaryFolder } from "../../support/process.ts";
import { assertCheck, checkUp } from "./rig.ts";

/** A database with these migrations, whose log has been written into its file. */
async function createDatabase(migrations = MIGRATIONS) {
  const folder = temporaryFolder();
  const file = `${folder.path}/chat.db`;
  await (await openDatabase({ url: `file:${file}` }, { migrations })).close();
  const copy = `${folder.path}/copy.db`;
  const engine = openEngine(file);
  engine.exec(`VACUUM INTO '${copy}'`);
  engine.close();
  const check = async (run) => (await checkUp({ DATABASE_URL: `file:${copy}` }, run)).database;
  return { ...folder, file: copy, check };
}

Deno.test("a missing database is not created", async () => {
  using folder = temporaryFolder();
  const { database } = await checkUp({ DATABASE_URL: `file:${folder.path}/data/chat.db` });
  assertCheck(database, "warning", `none at ${folder.path}/data/chat.db`, "DATABASE_URL");
  assertEquals([...Deno.readDirSync(folder.path)], []);
});

Deno.test("a database whose folder cannot be made fails", async () => {
  using folder = temporaryFolder();
  Deno.writeTextFileSync(`${folder.path}/data`, "a file");
  const { database } = await checkUp({ DATABASE_URL: `file:${folder.path}/data/chat.db` });
  assertCheck(database, "failed", "cannot be written");
});

Deno.test("a database of any format is named as that, and keeps every byte", async () => {
  const formats = [
    [MIGRATIONS.slice(0, 1), "warning", "has format 1", "make a backup"],
    [MIGRATIONS, "ok", "has format 2"],
    [[...MIGRATIONS, []], "failed", "its format is version 3", "the release that wrote it"],
  ];
  for (const [migrations, ...expected] of formats) {
    using database = await createDatabase(migrations);
    const before = Deno.readFileSync(database.file).toHex();
    assertCheck(await database.check(), ...expected);
    assertEquals(Deno.readFileSync(database.file).toHex() === before, true);
  }
});

Deno.test("a database that is locked, read-only or no database fails", async () => {
  using database = await createDatabase();
  const holder = openEngine(database.file);
  holder.exec("BEGIN IMMEDIATE");
  const clock = createFakeClock();
  const locked = await passTime([clock], database.check({ clock, limitMs: 1e9 }), 500);
  assertCheck(locked, "failed", "is locked", "holds a transaction open");
  holder.exec("ROLLBACK");
  holder.close();

  // A file's mode does not stop root, but SQLite writes to no file with a later write version.
  Deno.writeFileSync(database.file, Deno.readFileSync(database.file).with(18, 3));
  assertCheck(await database.check(), "failed", "is read-only");
  Deno.writeTextFileSync(database.file, "not a database ".repeat(100));
  assertCheck(await database.check(), "failed", "is no database", "restore a backup");
});

Deno.test("a database server is tried with its token", async () => {
  using database = await createDatabase();
  await using server = await startHrana(`file:${database.file}`, "right");
  const check = async (DATABASE_AUTH_TOKEN) =>
    (await checkUp({ DATABASE_URL: server.url, DATABASE_AUTH_TOKEN })).database;
  assertCheck(await check("right"), "ok", "has format 2");
  assertCheck(await check("wrong"), "failed", "answered 401", "DATABASE_AUTH_TOKEN");
  const { database: malformed } = await checkUp({ DATABASE_URL: `${server.url}?authToken=a#hush` });
  assertCheck(malformed, "failed", "URL_INVALID");
  assertEquals(JSON.stringify(malformed).includes("hush"), false);
});
