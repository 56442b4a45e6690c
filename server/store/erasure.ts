import { delay } from "../timing.ts";
import type { Database } from "./database.ts";
import { type Sql, sql } from "./sql.ts";
import { updateAccount, userSeq } from "./users.ts";

interface Changes {
  total: number;
}

/** Few, because the process can do nothing else while a batch is being overwritten. */
const BATCH_SIZE = 5;
const INDEX_PAGES_AT_ONCE = 50;

/** Erases the conversations last updated before `cutoff`, and gives their number. */
export async function eraseOlderThan(
  database: Database,
  cutoff: string,
  signal?: AbortSignal,
): Promise<number> {
  const stale = sql`updated_at < ${cutoff} AND id NOT IN (SELECT conversation_id FROM leases)`;
  const erased = await eraseConversations(database, stale, signal);
  if (erased === 0) return 0;
  await rewriteSearchIndex(database, signal);
  await emptyWriteAheadLog(database);
  return erased;
}

/** Erases an account with all its text and usage. If that is cut short, the account is disabled. */
export async function eraseUser(database: Database, id: string): Promise<void> {
  const theirs = sql`user = ${userSeq(id)}`;
  await updateAccount(database, id, { disabled: true });
  await eraseConversations(database, theirs);
  await rewriteSearchIndex(database);
  await database.write(
    // A request that was already past its login check may have begun one more.
    ...eraseWhere(sql`SELECT seq FROM conversations WHERE ${theirs}`),
    sql`DELETE FROM usage WHERE ${theirs}`,
    sql`DELETE FROM users WHERE id = ${id}`,
  );
  await emptyWriteAheadLog(database);
}

async function eraseConversations(
  database: Database,
  condition: Sql,
  signal?: AbortSignal,
): Promise<number> {
  const batch = sql`
    SELECT seq FROM conversations WHERE ${condition} ORDER BY updated_at, seq LIMIT ${BATCH_SIZE}`;
  let erased = 0;
  while (!signal?.aborted) {
    const rows = (await database.write(...eraseWhere(batch))).at(-1)!;
    erased += rows.length;
    if (rows.length < BATCH_SIZE) break;
    await delay(0);
  }
  return erased;
}

function eraseWhere(seqs: Sql): Sql[] {
  const leases = sql`
    SELECT l.id FROM conversations c JOIN leases l ON conversation_id = c.id WHERE seq IN (${seqs})`;
  return [
    sql`DELETE FROM search WHERE rowid IN (SELECT seq FROM messages WHERE conversation IN (${seqs}))`,
    sql`DELETE FROM messages WHERE conversation IN (${seqs})`,
    sql`DELETE FROM activity WHERE conversation IN (${seqs})`,
    sql`DELETE FROM lease_text WHERE lease IN (${leases})`,
    sql`DELETE FROM leases WHERE id IN (${leases})`,
    sql`DELETE FROM conversations WHERE seq IN (${seqs}) RETURNING 1`,
  ];
}

/**
 * Deleting a row only marks its words as gone, and FTS5's own secure-delete leaves some of them
 * behind as page keys. Merging all segments into one, a little at a time, leaves none.
 */
async function rewriteSearchIndex(database: Database, signal?: AbortSignal): Promise<void> {
  const changes = sql`SELECT total_changes() AS total`;
  // A negative amount starts such a merge, and a positive one carries it on.
  for (let pages = -INDEX_PAGES_AT_ONCE; !signal?.aborted; pages = INDEX_PAGES_AT_ONCE) {
    const [[before], , [after]] = await database.write<[Changes[], [], Changes[]]>(
      changes,
      sql`INSERT INTO search (search, rank) VALUES ('merge', ${pages})`,
      changes,
    );
    if (after!.total - before!.total < 2) return;
    await delay(0);
  }
}

/** The log still holds the pages as they were. A reader, such as a backup, can delay this. */
async function emptyWriteAheadLog(database: Database): Promise<void> {
  for (let tries = 0; database.path && tries < 50; tries++) {
    const [result] = await database.read<{ busy: number }>(sql`PRAGMA wal_checkpoint(TRUNCATE)`);
    if (!result!.busy) return;
    await delay(100);
  }
}
