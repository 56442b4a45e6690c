import pLimit from "p-limit";
import { type Clock, systemClock } from "../../../runtime/clock.ts";
import type { Page } from "../../api/admin.ts";
import { Failure, reasonOf } from "../../errors.ts";
import { migrate, schemaVersion } from "../schema/migrate.ts";
import { MIGRATIONS } from "../schema/migrations.ts";
import { type Connection, databasePath, isBusy, isConflict, whenUnlocked } from "./connection.ts";
import { connectToFile } from "./file.ts";
import { asBytes, fromBytes, jsonArray, type Sql, sql } from "./sql.ts";

/** Where the data lives. */
export interface DatabaseConfig {
  /** A `file:` URL, or the URL of a libSQL server. */
  url: string;
  /** The server's token. */
  authToken?: string | undefined;
}

/** What a database is opened with. */
export interface DatabaseOptions {
  /** Reaches a libSQL server. */
  fetch?: typeof fetch | undefined;
  /** Gives the times that are stored, and measures the wait for a lock. */
  clock?: Clock | undefined;
  /** Default: those of this release. */
  migrations?: Sql[][] | undefined;
  /** Whether an older format is brought up to date. Default: `true`. */
  upgrade?: boolean | undefined;
}

/** The database. Each call is one round trip, to a worker or a server, and blocks nothing else. */
export interface Database {
  /** The file, unless a server holds the data. */
  path: string | undefined;
  /** Gives the times that are stored. */
  clock: Clock;
  /** How many transactions this process has tried. */
  writes: number;
  /** Runs one statement outside a transaction. */
  read<Row>(query: Sql): Promise<Row[]>;
  /**
   * The same, for a query that may read much. A file's one worker takes these one at a time, with
   * all other calls in between, so that a turn waits for one of them at most.
   */
  readBulk<Row>(query: Sql): Promise<Row[]>;
  /**
   * Runs the statements, all or none, and gives each one's rows once they are on the disk. On a
   * file, writes that wait at the same time share a commit.
   */
  write<Rows extends unknown[][] = unknown[][]>(...statements: Sql[]): Promise<Rows>;
  /** Runs one statement as a transaction and gives its rows; none when the database is locked. */
  writeUnlessLocked(statement: Sql): Promise<unknown[]>;
  /** Overwrites the unused space of a file's pages from `first` on. Gives the next to do, if any. */
  clearPages(first: number): Promise<number | undefined>;
  /** Throws a {@link StorageError} if the file is gone or its worker has ended. Sends no query. */
  check(): void;
  /** Finishes the writes that have been sent, and lets go of the database. */
  close(): Promise<void>;
}

/** The database is locked, full, unreachable or damaged. */
export class StorageError extends Failure {
  override readonly name: string = "StorageError";
}

/** A write broke a constraint (UNIQUE, CHECK, NOT NULL), and so changed nothing. */
export class Conflict extends StorageError {
  override readonly name = "Conflict";
}

/** A later release has written the database. */
export class NewerFormat extends Failure {}

/** How many rows a page of a list has. */
export const PAGE_SIZE = 50;
const LOCK_PATIENCE_MS = 10_000;

/** Opens the database and brings its schema up to date. One from a later release is left as it is. */
export async function openDatabase(
  { url, authToken }: DatabaseConfig,
  options: DatabaseOptions = {},
): Promise<Database> {
  const { fetch = globalThis.fetch, clock = systemClock } = options;
  const { migrations = MIGRATIONS, upgrade = true } = options;
  const path = databasePath(url);
  let opened: Connection | undefined;
  const patiently = <Result>(attempt: () => Promise<Result>) =>
    whenUnlocked(attempt, LOCK_PATIENCE_MS, clock);
  try {
    const connection = opened = path
      ? await connectToFile(url)
      : (await import("./remote.ts")).connectToServer(url, authToken, fetch);
    const version = await patiently(() => schemaVersion(connection));
    if (version > migrations.length) {
      throw new NewerFormat(
        `its format is version ${version}, and this release knows up to ${migrations.length}; ` +
          "upgrade Gatehouse",
      );
    }
    if (upgrade && path) await patiently(() => connection.read(sql`PRAGMA journal_mode = WAL`));
    if (upgrade) await migrate(connection, migrations, version, clock);
    connection.check();
    return wrap(connection, path, clock);
  } catch (cause) {
    await opened?.close();
    throw new Failure(`Cannot open DATABASE_URL: ${(cause as Error).message}`, { cause });
  }
}

function wrap(connection: Connection, path: string | undefined, clock: Clock): Database {
  const patiently = <Result>(attempt: () => Promise<Result>) =>
    whenUnlocked(attempt, LOCK_PATIENCE_MS, clock).catch(fail);
  const bulkLane = pLimit(path ? 1 : Infinity);
  const database: Database = {
    path,
    clock,
    writes: 0,
    read: <Row>(query: Sql) => patiently(() => connection.read(query)) as Promise<Row[]>,
    readBulk: <Row>(query: Sql) => bulkLane(() => database.read<Row>(query)),
    write: <Rows>(...statements: Sql[]) =>
      patiently(() => connection.write(statements))
        .finally(() => database.writes++) as Promise<Rows>,
    writeUnlessLocked: (statement) =>
      connection.write([statement])
        .then(([rows]) => rows!, (error) => isBusy(error) ? [] : fail(error)),
    clearPages: (first) => patiently(() => connection.clearPages(first)),
    check() {
      try {
        connection.check();
      } catch (error) {
        fail(error);
      }
    },
    close: connection.close,
  };
  return database;
}

function fail(cause: unknown): never {
  const Kind = isConflict(cause) ? Conflict : StorageError;
  throw new Kind(`the database failed (${reasonOf(cause)})`, { cause });
}

/** The values of a query's `item` column, which holds JSON. The driver is slow at making rows. */
export async function readItems<Item>(database: Database, query: Sql): Promise<Item[]> {
  const [row] = await database.read<{ items: BufferSource }>(
    sql`SELECT ${asBytes(jsonArray(query))} AS items`,
  );
  return JSON.parse(fromBytes(row!.items));
}

/** One page of `items`, which is handed its LIMIT clause, with the result of `count`. */
export async function readPage<Row>(
  database: Database,
  page: number,
  count: Sql,
  items: (limit: Sql) => Sql,
): Promise<Page<Row>> {
  const limit = sql`LIMIT ${PAGE_SIZE} OFFSET ${(page - 1) * PAGE_SIZE}`;
  const [row] = await database.read<{ items: BufferSource; total: number }>(
    sql`SELECT ${asBytes(jsonArray(items(limit)))} AS items, (${count}) AS total`,
  );
  return { rows: JSON.parse(fromBytes(row!.items)), total: row!.total, page, pageSize: PAGE_SIZE };
}
