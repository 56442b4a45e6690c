import { delay } from "../../runtime/timing.ts";
import type { Database } from "./database.ts";
import { type Sql, sql, timestamp } from "./sql.ts";
import { updateAccount, userSeq } from "./users.ts";

interface Changes {
  total: number;
}

/** Few, because the process can do nothing else while a batch is being overwritten. */
const BATCH = { conversations: 5, messages: 50 };
const INDEX_PAGES_AT_ONCE = 100;

/** Erases the conversations last updated before `cutoff`, and gives their number. */
export async function eraseOlderThan(
  database: Database,
  cutoff: string,
  signal?: AbortSignal,
): Promise<number> {
  const stale = sql`updated_at < ${cutoff} AND id NOT IN (SELECT conversation_id FROM leases)`;
  const erased = await eraseConversations(database, stale, signal);
  await scrub(database, signal);
  return erased;
}

/** Erases an account with all its text and usage. If that is cut short, the account is disabled. */
export async function eraseUser(database: Database, id: string): Promise<void> {
  const theirs = sql`user = ${userSeq(id)}`;
  await updateAccount(database, id, { disabled: true });
  await eraseConversations(database, theirs);
  await database.write(
    // A request that was already past its login check may have begun one more.
    ...eraseWhere(sql`SELECT seq FROM conversations WHERE ${theirs}`),
    sql`DELETE FROM usage WHERE ${theirs}`,
    sql`DELETE FROM users WHERE id = ${id}`,
    sql`INSERT INTO scrubs_due VALUES (NULL)`,
  );
  await scrub(database);
}

/** Removes what erasures have left on the disk. One that cannot be finished now stays due. */
export async function scrub(database: Database, signal?: AbortSignal): Promise<void> {
  const [due] = await database.read<{ seq: number }>(
    sql`SELECT seq FROM scrubs_due ORDER BY seq DESC LIMIT 1`,
  );
  if (!due) return;
  await rewriteSearchIndex(database, signal);
  if (signal?.aborted || !await emptyWriteAheadLog(database)) return;
  await database.write(sql`DELETE FROM scrubs_due WHERE seq <= ${due.seq}`);
}

async function eraseConversations(
  database: Database,
  condition: Sql,
  signal?: AbortSignal,
): Promise<number> {
  const batch = sql`
    SELECT seq FROM conversations WHERE ${condition}
    ORDER BY updated_at, seq LIMIT ${BATCH.conversations}`;
  let erased = 0;
  while (!signal?.aborted) {
    const [marks, ...results] = await database.write(
      sql`INSERT INTO scrubs_due SELECT NULL WHERE EXISTS (${batch}) RETURNING 1`,
      // A long conversation takes several batches, and must not be carried on in between.
      sql`UPDATE conversations SET deleted_at = ${timestamp()} WHERE seq IN (${batch})`,
      ...eraseWhere(batch, BATCH.messages),
    );
    if (marks!.length === 0) break;
    erased += results.at(-1)!.length;
    await delay(0);
  }
  return erased;
}

/** Erases up to `limit` of the conversations' messages, and the conversations that have no more. */
function eraseWhere(seqs: Sql, limit = -1): Sql[] {
  const messages = sql`
    SELECT seq FROM messages WHERE conversation IN (${seqs})
    ORDER BY conversation, seq LIMIT ${limit}`;
  const leases = sql`
    SELECT l.id FROM conversations c JOIN leases l ON conversation_id = c.id WHERE seq IN (${seqs})`;
  return [
    sql`DELETE FROM search WHERE rowid IN (${messages})`,
    sql`DELETE FROM messages WHERE seq IN (${messages})`,
    sql`DELETE FROM activity WHERE conversation IN (${seqs})`,
    sql`DELETE FROM lease_text WHERE lease IN (${leases})`,
    sql`DELETE FROM leases WHERE id IN (${leases})`,
    sql`DELETE FROM conversations AS c
        WHERE seq IN (${seqs}) AND NOT EXISTS (SELECT 1 FROM messages WHERE conversation = c.seq)
        RETURNING 1`,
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

/** The log still holds the pages as they were. A reader, such as a backup, can prevent this. */
async function emptyWriteAheadLog(database: Database): Promise<boolean> {
  if (!database.path) return true;
  for (let tries = 0; tries < 50; tries++) {
    const [result] = await database.read<{ busy: number }>(sql`PRAGMA wal_checkpoint(TRUNCATE)`);
    if (!result!.busy) return true;
    await delay(100);
  }
  return false;
}
