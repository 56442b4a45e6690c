import { absolutePath, fileSize, mayWrite, siblingPath } from "../../runtime/files.ts";
import { Failure, reasonOf } from "../errors.ts";
import { databasePath } from "../store/database/connection.ts";
import {
  type Database,
  type DatabaseConfig,
  NewerFormat,
  openDatabase,
} from "../store/database/database.ts";
import { schemaVersion, tryWriting } from "../store/schema/migrate.ts";
import { MIGRATIONS } from "../store/schema/migrations.ts";
import { failed, ok, type Outcome, warning } from "./outcome.ts";
import { type Trial, unreachable } from "./trial.ts";

const SERVER = "the database server";
const IF_DATA_IS_EXPECTED =
  "if you expect data here, correct DATABASE_URL, or run this in the server's working folder";

/** What SQLite's codes mean for the database, and what to do. */
const FAULTS: [code: RegExp, meaning: string, fix: string][] = [
  [
    /SQLITE_(BUSY|LOCKED)/,
    "is locked",
    "end the program that holds a transaction open, or wait for an upgrade to finish",
  ],
  [/SQLITE_READONLY|BLOCKED/, "is read-only", "give the server write access to it"],
  [
    /SQLITE_(NOTADB|CORRUPT)/,
    "is damaged, or is no database",
    "correct DATABASE_URL, or move the file away and restore a backup",
  ],
  [/SQLITE_(FULL|IOERR)/, "cannot be read or written", "check its disk, and the free space there"],
];

/** Tries the database without creating or upgrading it. A running server hands in its own. */
export async function checkDatabase(
  config: DatabaseConfig,
  inUse: Database | undefined,
  trial: Trial,
): Promise<Outcome> {
  const path = databasePath(config.url);
  const place = path ? absolutePath(path) : SERVER;
  try {
    if (inUse) return await tryDatabase(inUse, place);
    const unopened = path && lookAtFiles(place);
    if (unopened) return unopened;
    const database = await openDatabase(config, { ...trial, upgrade: false });
    return await tryDatabase(database, place).finally(database.close);
  } catch (error) {
    return explain(error as Error, place, trial);
  }
}

/** Opening would create a missing file, and leave a read-only log beside a read-only one. */
function lookAtFiles(path: string): Outcome | undefined {
  const closed = [path, `${path}-wal`, `${path}-shm`, siblingPath(path, ".")]
    .find((each) => !mayWrite(each));
  if (closed) {
    return failed(
      `${closed} cannot be written`,
      "run this as the server's user, and give that user write access to the database's folder and files",
    );
  }
  if (fileSize(path)) return undefined;
  return warning(`there is none at ${path}, so the first start creates it`, IF_DATA_IS_EXPECTED);
}

async function tryDatabase(database: Database, place: string): Promise<Outcome> {
  database.check();
  const version = await schemaVersion(database);
  if (!version) return warning(`${place} holds no data of Gatehouse's yet`, IF_DATA_IS_EXPECTED);
  await tryWriting(database);
  if (version === MIGRATIONS.length) return ok(`${place} has format ${version}, and takes writes`);
  return warning(
    `${place} has format ${version}, which the next start upgrades to ${MIGRATIONS.length}`,
    "before that start, make a backup and stop every process of the old release",
  );
}

function explain(error: Error, place: string, { exchanges }: Trial): Outcome {
  const { cause = error } = error;
  const reason = reasonOf(cause);
  if (cause instanceof NewerFormat) {
    return failed(
      `${place}: ${reason}`,
      "run the release that wrote it, or restore an older backup",
    );
  }
  if (cause instanceof Failure) return failed(reason, "put the database's files back first");
  const fault = FAULTS.find(([code]) => code.test(reason));
  if (fault) return failed(`${place} ${fault[1]}`, fault[2]);

  // Only for a file is the driver's own message safe: a server's URL can hold its token.
  if (place !== SERVER) return failed(reasonOf(error), "correct DATABASE_URL");
  const last = exchanges.at(-1);
  const status = last?.response?.status ?? 200;
  const setting = [401, 403].includes(status) ? "DATABASE_AUTH_TOKEN" : "DATABASE_URL";
  return unreachable(last, setting) ?? failed(
    status === 200 ? `${place} cannot be opened: ${reason}` : `${place} answered ${status}`,
    `correct ${setting}`,
  );
}
