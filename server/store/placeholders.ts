import type { Placeholder } from "../scanning/masking.ts";
import { type OwnedId, readOwned } from "./conversations.ts";
import { type Database, readItems } from "./database/database.ts";
import { each, jsonArray, type Sql, sql } from "./database/sql.ts";

const ITEM = sql`json_object('placeholder', placeholder, 'kind', kind, 'value', p.value) AS item`;

/** The query for a conversation's placeholders `p`, or for those that meet a condition. */
export function selectPlaceholders(conversation: Sql | number, condition: Sql = sql`true`): Sql {
  return sql`SELECT ${ITEM} FROM placeholders p WHERE conversation = ${conversation} AND ${condition}`;
}

/** The placeholders of the conversation with this `seq`. */
export function readPlaceholders(database: Database, conversation: number): Promise<Placeholder[]> {
  return readItems(database, selectPlaceholders(conversation));
}

/** The placeholders of the conversation with this id; `undefined` unless it is the user's own. */
export function readOwnPlaceholders(
  database: Database,
  id: OwnedId,
): Promise<Placeholder[] | undefined> {
  return readOwned(database, id, jsonArray(selectPlaceholders(sql`c.seq`)));
}

/** The placeholders in the preview of each of a user's conversations, by its id. */
export async function readPreviewPlaceholders(
  database: Database,
  ids: string[],
): Promise<Map<string, Placeholder[]>> {
  const inPreview = sql`instr(replace(last_content, char(92), ''), placeholder)`;
  const query = sql`
    SELECT json_array(id, json(${jsonArray(selectPlaceholders(sql`c.seq`, inPreview))})) AS item
    FROM conversations c WHERE id IN (SELECT value FROM ${each(ids)})`;
  return new Map(await readItems<[string, Placeholder[]]>(database, query));
}

/** Stores placeholders in the conversation of a lease that still stands. It is safe to repeat. */
export function insertPlaceholders(leaseId: string, placeholders: Placeholder[]): Sql[] {
  if (placeholders.length === 0) return [];
  return [sql`
    INSERT OR IGNORE INTO placeholders (conversation, placeholder, kind, value)
    SELECT conversation, value ->> 'placeholder', value ->> 'kind', value ->> 'value'
    FROM leases l, ${each(placeholders)} WHERE l.id = ${leaseId}`];
}
