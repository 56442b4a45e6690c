import type { Conversation } from "../api/conversations.ts";
import type { Database } from "./database/database.ts";
import { jsonBoolean, onlyIf, type Sql, sql, timestamp } from "./database/sql.ts";
import type { Acting } from "./record.ts";
import { reindexTitle } from "./search.ts";
import { endShares } from "./share_endings.ts";

/** A conversation's id, with the `seq` of the user who asks for it as their own. */
export interface OwnedId {
  id: string;
  user: number;
}

/** How many characters of its last message a conversation shows in lists. */
export const PREVIEW_LENGTH = 120;

/** The fields that every view of a conversation `c` has, for `json_object`. */
export function conversationFields(title: Sql): Sql {
  return sql`'id', c.id, 'title', ${title}, 'model', model,
    'createdAt', c.created_at, 'updatedAt', updated_at`;
}

/** A conversation `c` as a {@link Conversation}. */
export const CONVERSATION: Sql = sql`json_object(${conversationFields(sql`title`)},
  'lastMessage', json_object('role', last_role, 'content', last_content))`;

/** Whether conversation `c` has a turn in progress, as JSON. */
export const IS_BUSY: Sql = jsonBoolean(
  sql`EXISTS (SELECT 1 FROM leases WHERE conversation = c.seq)`,
);

/** The `seq` of the conversation with this id. */
export function conversationSeq(id: string): Sql {
  return sql`(SELECT seq FROM conversations WHERE id = ${id})`;
}

/** The condition that conversation `c` has this id and this owner, and is not deleted. */
export function owned({ id, user }: OwnedId): Sql {
  return sql`c.id = ${id} AND c.user = ${user} AND c.deleted_at IS NULL`;
}

/** Counts a change to a conversation's tree, and fails the write if another has come since `seen`. */
export function revise(seen: number): Sql {
  return sql`revision = ${
    onlyIf(sql`revision = ${seen} AND deleted_at IS NULL`, sql`revision + 1`)
  }`;
}

/** The value of a JSON expression over conversation `c`; `undefined` unless that is the user's own. */
export async function readOwned<Value>(
  database: Database,
  id: OwnedId,
  json: Sql,
  method: "read" | "readBulk" = "read",
): Promise<Value | undefined> {
  const [row] = await database[method]<{ item: string | null }>(
    sql`SELECT ${json} AS item FROM conversations c WHERE ${owned(id)}`,
  );
  return row && JSON.parse(row.item ?? "null");
}

/** A user's conversations, last updated first: all of them, or `limit` after a given one. */
export async function listConversations(
  database: Database,
  user: number,
  limit = -1,
  after?: Pick<Conversation, "id" | "updatedAt">,
): Promise<Conversation[]> {
  const older = after
    ? sql`AND (updated_at, seq) <
        (${after.updatedAt}, coalesce(${conversationSeq(after.id)}, 0))`
    : sql``;
  // A row each, because all of them in one string could pass libSQL server's cap.
  const rows = await database.readBulk<{ item: string }>(sql`
    SELECT ${CONVERSATION} AS item FROM conversations c
    WHERE user = ${user} ${older} AND deleted_at IS NULL
    ORDER BY updated_at DESC, seq DESC LIMIT ${limit}`);
  return rows.map(({ item }) => JSON.parse(item));
}

/** The user's conversation. */
export function findConversation(
  database: Database,
  id: OwnedId,
): Promise<Conversation | undefined> {
  return readOwned(database, id, CONVERSATION);
}

/** Sets the title. Says whether the user has such a conversation. */
export async function renameConversation(
  database: Database,
  id: OwnedId,
  title: string,
): Promise<boolean> {
  const [changed] = await database.write(
    update(id, sql`title = ${title}`),
    reindexTitle(owned(id)),
  );
  return changed!.length > 0;
}

/** Hides the conversation from its owner, and ends its links. Says whether the user had it. */
export async function deleteConversation(acting: Acting, id: OwnedId): Promise<boolean> {
  const itsLinks = sql`conversation = (SELECT seq FROM conversations c WHERE ${owned(id)})`;
  const results = await acting.write(
    ...endShares(itsLinks, "the conversation was deleted"),
    update(id, sql`deleted_at = ${timestamp(acting.database.clock)}`),
  );
  return results.at(-1)!.length > 0;
}

function update(id: OwnedId, change: Sql): Sql {
  return sql`UPDATE conversations AS c SET ${change} WHERE ${owned(id)} RETURNING 1`;
}
