import { Refusal } from "../errors.ts";
import { Conflict } from "./database/database.ts";
import { paced } from "./database/pacing.ts";
import { onlyIf, type Sql, sql, timestamp } from "./database/sql.ts";
import { detachFiles, eraseExpiredFiles, eraseFilesOf, expireFilesOf } from "./file_erasure.ts";
import { keepOut } from "./identities.ts";
import type { Act, Acting, Step } from "./record.ts";
import { scrub } from "./scrub.ts";
import { endShares } from "./share_endings.ts";
import { disownUsage } from "./usage.ts";
import { userIdOf, userSeq } from "./users.ts";

/** A batch is small, because other writes wait while it is being overwritten. */
const BATCH = { conversations: 10, messages: 100 };

const HELD = "this user is under a legal hold, and cannot be erased";
const HELD_MEANWHILE =
  "a legal hold has stopped the erasure: the account is disabled, and may have lost conversations";

/** Erases the conversations last updated before `cutoff`, and gives their number. */
export async function eraseOlderThan(
  acting: Acting,
  cutoff: string,
  signal?: AbortSignal,
): Promise<number> {
  const stale = sql`updated_at < ${cutoff} AND seq NOT IN (SELECT conversation FROM leases)`;
  const act: Act = {
    action: "conversation.expired",
    personId: userIdOf(sql`c.user`),
    targetId: sql`c.id`,
    details: { cutoff },
  };
  const erased = await eraseConversations(acting, stale, { act, signal });
  await eraseExpiredFiles(acting.database, signal);
  await scrub(acting.database, signal);
  return erased;
}

/**
 * Erases an account with all its text, unless it is under a legal hold. If that is cut short, or a
 * hold comes meanwhile, the account is disabled.
 */
export async function eraseUser(acting: Acting, id: string): Promise<void> {
  const theirs = sql`user = ${userSeq(id)}`;
  const theirRow = sql`FROM users WHERE id = ${id}`;

  /** Disables the account first, which fails the whole write if it is held. */
  async function writeUnlessHeld(refusal: string, ...steps: Step[]): Promise<void> {
    await acting.write(
      sql`UPDATE users SET disabled = ${onlyIf(sql`NOT on_hold`, sql`1`)} WHERE id = ${id}`,
      sql`DELETE FROM sessions WHERE ${theirs}`,
      sql`DELETE FROM keys WHERE ${theirs}`,
      ...endShares(theirs, "the account was erased"),
      sql`DELETE FROM tool_grants WHERE ${theirs}`,
      ...steps,
    ).catch((error) => {
      if (!(error instanceof Conflict)) throw error;
      throw new Refusal(409, refusal);
    });
  }

  await writeUnlessHeld(HELD, { action: "account.erasure_begun", personId: id, forEach: theirRow });
  await eraseConversations(acting, theirs);
  await writeUnlessHeld(HELD_MEANWHILE, expireFilesOf(userSeq(id)));
  await eraseExpiredFiles(acting.database);
  await writeUnlessHeld(
    HELD_MEANWHILE,
    // A request that was already past its login check may have begun one more.
    ...eraseWhere(sql`SELECT seq FROM conversations WHERE ${theirs}`),
    sql`DELETE FROM instructions WHERE ${theirs}`,
    ...eraseFilesOf(userSeq(id)),
    ...disownUsage(userSeq(id)),
    ...await keepOut(acting.database, id),
    { action: "account.erased", personId: id, forEach: theirRow },
    sql`DELETE ${theirRow}`,
    sql`INSERT INTO scrubs_due VALUES (NULL)`,
  );
  await scrub(acting.database);
}

/** Passes over those whose owner is under a legal hold. `act` is recorded for each one erased. */
async function eraseConversations(
  acting: Acting,
  condition: Sql,
  { act, signal }: { act?: Act; signal?: AbortSignal | undefined } = {},
): Promise<number> {
  const batch = sql`
    SELECT seq FROM conversations
    WHERE ${condition} AND user NOT IN (SELECT seq FROM users WHERE on_hold)
    ORDER BY updated_at, seq LIMIT ${BATCH.conversations}`;
  let erased = 0;
  while (!signal?.aborted) {
    const { clock } = acting.database;
    const now = timestamp(clock);
    const [marks, ...results] = await paced(clock, () =>
      acting.write(
        sql`INSERT INTO scrubs_due SELECT NULL WHERE EXISTS (${batch}) RETURNING 1`,
        // A long conversation takes several batches, so it is hidden first, and takes no new turn.
        sql`UPDATE conversations SET deleted_at = ${now} WHERE seq IN (${batch})`,
        ...endShares(sql`conversation IN (${batch})`, "the conversation was erased"),
        ...eraseWhere(batch, BATCH.messages, act),
      ));
    if (marks!.length === 0) break;
    erased += results.at(-1)!.length;
  }
  return erased;
}

/** Erases up to `limit` of the conversations' messages, and the conversations that have no more. */
function eraseWhere(seqs: Sql, limit = -1, act?: Act): Step[] {
  const messages = sql`
    SELECT seq FROM messages WHERE conversation IN (${seqs})
    ORDER BY conversation, depth, seq LIMIT ${limit}`;
  const emptied = sql`FROM conversations AS c
    WHERE seq IN (${seqs}) AND NOT EXISTS (SELECT 1 FROM messages WHERE conversation = c.seq)`;
  return [
    sql`DELETE FROM leases WHERE conversation IN (${seqs})`,
    sql`DELETE FROM waiting_calls WHERE conversation IN (${seqs})`,
    sql`DELETE FROM search WHERE rowid IN (${messages})`,
    sql`DELETE FROM parts WHERE message IN (${messages})`,
    sql`DELETE FROM messages WHERE seq IN (${messages})`,
    sql`DELETE FROM placeholders WHERE conversation IN (SELECT seq ${emptied})`,
    ...detachFiles(sql`SELECT seq ${emptied}`),
    ...act ? [{ ...act, forEach: emptied }] : [],
    sql`DELETE ${emptied} RETURNING 1`,
  ];
}
