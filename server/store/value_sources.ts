import type { Placeholder } from "../scanning/masking.ts";
import { OLDEST_FIRST } from "./branches.ts";
import { IS_BUSY } from "./conversations.ts";
import { jsonArray, type Sql, sql } from "./database/sql.ts";
import type { Outline } from "./messages.ts";
import { selectPlaceholders } from "./placeholders.ts";

/** What tells which of a conversation's words are hidden from anyone but its owner. */
export interface ValueSources {
  placeholders: Placeholder[];
  /** Changes whenever its messages do. It is `null` while one is being written. */
  state: string | null;
  /** The outline of its first messages. */
  opening: Outline;
  /** The names of its files by their ids, as scanners have let them through. */
  fileNames: Record<string, string>;
}

const OPENING_MESSAGES = 1_000;

const OPENING = jsonArray(sql`
  SELECT json_array(seq, text_bytes) AS item FROM messages m
  WHERE conversation = c.seq ORDER BY ${OLDEST_FIRST} LIMIT ${OPENING_MESSAGES}`);

/** A conversation's `seq` and id can be given again after an erasure, but a message's `seq` cannot. */
const STATE = sql`iif(${IS_BUSY} = 'true', NULL,
  (SELECT min(seq) FROM messages WHERE conversation = c.seq AND depth = 0) || ' ' || revision)`;

/** The {@link ValueSources} of conversation `c`, as JSON. */
export const VALUE_SOURCES: Sql = sql`json_object(
  'placeholders', json(${jsonArray(selectPlaceholders(sql`c.seq`))}),
  'state', ${STATE}, 'opening', json(${OPENING}),
  'fileNames', json((SELECT json_group_object(file, name) FROM attachments
    WHERE conversation = c.seq AND scanned)))`;
