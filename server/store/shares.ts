import type { CopySummary, Includes, OwnShare, Share, SharedPage } from "../api/shares.ts";
import { IS_BUSY, owned, type OwnedId, readOwned } from "./conversations.ts";
import { type Database, readItems } from "./database/database.ts";
import { jsonArray, type Sql, sql, timestamp, toJson } from "./database/sql.ts";
import type { Outline } from "./messages.ts";
import type { Acting } from "./record.ts";
import { endShares } from "./share_endings.ts";
import { TITLE_SOURCE, type TitleSource, type Untitled } from "./titles.ts";
import { userIdOf, userSeq } from "./users.ts";
import { VALUE_SOURCES, type ValueSources } from "./value_sources.ts";

/** The active branch, as far as it may be shared. */
export interface SharableBranch {
  outline: Outline;
  /** How many messages the whole branch has. */
  length: number;
  busy: boolean;
  title: TitleSource;
  sources: ValueSources;
}

/** What a link is made of. */
export interface Copy extends CopySummary {
  outline: Outline;
}

/** A link that someone has opened. */
export type OpenedShare = Omit<SharedPage, "messages" | "next"> & {
  outline: Outline;
  sources: ValueSources;
};

/** How many links a user can have. */
export const MAX_SHARES = 500;

/** A reader's further pages and reloads within this time add no entry to the record. */
const VISIT_MS = 600_000;

/** The condition that message `m` has ended, and that no scan has held back it or its question. */
const IS_SHARABLE = sql`iif(role = 'user', status = 'whole',
  status IN ('whole', 'stopped', 'cut', 'filtered', 'failed') AND text_bytes > 0 AND (
    SELECT status FROM messages WHERE conversation = m.conversation AND id = m.parent) = 'whole')`;

const SUMMARY = sql`'messageCount', s.message_count, 'leftOut', left_out,
  'includes', json(includes), 'createdAt', s.created_at`;

/** The conditions on a part `p` that leave out what a copy does not include. */
export function includedParts({ reasoning, tools }: Includes): Sql {
  return sql`(kind IN ('text', 'file') OR ${reasoning} AND kind = 'reasoning'
    OR ${tools} AND kind IN ('tool_call', 'tool_result'))`;
}

/** The active branch of the user's conversation. */
export function readSharableBranch(
  database: Database,
  id: OwnedId,
): Promise<SharableBranch | undefined> {
  const branch = sql`FROM messages m WHERE conversation = c.seq AND depth > 0 AND active`;
  const outline = jsonArray(sql`
    SELECT json_array(seq, bytes) AS item ${branch} AND ${IS_SHARABLE} ORDER BY depth`);

  const fields = sql`'outline', json(${outline}), 'length', (SELECT count(*) ${branch}),
    'busy', ${IS_BUSY}, 'title', ${TITLE_SOURCE}, 'sources', ${VALUE_SOURCES}`;
  return readOwned(database, id, sql`json_object(${fields})`, "readBulk");
}

/**
 * Stores a link, or gives the one that the same copy has already, so that asking is safe to repeat.
 * Gives `undefined` if the user has too many, or the conversation or the account has just ended.
 */
export async function insertShare(
  acting: Acting,
  owner: OwnedId,
  { title, messageCount, leftOut, outline }: Copy,
  includes: Includes,
): Promise<OwnShare | undefined> {
  const [id, token] = [crypto.randomUUID(), crypto.randomUUID()];
  const isSame = sql`s.conversation = c.seq AND s.title = ${title}
    AND includes = ${toJson(includes)} AND outline = ${toJson(outline)}`;
  const [, , [row]] = await acting.write<[[], [], { item: string }[]]>(
    sql`INSERT INTO shares (id, token, user, conversation, title, includes, message_count, left_out,
          created_at, outline)
        SELECT ${id}, ${token}, user, c.seq, ${title}, ${toJson(includes)}, ${messageCount},
          ${leftOut}, ${timestamp(acting.database.clock)}, ${toJson(outline)}
        FROM conversations c JOIN users u ON u.seq = c.user
        WHERE ${
      owned(owner)
    } AND NOT disabled AND NOT EXISTS (SELECT 1 FROM shares s WHERE ${isSame})
          AND (SELECT count(*) FROM shares WHERE user = ${owner.user}) < ${MAX_SHARES}`,
    {
      action: "share.created",
      personId: userIdOf(sql`s.user`),
      targetId: owner.id,
      details: { link: id, messages: messageCount, ...includes },
      forEach: sql`FROM shares s WHERE id = ${id}`,
    },
    selectShares(sql`${owned(owner)} AND ${isSame}`),
  );
  return row && JSON.parse(row.item);
}

/** A user's links, the newest first. */
export function listShares(database: Database, user: number): Promise<OwnShare[]> {
  return readItems(database, selectShares(sql`s.user = ${user}`));
}

/** A user's links for an administrator, each with its conversation's title yet to be made. */
export async function auditShares(reader: Acting, userId: string): Promise<Untitled<Share>[]> {
  const theirs = sql`s.user = ${userSeq(userId)}`;
  // Titles are people's own words, so the listing is on record before it is read.
  await reader.write({
    action: "shares.listed",
    personId: userId,
    forEach: sql`FROM (SELECT 1 FROM shares s WHERE ${theirs} LIMIT 1)`,
  });
  return readItems(reader.database, selectShares(theirs, sql`'title', ${TITLE_SOURCE}`));
}

/** Revokes one of a user's links. Says whether they had it. */
export async function deleteShare(acting: Acting, userId: string, id: string): Promise<boolean> {
  const theirs = sql`s.id = ${id} AND s.user = ${userSeq(userId)}`;
  const [, deleted] = await acting.write<[[], unknown[]]>(...endShares(theirs, "it was revoked"));
  return deleted.length > 0;
}

/** Reads the link with this token, in the transaction that records its opening. */
export async function openShare(reader: Acting, token: string): Promise<OpenedShare | undefined> {
  const found = sql`
    FROM shares s JOIN conversations c ON c.seq = s.conversation JOIN users u ON u.seq = s.user
    WHERE token = ${token}`;
  const visitStart = new Date(reader.database.clock.now() - VISIT_MS).toISOString();
  const isSameVisit = sql`EXISTS (
    SELECT 1 FROM record r WHERE actor_id = ${reader.actor.id} AND action = 'share.opened'
      AND r.created_at > ${visitStart} AND details ->> 'link' = s.id)`;
  const [, [row]] = await reader.write<[[], { item: string }[]]>(
    {
      action: "share.opened",
      personId: sql`u.id`,
      targetId: sql`c.id`,
      details: sql`json_object('link', s.id)`,
      forEach: sql`${found} AND NOT ${isSameVisit}`,
    },
    sql`SELECT json_object('title', s.title, ${SUMMARY}, 'outline', json(outline),
          'sources', ${VALUE_SOURCES},
          'sharedBy', json_object('username', username, 'displayName', display_name)) AS item
        ${found}`,
  );
  return row && JSON.parse(row.item);
}

function selectShares(which: Sql, fields = sql`'token', token, 'title', s.title`): Sql {
  return sql`
    SELECT json_object('id', s.id, 'conversationId', c.id, ${fields}, ${SUMMARY}) AS item
    FROM shares s JOIN conversations c ON c.seq = s.conversation
    WHERE ${which} ORDER BY s.rowid DESC`;
}
