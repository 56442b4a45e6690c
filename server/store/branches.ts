import type { Conversation } from "../api/conversations.ts";
import {
  CONVERSATION,
  IS_BUSY,
  type OwnedId,
  PREVIEW_LENGTH,
  readOwned,
  revise,
} from "./conversations.ts";
import type { Database } from "./database/database.ts";
import { jsonArray, jsonBoolean, type Sql, sql } from "./database/sql.ts";
import { IS_LISTED, type Outline, PARTS } from "./messages.ts";

/** The next messages of a paged view, each with its id and those of its versions. */
export type PageOutline = Outline<[id: string, versions: string[]]>;

/** A message, as far as the shape of the tree goes. */
export interface TreeNode {
  id: string;
  parentId: string | null;
  active: boolean;
  /** Whether it is in the views as text. */
  listed: boolean;
}

/** A conversation's tree at one moment. */
export interface Tree {
  /** The conversation's `seq`. */
  conversation: number;
  revision: number;
  busy: boolean;
  /** Oldest first. */
  nodes: TreeNode[];
}

/** How many messages a page holds at most. */
export const PAGE_MESSAGES = 50;

/** Messages `m` in the order in which they came about. `seq` alone would misplace some from format 1. */
export const OLDEST_FIRST: Sql = sql`m.created_at, m.seq`;

/** A message `m` as an item of a {@link PageOutline}. */
const PAGE_OUTLINE_ITEM: Sql = sql`json_array(m.seq, bytes, m.id, json((
  SELECT json_group_array(id) FROM (
    SELECT id FROM messages v
    WHERE v.conversation = m.conversation AND v.depth = m.depth AND v.parent IS m.parent
    ORDER BY v.created_at, v.seq))))`;

/** The outline of the messages of conversation `c` that have actions, on any branch. */
export const ACTIVITY_OUTLINE: Sql = jsonArray(sql`
  SELECT json_array(m.seq, bytes - text_bytes) AS item FROM messages m
  WHERE conversation = c.seq AND (bytes > text_bytes OR status = 'writing')
    AND EXISTS (SELECT 1 FROM parts WHERE message = m.seq AND ${PARTS.actions})
  ORDER BY ${OLDEST_FIRST}`);

/** The outline of the active branch as text, and whether a turn is in progress. */
export function outlineTranscript(
  database: Database,
  id: OwnedId,
  parts: "text" | "all" = "text",
): Promise<{ conversation: Conversation; outline: Outline; busy: boolean } | undefined> {
  const [size, isRead] = parts === "text"
    ? [sql`text_bytes`, IS_LISTED]
    : [sql`bytes`, sql`status != 'writing'`];
  const outline = jsonArray(sql`
    SELECT json_array(seq, ${size}) AS item FROM messages
    WHERE conversation = c.seq AND depth > 0 AND active AND ${isRead} ORDER BY depth`);
  const fields =
    sql`'conversation', ${CONVERSATION}, 'outline', json(${outline}), 'busy', ${IS_BUSY}`;
  return readOwned(database, id, sql`json_object(${fields})`, "readBulk");
}

/** Reads {@link ACTIVITY_OUTLINE}. */
export function outlineActivity(database: Database, id: OwnedId): Promise<Outline | undefined> {
  return readOwned(database, id, ACTIVITY_OUTLINE, "readBulk");
}

/**
 * The last messages of the branch in view, or those before one, newest first, and one more than a
 * page holds. A retry is in view while it is written, though it becomes active only at its end.
 * The outline is `null` if there is no message `before`.
 */
