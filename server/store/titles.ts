import type { MessageStatus } from "../api/messages.ts";
import type { Placeholder } from "../scanning/masking.ts";
import { jsonArray, type Sql, sql } from "./database/sql.ts";
import { selectPlaceholders } from "./placeholders.ts";

/** How many characters of its first question a conversation takes as its title. */
export const TITLE_LENGTH = 80;

/** What a title is made from for anyone but its owner. It is `null` while the messages are erased. */
export type TitleSource = {
  title: string;
  /** The first question's status, its start, and the start of its masked copy. */
  status: MessageStatus;
  opening: string;
  maskedOpening: string | null;
  /** Those whose values are in the title or in the opening. */
  placeholders: Placeholder[];
} | null;

/** A conversation, or a link to one, whose title has yet to be made. */
export type Untitled<Item> = Omit<Item, "title"> & { title: TitleSource };

/** Enough of a question for the guard to know a value that begins within its title. */
const OPENING_LENGTH = 4_096;

const IN_VIEW = sql`(instr(c.title, p.value) OR instr(first.opening, p.value))`;

/** The {@link TitleSource} of conversation `c`. */
export const TITLE_SOURCE: Sql = sql`json((
  SELECT json_object('title', c.title, 'status', status, 'opening', opening,
    'maskedOpening', substr(masked_text, 1, ${OPENING_LENGTH}),
    'placeholders', json(${jsonArray(selectPlaceholders(sql`c.seq`, IN_VIEW))}))
  FROM (
    SELECT status, masked_text, coalesce((SELECT substr(body, 1, ${OPENING_LENGTH}) FROM parts
      WHERE message = m.seq ORDER BY position LIMIT 1), '') AS opening
    FROM messages m WHERE conversation = c.seq AND depth = 1 ORDER BY seq LIMIT 1) first))`;
