import { byteLength } from "../../runtime/bytes.ts";
import type { FilePart } from "../api/messages.ts";
import { startOf, storable } from "../text.ts";
import { countTurn } from "./allowance.ts";
import { attach } from "./attachments.ts";
import { activateBranch } from "./branches.ts";
import { conversationSeq, type OwnedId, PREVIEW_LENGTH, revise } from "./conversations.ts";
import { Conflict, type Database } from "./database/database.ts";
import { joinSql, type Sql, sql, toJson } from "./database/sql.ts";
import { type Past, type Reach, selectHistory, toPast } from "./history.ts";
import { lapse } from "./leases.ts";
import type { StoredMessage } from "./messages.ts";
import { selectPlaceholders } from "./placeholders.ts";
import { TITLE_LENGTH } from "./titles.ts";
import type { ConversationFacts } from "./turn_facts.ts";

/** A message that a turn adds. Its text is `undefined` while it is still to be written. */
export interface NewMessage {
  id: string;
  parentId: string | null;
  depth: number;
  active: boolean;
  role: StoredMessage["role"];
  status: StoredMessage["status"];
  text?: string;
}

/** A turn that the rules have admitted, on the facts as they were read. */
export interface Admission {
  conversation: OwnedId;
  /** The conversation as it was read; `null` if the turn creates it. */
  seen: ConversationFacts | null;
  /** The user's limits still hold while their count of admissions is below this. */
  admissionsBelow: number;
  leaseId: string;
  model: string;
  toolsOff: string[] | undefined;
  createdAt: string;
  /** Set when the turn leaves the active branch: the message at which the new one goes on. */
  branchesAt?: { id: string | null } | undefined;
  /** The answer comes last, and before it the question, if that is new. */
  messages: NewMessage[];
  /** The files of the new question. */
  files: FilePart[];
  history: Reach;
}

/**
 * Stores a turn's messages and takes its lease. Gives `undefined` when the facts have changed since
 * they were read.
 */
export async function storeAdmission(
  database: Database,
  admission: Admission,
): Promise<Past | undefined> {
  const { seen, branchesAt, leaseId, history } = admission;
  const conversation = conversationSeq(admission.conversation.id);
  const question = seqOf(conversation, admission.messages.at(-1)!.parentId!);
  const reads = [
    ...seen ? [selectHistory(seen.seq, history)] : [],
    ...seen?.hasPlaceholders ? [selectPlaceholders(seen.seq)] : [],
  ];
  try {
    const results = await database.write(
      countTurn(database, admission.conversation.user, admission.admissionsBelow),
      ...(seen?.waits ? lapse(conversation) : []),
      ...(branchesAt ? activateBranch(conversation, branchesAt.id) : []),
      seen ? updateConversation(seen, admission) : insertConversation(admission),
      ...insertMessages(conversation, admission),
      ...attach(database, conversation, question, admission.files),
      takeLease(conversation, admission),
      ...reads,
    );
    return toPast(results.slice(results.length - reads.length));
  } catch (error) {
    if (error instanceof Conflict) return undefined;
    // A libSQL server may have committed the write, and only its reply was lost.
    const [lease] = await database.read(sql`SELECT 1 FROM leases WHERE id = ${leaseId}`);
    if (!lease) throw error;
    return toPast(await Promise.all(reads.map((query) => database.read(query))));
  }
}

function insertConversation(
  { conversation, model, toolsOff, createdAt, messages }: Admission,
): Sql {
  const question = newQuestion(messages)!;
  return sql`
    INSERT INTO conversations
      (id, user, title, model, created_at, updated_at, last_role, last_content, message_count,
        tools_off)
    VALUES (${conversation.id}, (SELECT seq FROM users WHERE seq = ${conversation.user}),
      ${startOf(question, TITLE_LENGTH)}, ${model}, ${createdAt}, ${createdAt},
      'user', ${startOf(question, PREVIEW_LENGTH)}, ${messages.length - 1},
      ${toJson(toolsOff ?? [])})`;
}

function updateConversation(seen: ConversationFacts, admission: Admission): Sql {
  const question = newQuestion(admission.messages);
  const summary = question === undefined ? sql`` : sql`,
    updated_at = ${admission.createdAt}, message_count = message_count + 1,
    last_role = 'user', last_content = ${startOf(question, PREVIEW_LENGTH)}`;
  return sql`
    UPDATE conversations
    SET ${revise(seen.revision)}, model = coalesce(${admission.model || null}, model),
      tools_off = coalesce(${
    admission.toolsOff && toJson(admission.toolsOff)
  }, tools_off) ${summary}
    WHERE seq = ${seen.seq}`;
}

function insertMessages(conversation: Sql, { messages, model, createdAt }: Admission): Sql[] {
  const rows = messages.map(({ id, parentId, depth, active, role, status, text = "" }) => {
    const bytes = byteLength(storable(text));
    return sql`(${conversation}, ${id}, ${parentId}, ${depth}, ${active}, ${role}, ${status},
      ${role === "assistant" && model || null}, ${bytes}, ${bytes}, ${role === "system"},
      ${createdAt})`;
  });
  const parts = messages.filter(({ text }) => text).map(({ id, text }) =>
    sql`(${seqOf(conversation, id)}, 0, 'text', ${text})`
  );
  return [
    sql`INSERT INTO messages (conversation, id, parent, depth, active, role, status,
          model, text_bytes, bytes, indexed, created_at) VALUES ${joinSql(rows)}`,
    ...(parts.length === 0
      ? []
      : [sql`INSERT INTO parts (message, position, kind, body) VALUES ${joinSql(parts)}`]),
  ];
}

function takeLease(conversation: Sql, admission: Admission): Sql {
  const answer = seqOf(conversation, admission.messages.at(-1)!.id);
  return sql`
    INSERT INTO leases (id, conversation, message, user)
    VALUES (${admission.leaseId}, ${conversation}, ${answer}, ${admission.conversation.user})`;
}

function seqOf(conversation: Sql, id: string): Sql {
  return sql`(SELECT seq FROM messages WHERE conversation = ${conversation} AND id = ${id})`;
}

function newQuestion(messages: NewMessage[]): string | undefined {
  return messages.find(({ role }) => role === "user")?.text;
}
