import { createPrivateFile, fileIdentity, fileSize } from "../../../runtime/files.ts";
import { startThread } from "../../../runtime/worker.ts";
import { Failure } from "../../errors.ts";
import { type Connection, databasePath } from "./connection.ts";
import { type FileApi, MODULE_URL } from "./file_worker.ts";
import { inGroups } from "./groups.ts";
import type { Sql } from "./sql.ts";

/**
 * Connects to a libSQL file, which is created if need be. The driver blocks its thread, so it runs
 * in a worker. Writes that arrive during one commit share the next, and reads share messages alike.
 */
export async function connectToFile(url: string): Promise<Connection> {
  const path = databasePath(url)!;
  createUnlessPresent(path);
  const files = watchFiles(path);
  const thread = startThread<FileApi>(MODULE_URL);
  await thread.call("open", path).catch((error) => {
    thread.end();
    throw error;
  });

  function check(): void {
    if (thread.ended) throw thread.ended;
    files.check();
  }

  const reads = inGroups((queries: Sql[]) => thread.call("read", queries));
  const writes = inGroups((group: Sql[][]) => (check(), thread.call("commit", group)));

  return {
    read: reads.send,
    write: writes.send,
    writeAtLength: writes.send,
    clearPages: (first) =>
      thread.call("clearPages", first).catch((error: Error) => {
        // An error loses its class between threads, and the log quotes only a Failure.
        throw error.name === "Failure" ? new Failure(error.message) : error;
      }),
    check,
    async close() {
      await Promise.all([reads.settled(), writes.settled()]);
      if (!thread.ended) await thread.call("close").finally(thread.end);
    },
  };
}

/** SQLite would make the file readable by all. */
function createUnlessPresent(path: string): void {
  try {
    createPrivateFile(path, "");
  } catch (error) {
    if (fileSize(path) === undefined) throw error;
  }
}

/** SQLite goes on writing to files that have lost their names, where nobody will find the data. */
function watchFiles(path: string): { check(): void } {
  // The log appears with the first use of the database, so each is known from when it is first seen.
  const known = new Map([path, `${path}-wal`].map((name) => [name, fileIdentity(name)]));
  return {
    check() {
      for (const [name, identity] of known) {
        const current = fileIdentity(name);
        if (identity === undefined) known.set(name, current);
        else if (current !== identity) {
          const fate = current ? "replaced" : "removed";
          throw new Failure(`${name} was ${fate} while in use; restart Gatehouse`);
        }
      }
    },
  };
}
