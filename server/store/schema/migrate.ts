import type { Clock } from "../../../runtime/clock.ts";
import { type Connection, whenUnlocked } from "../database/connection.ts";
import type { Database } from "../database/database.ts";
import { type Sql, sql, timestamp } from "../database/sql.ts";

/** How many migrations the database has had. A table, as hosted servers refuse `user_version`. */
export async function schemaVersion(connection: Pick<Connection, "read">): Promise<number> {
  const tables = await connection.read(sql`SELECT 1 FROM sqlite_master WHERE name = 'migrations'`);
  if (tables.length === 0) return 0;
  const [row] = await connection.read(sql`SELECT max(version) AS version FROM migrations`);
  return row!.version as number;
}

/** Takes the write lock for a statement that changes nothing. It fails where a real write would. */
export async function tryWriting(database: Pick<Database, "write">): Promise<void> {
  await database.write(sql`DELETE FROM migrations WHERE 0`);
}

/**
 * Applies the migrations after `from`, each whole or not at all. It waits for the lock without
 * limit, because a replica that started first holds it for as long as its migration takes.
 */
export async function migrate(
  connection: Connection,
  migrations: Sql[][],
  from: number,
  clock: Clock,
): Promise<void> {
  for (let version = from + 1; version <= migrations.length; version++) {
    const statements = [
      sql`CREATE TABLE IF NOT EXISTS migrations (version INTEGER PRIMARY KEY, applied_at TEXT)`,
      sql`INSERT INTO migrations VALUES (${version}, ${timestamp(clock)})`,
      ...migrations[version - 1]!,
    ];
    try {
      await whenUnlocked(() => connection.writeAtLength(statements), Infinity, clock);
    } catch (error) {
      // Replicas that start together race for each version, and the losers fail on its key.
      const reached = await whenUnlocked(() => schemaVersion(connection), Infinity, clock);
      if (reached < version) throw error;
    }
  }
}
