import { errorFields } from "../../../runtime/worker.ts";
import { isBusy, type Row } from "./connection.ts";
import { type FileEngine, openEngine } from "./engine.ts";
import type { Outcome } from "./groups.ts";
import type { Sql } from "./sql.ts";
import { clearPages } from "./unused_space.ts";

/** Where a worker finds this module. */
export const MODULE_URL: string = import.meta.url;

/** What the database's worker does. */
export interface FileApi {
  open(path: string): void;
  read(queries: Sql[]): Outcome<Row>[];
  /** Commits the writes together, leaving out those that fail. */
  commit(writes: Sql[][]): Outcome<Row[]>[];
  clearPages(first: number): number | undefined;
  close(): void;
}

/** Deleted text is overwritten, and a log that one large write has grown is cut back to 16 MiB. */
const SETTINGS = "PRAGMA secure_delete = ON; PRAGMA journal_size_limit = 16777216";

/** Creates the worker's side of a connection to a file. */
export function createApi(): FileApi {
  let file: string;
  let engine: FileEngine;
  let configured = false;

  function open(path: string): void {
    [file, engine, configured] = [path, openEngine(path), false];
  }

  /**
   * A prepared statement that fails as busy stays open, and its connection then loses later writes.
   * Reconnecting cures that but leaks descriptors, so the write lock, which is what processes really
   * contend for, is taken by `exec`.
   */
  function withWriteLock<Result>(work: () => Result): Result {
    if (!configured) engine.exec(SETTINGS);
    configured = true;
    engine.exec("BEGIN IMMEDIATE");
    try {
      const result = work();
      engine.exec("COMMIT");
      return result;
    } finally {
      if (engine.inTransaction) engine.exec("ROLLBACK");
    }
  }

  /** Runs a write under a savepoint, so that it is undone alone if it fails. */
  function runAmongOthers(write: Sql[]): Outcome<Row[]> {
    engine.exec("SAVEPOINT write");
    try {
      return write.map(engine.run);
    } catch (error) {
      engine.exec("ROLLBACK TO write");
      return errorFields(error);
    } finally {
      engine.exec("RELEASE write");
    }
  }

  function runAlone(write: Sql[]): Outcome<Row[]> {
    try {
      return withWriteLock(() => write.map(engine.run));
    } catch (error) {
      return errorFields(error);
    }
  }

  function read(query: Sql): Outcome<Row> {
    try {
      return engine.run(query);
    } catch (error) {
      if (isBusy(error)) {
        engine.close();
        open(file);
      }
      return errorFields(error);
    }
  }

  return {
    open,
    read: (queries) => queries.map(read),
    commit(writes) {
      try {
        if (writes.length > 1) return withWriteLock(() => writes.map(runAmongOthers));
      } catch (error) {
        if (isBusy(error)) throw error;
        // A failure such as a full disk undoes the whole transaction, yet one write may be its cause.
      }
      return writes.map(runAlone);
    },
    clearPages: (first) => withWriteLock(() => clearPages(engine, first)),
    close: () => engine.close(),
  };
}
