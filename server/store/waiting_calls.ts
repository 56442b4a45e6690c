// Answers that wait for their user to approve a call. Such an answer has no lease.
import { DAY_MS } from "../../runtime/clock.ts";
import type { Decision, Tokens } from "../api/messages.ts";
import type { Admission } from "./admission.ts";
import { countTurn } from "./allowance.ts";
import { activateBranch } from "./branches.ts";
import { owned, type OwnedId, readOwned } from "./conversations.ts";
import { Conflict, type Database } from "./database/database.ts";
import { onlyIf, type Sql, sql } from "./database/sql.ts";
import { type Past, selectHistory, toPast } from "./history.ts";
import { lapse } from "./leases.ts";
import { type Entry, insertEntries } from "./parts.ts";
import { selectPlaceholders } from "./placeholders.ts";
import type { Act, Acting } from "./record.ts";

/** The answer that waits in a conversation. */
export interface WaitingAnswer extends Tokens {
  /** The `seq` of the answer, and of its conversation. */
  seq: number;
  conversation: number;
  id: string;
  depth: number;
  active: number;
  model: string;
  callId: string;
  /** JSON, as the generation left it. */
  pause: string;
  isOverdue: number;
}

/** A decision, with all that lets its answer go on. */
export interface Resumption extends Pick<Admission, "leaseId" | "admissionsBelow" | "history"> {
  owner: OwnedId;
  answer: WaitingAnswer;
  decision: Entry;
  act: Act;
}

/** The answer that waits, if the conversation is the user's and has one. */
export async function readWaitingAnswer(
  database: Database,
  id: OwnedId,
): Promise<WaitingAnswer | undefined> {
  const [answer] = await database.read<WaitingAnswer>(sql`
    SELECT m.seq, m.conversation, m.id, depth, active, m.model, call_id AS callId, pause,
      ${isOverdue(database)} AS isOverdue,
      m.prompt_tokens AS promptTokens, m.completion_tokens AS completionTokens
    FROM conversations c JOIN waiting_calls w ON w.conversation = c.seq
      JOIN messages m ON m.seq = w.message
    WHERE ${owned(id)}`);
  return answer;
}

/** Ends the answers that have waited for over a day, because their calls may be out of date. */
export async function expireWaitingCalls(database: Database): Promise<void> {
  const overdue = sql`
    SELECT w.conversation FROM waiting_calls w CROSS JOIN messages m ON m.seq = w.message
    WHERE ${isOverdue(database)}`;
  const [any] = await database.read(sql`${overdue} LIMIT 1`);
  if (any) await database.write(...lapse(overdue, "expired"));
}

/** An answer's `created_at` is when it last ended, which is when its wait began. */
function isOverdue({ clock }: Database): Sql {
  return sql`m.created_at < ${new Date(clock.now() - DAY_MS).toISOString()}`;
}

/** The decision on a call: `null` if there is none, and `undefined` in another's conversation. */
export function findDecision(
  database: Database,
  id: OwnedId,
  callId: string,
): Promise<Decision | null | undefined> {
  return readOwned(
    database,
    id,
    sql`(SELECT body FROM messages m JOIN parts p ON p.message = m.seq
        WHERE conversation = c.seq AND kind = 'decision' AND body ->> 'callId' = ${callId})`,
  );
}

/**
 * Stores a decision and takes a new lease, in one write that only one decision can win. Gives
 * `undefined` when the call no longer waits, or the user's limits may not hold.
 */
export async function storeResumption(
  acting: Acting,
  { owner, answer, decision, act, leaseId, admissionsBelow, history }: Resumption,
): Promise<Past | undefined> {
  const { seq, conversation, callId } = answer;
  const stillWaits = sql`deleted_at IS NULL AND EXISTS (
    SELECT 1 FROM waiting_calls WHERE conversation = ${conversation} AND call_id = ${callId})`;
  try {
    const results = await acting.write(
      countTurn(acting.database, owner.user, admissionsBelow),
      sql`UPDATE conversations SET revision = ${onlyIf(stillWaits, sql`revision + 1`)}
          WHERE seq = ${conversation}`,
      sql`DELETE FROM waiting_calls WHERE conversation = ${conversation}`,
      ...reopen(answer),
      ...answer.active ? [] : activateBranch(sql`${conversation}`, answer.id),
      sql`INSERT INTO leases (id, conversation, message, user) VALUES (${leaseId}, ${conversation},
            (SELECT seq FROM messages WHERE seq = ${seq}), ${owner.user})`,
      ...insertEntries([{ leaseId, entries: [decision] }]),
      act,
      selectHistory(conversation, history),
      selectPlaceholders(conversation),
    );
    return toPast(results.slice(-2));
  } catch (error) {
    if (error instanceof Conflict) return undefined;
    throw error;
  }
}

/** Takes an answer out of its conversation's totals, to which its next ending will add it whole. */
function reopen({ seq, conversation, promptTokens, completionTokens }: WaitingAnswer): Sql[] {
  return [
    sql`UPDATE conversations SET message_count = message_count - 1,
          prompt_tokens = prompt_tokens - ${promptTokens},
          completion_tokens = completion_tokens - ${completionTokens}
        WHERE seq = ${conversation} AND (SELECT text_bytes > 0 FROM messages WHERE seq = ${seq})`,
    sql`UPDATE messages SET status = 'writing', text_bytes = 0 WHERE seq = ${seq}`,
  ];
}
