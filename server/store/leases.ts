import type { Tokens, TurnStart } from "../api/messages.ts";
import type { Charge } from "../models/model.ts";
import type { LapseCause, Outcome } from "../outcome.ts";
import type { Placeholder } from "../scanning/masking.ts";
import { activateBranch } from "./branches.ts";
import { conversationSeq, type OwnedId, readOwned } from "./conversations.ts";
import { type Database, readItems } from "./database/database.ts";
import { each, jsonBoolean, type Sql, sql, timestamp } from "./database/sql.ts";
import { insertTurnFindings } from "./findings.ts";
import type { MessageState } from "./messages.ts";
import { type Entry, insertEntries } from "./parts.ts";
import { insertPlaceholders } from "./placeholders.ts";
import { countUsageFrom } from "./usage.ts";

/** The right to write one answer. */
export interface Lease {
  id: string;
  answerId: string;
  /** Whether the answer takes another's place on the active branch, if it has anything to show. */
  replaces: boolean;
}

/** An answer that is over, summed up. */
export interface Ending extends Charge {
  outcome: Outcome;
  textBytes: number;
  bytes: number;
  /** The start of the answer as text; empty when it has nothing to show. */
  preview: string;
}

/** What is new in a turn. */
export interface Progress {
  lease: Lease;
  entries: Entry[];
  /** Whether `entries` holds all the prose, in place of the pieces that were saved as it grew. */
  rewrites: boolean;
  clearances: { messageId: string; status: string; maskedText: string | null }[];
  placeholders: Placeholder[];
  promptTokens: number;
  ending: Ending | undefined;
  /** With an ending that waits: the call, and what the answer needs to go on, as JSON. */
  waiting?: { callId: string; pause: string } | undefined;
}

/** A turn, as any process can see it. */
export type TurnRecord = MessageState & Tokens & {
  /** The `seq` of the answer, and of its conversation. */
  seq: number;
  conversation: number;
  start: TurnStart;
  /** While the turn is in progress: its lease's id, and how often that has been renewed. */
  leaseId: string | null;
  beat: number | null;
};

/**
 * Saves any number of turns in one write. Gives, for each lease that still stood, whether someone
 * has asked its turn to stop. It is safe to repeat when the outcome of a try is unknown.
 */
export async function saveTurns(
  database: Database,
  turns: Progress[],
): Promise<Map<string, boolean>> {
  const added = turns.map(({ lease, entries }) => ({ leaseId: lease.id, entries }));
  const results = await database.write<{ id: string; stop: number }[][]>(
    ...forAny(turns.filter(({ rewrites }) => rewrites), dropProse),
    ...insertEntries(added),
    ...insertTurnFindings(added),
    ...turns.flatMap(clearQuestions),
    ...turns.flatMap(({ lease, placeholders }) => insertPlaceholders(lease.id, placeholders)),
    ...forAny(turns.filter(({ ending }) => !ending), renew),
    ...forAny(turns.filter(({ ending }) => ending), (ended) => end(database, ended)),
  );
  return new Map(results.flat().map(({ id, stop }) => [id, stop === 1]));
}

function forAny(turns: Progress[], statements: (turns: Progress[]) => Sql[]): Sql[] {
  return turns.length > 0 ? statements(turns) : [];
}

function idsOf(turns: Progress[]): Sql {
  return sql`(SELECT value FROM ${each(turns.map(({ lease }) => lease.id))})`;
}

/** The lease's conversation. Once the lease is lost this is NULL, and a statement changes nothing. */
function conversationOf({ id }: Lease): Sql {
  return sql`(SELECT conversation FROM leases WHERE id = ${id})`;
}

function dropProse(turns: Progress[]): Sql[] {
  return [sql`
    DELETE FROM parts WHERE kind IN ('text', 'reasoning')
      AND message IN (SELECT message FROM leases WHERE id IN ${idsOf(turns)})`];
}

function clearQuestions({ lease, clearances }: Progress): Sql[] {
  return clearances.map(({ messageId, status, maskedText }) =>
    sql`UPDATE messages SET status = ${status}, masked_text = ${maskedText}
        WHERE conversation = ${conversationOf(lease)} AND id = ${messageId}`
  );
}

function renew(turns: Progress[]): Sql[] {
  return [sql`
    UPDATE leases SET beat = beat + 1, prompt_tokens = value ->> 1
    FROM ${each(turns.map(({ lease, promptTokens }) => [lease.id, promptTokens]))}
    WHERE leases.id = value ->> 0
    RETURNING id, stop_requested AS stop`];
}

function end({ clock }: Database, turns: Progress[]): Sql[] {
  const endings = sql`
    ${each(turns.map(({ lease: { id }, ending }) => ({ id, ...ending })))}
    CROSS JOIN leases l ON l.id = value ->> 'id'`;
  // Made first, so that an UPDATE looks its rows up. Joined directly, it reads its whole table.
  const withEnded =
    sql`WITH l AS MATERIALIZED (SELECT message, conversation, value FROM ${endings})`;
  const now = timestamp(clock);
  const replacing = turns.filter(({ lease, ending, waiting }) =>
    lease.replaces && (ending!.preview || waiting)
  );
  // An answer that has waited has tokens already, and its turn has been counted.
  const ofAnswer = (value: Sql) => sql`(SELECT ${value} FROM messages m WHERE m.seq = l.message)`;
  return [
    countUsageFrom(clock, endings, sql`l.user`, ofAnswer(sql`m.prompt_tokens IS NULL`)),
    sql`${withEnded} UPDATE messages SET
          status = value ->> '$.outcome.status', cause = value ->> '$.outcome.cause',
          prompt_tokens = coalesce(messages.prompt_tokens, 0) + (value ->> 'promptTokens'),
          completion_tokens = coalesce(completion_tokens, 0) + (value ->> 'completionTokens'),
          model = nullif(value ->> 'model', ''), indexed = 0,
          text_bytes = value ->> 'textBytes', bytes = value ->> 'bytes',
          created_at = max(created_at, ${now})
        FROM l WHERE seq = l.message`,
    ...replacing.flatMap(({ lease }) => activateBranch(conversationOf(lease), lease.answerId)),
    sql`${withEnded} UPDATE conversations AS c SET
          updated_at = max(updated_at, ${now}), message_count = message_count + 1,
          last_role = 'assistant', last_content = value ->> 'preview',
          prompt_tokens = c.prompt_tokens + ${ofAnswer(sql`m.prompt_tokens`)},
          completion_tokens = completion_tokens + ${ofAnswer(sql`m.completion_tokens`)}
        FROM l WHERE seq = l.conversation AND value ->> 'preview' != ''`,
    ...turns.flatMap(leaveWaiting),
    sql`DELETE FROM leases WHERE id IN ${idsOf(turns)} RETURNING id, 0 AS stop`,
  ];
}