export function outlineBranch(
  database: Database,
  id: OwnedId,
  before: string | undefined,
): Promise<{ conversation: Conversation; outline: PageOutline | null } | undefined> {
  const writing = sql`(SELECT message FROM leases WHERE conversation = c.seq)`;
  const depthOf = (which: Sql) =>
    sql`(SELECT depth FROM messages WHERE conversation = c.seq AND ${which})`;
  const end = before === undefined
    ? sql`coalesce(${depthOf(sql`seq = ${writing}`)}, ${Number.MAX_SAFE_INTEGER})`
    : depthOf(sql`id = ${before}`);
  const outline = jsonArray(sql`
    SELECT ${PAGE_OUTLINE_ITEM} AS item FROM messages m WHERE seq IN (
      SELECT ${writing} WHERE ${before === undefined}
      UNION ALL
      SELECT * FROM (
        SELECT seq FROM messages
        WHERE conversation = c.seq AND depth > 0 AND depth < ${end} AND active
        ORDER BY depth DESC LIMIT ${PAGE_MESSAGES + 1}))
    ORDER BY depth DESC`);
  const fields = sql`
    'conversation', ${CONVERSATION}, 'outline', json(iif(${end} NOT NULL, ${outline}, NULL))`;
  return readOwned(database, id, sql`json_object(${fields})`, "readBulk");
}

/** The active branch from one of its messages on, and one more than a page holds. */
export function outlineBranchFrom(
  database: Database,
  id: OwnedId,
  from: string,
): Promise<{ conversation: Conversation; outline: PageOutline } | undefined> {
  const outline = jsonArray(sql`
    SELECT ${PAGE_OUTLINE_ITEM} AS item FROM messages m
    WHERE conversation = c.seq AND active AND depth >= (
      SELECT depth FROM messages WHERE conversation = c.seq AND id = ${from} AND active AND depth > 0)
    ORDER BY depth LIMIT ${PAGE_MESSAGES + 1}`);
  const fields = sql`'conversation', ${CONVERSATION}, 'outline', json(${outline})`;
  return readOwned(database, id, sql`json_object(${fields})`, "readBulk");
}

/** The shape of a conversation's tree. */
export function readTree(database: Database, id: OwnedId): Promise<Tree | undefined> {
  const nodes = jsonArray(sql`
    SELECT json_object('id', id, 'parentId', parent, 'active', ${jsonBoolean(sql`active`)},
      'listed', ${jsonBoolean(IS_LISTED)}) AS item
    FROM messages m WHERE conversation = c.seq AND depth > 0 ORDER BY ${OLDEST_FIRST}`);
  const fields = sql`
    'conversation', c.seq, 'revision', revision, 'busy', ${IS_BUSY}, 'nodes', json(${nodes})`;
  return readOwned(database, id, sql`json_object(${fields})`, "readBulk");
}

/** Makes the branch that ends at `leaf` the active one. A `Conflict` if the tree has changed. */
export async function switchBranch(database: Database, tree: Tree, leaf: string): Promise<void> {
  await database.write(
    sql`UPDATE conversations SET ${revise(tree.revision)} WHERE seq = ${tree.conversation}`,
    ...activateBranch(sql`${tree.conversation}`, leaf),
  );
}

/** Makes the branch that ends at `leaf` the active one, and shows its end in lists. `null` is none. */
export function activateBranch(conversation: Sql, leaf: string | null): Sql[] {
  return [
    sql`WITH RECURSIVE branch (id) AS (
          SELECT ${leaf} WHERE ${leaf !== null}
          UNION ALL
          SELECT parent FROM branch
          CROSS JOIN messages m ON conversation = ${conversation} AND m.id = branch.id
          WHERE parent NOT NULL)
        UPDATE messages SET active = NOT active
        WHERE conversation = ${conversation} AND depth > 0 AND active != (id IN branch)`,
    sql`UPDATE conversations AS c SET (last_role, last_content) = (
          SELECT role, coalesce((SELECT substr(body, 1, ${PREVIEW_LENGTH}) FROM parts
            WHERE message = m.seq AND ${PARTS.text} ORDER BY position LIMIT 1), '')
          FROM messages m WHERE conversation = c.seq AND active AND ${IS_LISTED}
          ORDER BY depth DESC LIMIT 1)
        WHERE seq = ${conversation}`,
  ];
}
