import {
  type AuditedConversation,
  type AuditHead,
  MESSAGES_BEFORE,
  type Page,
  type Read,
  type Version,
} from "../api/admin.ts";
import { ACTIVITY_OUTLINE, OLDEST_FIRST, PAGE_MESSAGES } from "./branches.ts";
import { conversationFields, conversationSeq } from "./conversations.ts";
import { readPage } from "./database/database.ts";
import { jsonArray, jsonBoolean, type Sql, sql } from "./database/sql.ts";
import { IS_LISTED, type Outline } from "./messages.ts";
import { nameContains } from "./name_search.ts";
import type { Acting } from "./record.ts";
import { TITLE_SOURCE, type Untitled } from "./titles.ts";
import { userSeq } from "./users.ts";
import { VALUE_SOURCES, type ValueSources } from "./value_sources.ts";

/** An {@link AuditHead} as it is stored. */
export type StoredHead = Omit<AuditHead, "conversation"> & {
  conversation: Untitled<AuditHead["conversation"]>;
};

type Reading<Fields> = Promise<Fields & { sources: ValueSources } | undefined>;

const CONVERSATION_FIELDS = conversationFields(TITLE_SOURCE);

const HEAD = sql`
  'conversation', json_object(${CONVERSATION_FIELDS}, 'deletedAt', deleted_at),
  'owner', json_object('id', u.id, 'username', username, 'email', email,
    'authProvider', provider, 'isServiceAccount', ${jsonBoolean(sql`is_service`)})`;

/** A page of everyone's conversations, deleted ones too: of one `person`, or by part of a name. */
export async function pageOfConversations(
  reader: Acting,
  { page, username, person }: { page: number; username: string; person: string | undefined },
): Promise<Page<Untitled<AuditedConversation>>> {
  // Titles are people's own words, so the listing is on record before it is read.
  const details = { page, filter: username || undefined };
  await reader.write({ action: "conversations.listed", personId: person, details });

  const owners = sql`(SELECT seq FROM users WHERE ${nameContains(username)})`;
  const named = username ? sql`user IN ${owners}` : sql`true`;
  const counted = person ? sql`user = ${userSeq(person)} AND ${named}` : named;
  // The plus keeps SQLite on the index by time: for a loose filter, it would sort most of the table.
  const matching = sql`WHERE ${username && !person ? sql`+user IN ${owners}` : counted}`;
  return readPage(
    reader.database,
    page,
    sql`SELECT count(*) FROM conversations ${person || username ? sql`WHERE ${counted}` : sql``}`,
    (limit) =>
      sql`SELECT json_object(${CONVERSATION_FIELDS}, 'deletedAt', deleted_at,
            'owner', json_object('username', username, 'authProvider', provider),
            'messageCount', message_count,
            'promptTokens', prompt_tokens, 'completionTokens', completion_tokens) AS item
          FROM conversations c JOIN users u ON u.seq = c.user
          WHERE c.seq IN
            (SELECT seq FROM conversations ${matching} ORDER BY updated_at DESC, seq DESC ${limit})
          ORDER BY updated_at DESC, c.seq DESC`,
  );
}

/** The outline of a conversation as text: its system message, and every version of the others. */
export function auditTranscript(
  reader: Acting,
  id: string,
): Reading<StoredHead & { outline: Outline }> {
  const outline = jsonArray(sql`
    SELECT json_array(seq, text_bytes) AS item FROM messages m
    WHERE conversation = c.seq AND ${IS_LISTED} ORDER BY ${OLDEST_FIRST}`);
  return readOnRecord(reader, id, "messages", sql`${HEAD}, 'outline', json(${outline})`);
}

/** The outline of a conversation's activity. */
export function auditActivity(
  reader: Acting,
  id: string,
): Reading<{ outline: Outline }> {
  return readOnRecord(reader, id, "activity", sql`'outline', json(${ACTIVITY_OUTLINE})`);
}

/** A conversation's first messages, or those `after` or `at` one, and one more than a page holds. */
export function auditTree(
  reader: Acting,
  id: string,
  { after, at }: { after?: string | undefined; at?: string | undefined },
): Reading<StoredHead & { systemPrompt: string; skipped: number; outline: Outline<[Version]> }> {
  // The conversation is looked up by its id again, because an OFFSET cannot refer to the query around it.
  const conversation = conversationSeq(id);
  const placeOf = (messageId: string) =>
    sql`(SELECT created_at, seq FROM messages WHERE conversation = ${conversation} AND id = ${messageId})`;
  const later = after === undefined ? sql`` : sql`AND (${OLDEST_FIRST}) > ${placeOf(after)}`;
  const skipped = at === undefined ? sql`0` : sql`(
    SELECT max(0, count(*) - ${MESSAGES_BEFORE}) FROM messages m
    WHERE conversation = ${conversation} AND depth > 0 ${later} AND (${OLDEST_FIRST}) < ${
    placeOf(at)
  })`;
  const page = sql`
    FROM messages m WHERE conversation = ${conversation} AND depth > 0 ${later}
    ORDER BY ${OLDEST_FIRST} LIMIT ${PAGE_MESSAGES + 1} OFFSET ${skipped}`;
  // All versions are numbered in one pass, because a whole page may be versions of one message.
  const outline = jsonArray(sql`
    WITH page AS MATERIALIZED (SELECT seq, depth ${page})
    SELECT json_array(seq, bytes, json_object('number', number, 'count', count)) AS item FROM (
      SELECT seq, bytes, created_at, count(*) OVER (PARTITION BY parent) AS count,
        row_number() OVER (PARTITION BY parent ORDER BY ${OLDEST_FIRST}) AS number
      FROM messages m WHERE conversation = ${conversation} AND depth IN (SELECT depth FROM page)) m
    WHERE seq IN (SELECT seq FROM page) ORDER BY ${OLDEST_FIRST}`);
  const systemPrompt = sql`coalesce((
    SELECT body FROM messages m JOIN parts ON message = m.seq
    WHERE conversation = c.seq AND depth = 0), '')`;
  const fields = sql`${HEAD}, 'systemPrompt', ${systemPrompt},
    'skipped', ${skipped}, 'outline', json(${outline})`;
  return readOnRecord(reader, id, "messages", fields);
}

/** Reads fields of conversation `c` and its owner `u`, in the transaction that records the reading. */
async function readOnRecord<Fields>(
  reader: Acting,
  id: string,
  part: Read["part"],
  fields: Sql,
): Reading<Fields> {
  const found = sql`FROM conversations c JOIN users u ON u.seq = c.user WHERE c.id = ${id}`;
  const [, [row]] = await reader.write<[[], { item: string }[]]>(
    {
      action: "conversation.read",
      personId: sql`u.id`,
      targetId: id,
      details: { part },
      forEach: found,
    },
    sql`SELECT json_object(${fields}, 'sources', ${VALUE_SOURCES}) AS item ${found}`,
  );
  return row && JSON.parse(row.item);
}