function leaveWaiting({ lease, waiting }: Progress): Sql[] {
  if (!waiting) return [];
  return [sql`
    INSERT INTO waiting_calls (conversation, message, call_id, pause)
    SELECT conversation, message, ${waiting.callId}, ${waiting.pause} FROM leases
    WHERE id = ${lease.id}`];
}

/** The statements that end the answers which wait in `conversations`, with their calls not made. */
export function lapse(conversations: Sql, cause: LapseCause = "undecided"): Sql[] {
  const theirs = sql`FROM waiting_calls WHERE conversation IN (${conversations})`;
  return [
    sql`UPDATE messages SET status = 'stopped', cause = ${cause}
        WHERE seq IN (SELECT message ${theirs})`,
    sql`DELETE ${theirs}`,
  ];
}

/** The beat of every lease but those in `ownIds`, by id. */
export async function readOtherBeats(
  database: Database,
  ownIds: string[],
): Promise<Map<string, number>> {
  const query = sql`
    SELECT json_array(id, beat) AS item FROM leases
    WHERE id NOT IN (SELECT value FROM ${each(ownIds)})`;
  return new Map(await readItems<[string, number]>(database, query));
}

/** Whether a process that wanted to renew its leases could do so just now. */
export async function isWritable(database: Database): Promise<boolean> {
  return (await database.writeUnlessLocked(sql`SELECT 1`)).length > 0;
}

/** Takes over those of the leases that still have the given beat. A new id shuts the old holder out. */
export async function seizeLeases(
  database: Database,
  beats: [id: string, beat: number][],
): Promise<(Lease & { message: number; promptTokens: number; model: string })[]> {
  const seizures = each(beats.map(([id, beat]) => [id, beat, crypto.randomUUID()]));
  const [, rows] = await database.write<[[], { item: string }[]]>(
    sql`UPDATE leases SET id = value ->> 2 FROM ${seizures}
        WHERE leases.id = value ->> 0 AND beat = value ->> 1`,
    sql`SELECT json_object('id', l.id, 'answerId', m.id, 'replaces', ${
      jsonBoolean(sql`NOT active`)
    },
          'message', message, 'promptTokens', l.prompt_tokens,
          'model', coalesce(model, '')) AS item
        FROM ${seizures} JOIN leases l ON l.id = value ->> 2 JOIN messages m ON seq = message`,
  );
  return rows.map(({ item }) => JSON.parse(item));
}

/**
 * The turn with this id, or without one the turn in progress. It is `null` when there is none, and
 * `undefined` when the conversation is not the user's.
 */
export function findTurn(
  database: Database,
  id: OwnedId,
  turnId?: string,
): Promise<TurnRecord | null | undefined> {
  const which = turnId === undefined
    ? sql`m.seq = (SELECT message FROM leases WHERE conversation = c.seq)`
    : sql`m.conversation = c.seq AND m.id = ${turnId} AND role = 'assistant'`;
  return readOwned(
    database,
    id,
    sql`(SELECT json_object('seq', m.seq, 'conversation', c.seq, 'status', status, 'cause', cause,
          'promptTokens', coalesce(m.prompt_tokens, 0),
          'completionTokens', coalesce(m.completion_tokens, 0), 'leaseId', l.id, 'beat', beat,
          'start', json_object('kind', 'start', 'messageId', m.id, 'promptId', parent,
            'model', coalesce(m.model, '')))
        FROM messages m LEFT JOIN leases l ON l.conversation = m.conversation AND message = m.seq
        WHERE ${which})`,
  );
}

/** The user whose turn is in progress in a conversation. */
export async function findLeaseOwner(
  database: Database,
  conversationId: string,
): Promise<number | undefined> {
  const [row] = await database.read<{ user: number }>(sql`
    SELECT user FROM leases
    WHERE conversation = ${conversationSeq(conversationId)}`);
  return row?.user;
}

/**
 * Ends the conversation's answer that waits, or asks whichever process writes one to stop. With
 * `turnId`, no other answer is touched. Says whether one was being written.
 */
export async function requestStop(
  database: Database,
  { id, user }: OwnedId,
  turnId: string | undefined,
): Promise<boolean> {
  const isMeant = sql`
    conversation = (SELECT seq FROM conversations WHERE id = ${id} AND user = ${user})
    AND (SELECT id = coalesce(${turnId}, id) FROM messages WHERE seq = message)`;
  const [asked] = await database.write<[unknown[]]>(
    sql`UPDATE leases SET stop_requested = 1 WHERE ${isMeant} RETURNING 1`,
    ...lapse(sql`SELECT conversation FROM waiting_calls WHERE ${isMeant}`),
  );
  return asked.length > 0;
}
