import Engine from "libsql";
import { LRUCache } from "lru-cache";
import type { Row } from "./connection.ts";

/** A connection to a file, whose calls block their thread. */
export interface FileEngine {
  /** Runs one statement, and gives its rows. */
  run(statement: { sql: string; args: unknown[] }): Row[];
  /** Runs statements that have no arguments and no rows. One that fails leaves nothing open. */
  exec(sql: string): void;
  readonly inTransaction: boolean;
  close(): void;
}

interface Prepared {
  statement: Engine.Statement;
  givesRows: boolean;
}

/** More than the different statements that a running server uses. */
const PREPARED_STATEMENTS = 400;

/**
 * Opens a file with the engine that `@libsql/client` wraps. That client prepares each statement
 * anew, which costs more than most take to run, and their memory is freed late or never.
 */
export function openEngine(path: string): FileEngine {
  // No busy time-out: while SQLite waited for a lock, every read would wait behind it.
  const engine = new Engine(path, { timeout: 0 });
  const prepared = new LRUCache<string, Prepared>({ max: PREPARED_STATEMENTS });

  function prepare(sql: string): Prepared {
    const statement = engine.prepare(sql);
    const made = { statement, givesRows: statement.columns().length > 0 };
    // Some pragmas act as they are prepared, and not as they are run.
    if (!sql.startsWith("PRAGMA")) prepared.set(sql, made);
    return made;
  }

  return {
    run({ sql, args }) {
      const { statement, givesRows } = prepared.get(sql) ?? prepare(sql);
      // `all` takes twice as long as `run`, and on Deno it leaks. `get` is no way out: it hides
      // errors, and after one it can run with the arguments of the call before.
      if (givesRows) return statement.all(args) as Row[];
      statement.run(args);
      return [];
    },
    exec: (sql) => void engine.exec(sql),
    get inTransaction() {
      return engine.inTransaction;
    },
    close() {
      prepared.clear();
      engine.close();
    },
  };
}
