// Files as conversations have them.
import type { UploadedFile } from "../api/files.ts";
import type { FilePart } from "../api/messages.ts";
import type { Placeholder } from "../scanning/masking.ts";
import { conversationSeq } from "./conversations.ts";
import { type Database, readItems } from "./database/database.ts";
import { each, jsonArray, jsonBoolean, type Sql, sql, toJson } from "./database/sql.ts";
import { FILE, isKept } from "./files.ts";
import { selectPlaceholders } from "./placeholders.ts";
import type { Acting } from "./record.ts";
import { userIdOf } from "./users.ts";

/** What the policy has let through of a file, in one conversation. */
export interface Copy {
  /** The file's name on a line, and then the start of its text, with placeholders. */
  text: string;
  /** How many bytes of the file's text it covers. */
  reach: number;
  /** Whether scanners have read it, which may have masked more than the guard would. */
  scanned: boolean;
}

/** A file that a conversation has, and whose owner has not deleted it. */
export type Attached = { id: string } & (Omit<Copy, "text"> | { reach: null; scanned: false });

/** A conversation's file, as an administrator finds it. */
export interface AuditedFile {
  /** `null` once it has been erased. Only its copy is left then. */
  file: UploadedFile | null;
  hasCopy: boolean;
  scanned: boolean;
  placeholders: Placeholder[];
}

/** The statements that put files after the text of a question, and keep them from expiring. */
export function attach(
  database: Database,
  conversation: Sql,
  question: Sql,
  files: FilePart[],
): Sql[] {
  if (files.length === 0) return [];
  const ids = each(files.map(({ fileId }) => fileId));
  return [
    sql`INSERT INTO parts (message, position, kind, body)
        SELECT ${question}, key + 1, 'file', value FROM ${each(files.map(toJson))}`,
    sql`INSERT OR IGNORE INTO attachments (conversation, file) SELECT ${conversation}, value FROM ${ids}`,
    sql`UPDATE files SET expires_at = NULL
        WHERE id IN (SELECT value FROM ${ids}) AND ${isKept(database)}`,
  ];
}

/** The files of a conversation that can still be read. */
export function readAttached(database: Database, conversationId: string): Promise<Attached[]> {
  return readItems(
    database,
    sql`SELECT json_object('id', f.id, 'reach', reach, 'scanned', ${
      jsonBoolean(sql`scanned`)
    }) AS item
        FROM attachments a CROSS JOIN files f ON f.id = a.file
        WHERE conversation = ${conversationSeq(conversationId)} AND ${isKept(database)}`,
  );
}

/** The first `length` characters of a file's copy. */
export async function readCopy(
  database: Database,
  conversationId: string,
  fileId: string,
  length: number,
): Promise<string> {
  const [row] = await database.readBulk<{ text: string | null }>(sql`
    SELECT substr(copy, 1, ${length}) AS text FROM attachments
    WHERE conversation = ${conversationSeq(conversationId)} AND file = ${fileId}`);
  return row?.text ?? "";
}

/** Stores a file's copy in place of any earlier one. */
export async function keepCopy(
  database: Database,
  conversationId: string,
  fileId: string,
  { text, reach, scanned }: Copy,
): Promise<void> {
  await database.write(sql`
    UPDATE attachments SET name = ${text.split("\n", 1)[0]!}, copy = ${text},
      reach = ${reach}, scanned = ${scanned}
    WHERE conversation = ${conversationSeq(conversationId)} AND file = ${fileId}`);
}

/** Finds a conversation's file for an administrator, in the write that puts this on record. */
export async function auditFile(
  reader: Acting,
  conversationId: string,
  fileId: string,
): Promise<AuditedFile | undefined> {
  const found = sql`FROM conversations c CROSS JOIN attachments a ON a.conversation = c.seq
    WHERE c.id = ${conversationId} AND a.file = ${fileId}`;
  const [, [row]] = await reader.write<[unknown[], { item: string }[]]>(
    {
      action: "file.read",
      personId: userIdOf(sql`c.user`),
      targetId: conversationId,
      details: { fileId },
      forEach: found,
    },
    sql`SELECT json_object(
          'file', json((SELECT ${FILE} FROM files f WHERE id = a.file AND whole)),
          'hasCopy', ${jsonBoolean(sql`reach NOT NULL`)}, 'scanned', ${jsonBoolean(sql`scanned`)},
          'placeholders', json(${jsonArray(selectPlaceholders(sql`c.seq`))})) AS item ${found}`,
  );
  return row && JSON.parse(row.item);
}
