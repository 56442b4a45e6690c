import type { Claim } from "./conversations.ts";
import type { Database } from "./database.ts";
import { jsonArray, NOW_MS, type Sql, sql, timestamp } from "./sql.ts";
import { tokensUsedToday } from "./usage.ts";

/** What one user may do. */
export interface UserLimits {
  /** Answers being written at once. */
  streams: number;
  /** Turns in a minute. */
  turnsPerMinute: number;
  /** Tokens in a UTC day, for users who have no quota of their own. */
  dailyTokens?: number | undefined;
}

/** A turn that someone asks for. */
export interface TurnRequest {
  turnId: string;
  claim: Claim;
  /** The new message. Without one, the last message is answered again. */
  message: string | undefined;
  /** Keeps the new message from the model until {@link setTextForModel} clears it. */
  withheld: boolean;
  systemPrompt: string;
  /** Empty while the backend has named none. */
  model: string;
  limits: UserLimits;
}

/** A stored message, for building a prompt. */
export interface HistoryEntry {
  seq: number;
  id: string;
  role: "system" | "user" | "assistant";
  content: string;
  forModel: string | null;
}

/** Why a turn cannot begin. */
export type Obstacle = "not_found" | "busy" | "full" | "quota" | "streams" | "rate";

/** How many messages a conversation can hold. */
export const MAX_MESSAGES = 5_000;
const MAX_HISTORY = 200;

/**
 * Checks ownership and limits, takes the lease, stores the message and reads the history, as one
 * transaction: no other process can slip in between, and a server is asked only once.
 */
export async function admitTurn(
  database: Database,
  request: TurnRequest,
): Promise<HistoryEntry[] | Obstacle> {
  const { turnId, claim, message } = request;
  const admitted = sql`EXISTS (SELECT 1 FROM leases WHERE id = ${turnId})`;
  const obstacle = obstacleTo(request);

  const results = await database.write(
    sql`INSERT INTO leases (id, conversation_id, user, renewed_at)
        SELECT ${turnId}, ${claim.id}, ${claim.user}, ${NOW_MS} WHERE ${obstacle} IS NULL`,
    sql`UPDATE users SET
          minute_turns = iif(${IN_MINUTE}, minute_turns + 1, 1),
          minute_start = iif(${IN_MINUTE}, minute_start, ${NOW_MS})
        WHERE seq = ${claim.user} AND ${admitted}`,
    ...(message === undefined ? [] : storeMessage(request, message, admitted)),
    sql`SELECT ${history(claim)} AS history WHERE ${admitted}`,
  );
  const [row] = results.at(-1) as { history: string }[];
  if (row) return JSON.parse(row.history);

  const [refusal] = await database.read<{ obstacle: Obstacle | null }>(
    sql`SELECT ${obstacle} AS obstacle`,
  );
  // Whatever stood in the way has just gone, as a turn does when it ends.
  return refusal!.obstacle ?? admitTurn(database, request);
}

/** Records what the model may see of a message: `null` for all of it, or "" for nothing. */
export async function setTextForModel(
  database: Database,
  seq: number,
  text: string | null,
): Promise<void> {
  await database.write(sql`UPDATE messages SET for_model = ${text} WHERE seq = ${seq}`);
}

const IN_MINUTE = sql`minute_start > ${NOW_MS} - 60000`;

function obstacleTo({ claim, message, limits }: TurnRequest): Sql {
  return sql`(
    SELECT CASE
      WHEN u.seq IS NULL OR c.user != u.seq OR c.deleted_at IS NOT NULL THEN 'not_found'
      WHEN c.seq IS NULL AND ${message === undefined} THEN 'not_found'
      WHEN EXISTS (SELECT 1 FROM leases WHERE conversation_id = c.id) THEN 'busy'
      WHEN c.message_count >= ${MAX_MESSAGES} THEN 'full'
      WHEN ${tokensUsedToday(claim.user)} >= coalesce(daily_tokens, ${limits.dailyTokens})
        THEN 'quota'
      WHEN (SELECT count(*) FROM leases WHERE user = u.seq) >= ${limits.streams} THEN 'streams'
      WHEN ${IN_MINUTE} AND minute_turns >= ${limits.turnsPerMinute} THEN 'rate'
    END
    FROM (SELECT 1)
    LEFT JOIN users u ON u.seq = ${claim.user}
    LEFT JOIN conversations c ON c.id = ${claim.id})`;
}

function storeMessage(request: TurnRequest, message: string, admitted: Sql): Sql[] {
  const { claim, model } = request;
  const now = timestamp();
  const conversation = sql`FROM conversations WHERE id = ${claim.id} AND ${admitted}`;
  return [
    sql`INSERT INTO conversations (id, user, title, model, created_at, updated_at)
        SELECT ${claim.id}, ${claim.user}, substr(${message}, 1, 80), ${model}, ${now}, ${now}
        WHERE ${admitted}
        ON CONFLICT (id) DO UPDATE SET model = excluded.model WHERE excluded.model != ''`,
    sql`INSERT INTO messages (id, conversation, role, content, for_model, created_at)
        SELECT ${crypto.randomUUID()}, seq, 'system', ${request.systemPrompt}, NULL, ${now}
        ${conversation} AND message_count = 0
        UNION ALL
        SELECT ${crypto.randomUUID()}, seq, 'user', ${message}, ${
      request.withheld ? "" : null
    }, ${now}
        ${conversation}`,
  ];
}

/** The system message, then the latest others. */
function history({ id }: Claim): Sql {
  const messages = sql`
    SELECT seq FROM messages WHERE conversation = (SELECT seq FROM conversations WHERE id = ${id})`;
  return jsonArray(sql`
    SELECT json_object('seq', seq, 'id', id, 'role', role, 'content', content, 'forModel', for_model)
      AS item
    FROM messages WHERE seq IN (
      SELECT (${messages} ORDER BY seq LIMIT 1)
      UNION ALL
      SELECT * FROM (${messages} AND NOT replaced ORDER BY seq DESC LIMIT ${MAX_HISTORY}))
    ORDER BY seq`);
}
