import type { Clock } from "../../runtime/clock.ts";
import { type Database, readItems } from "./database/database.ts";
import { joinSql, type Sql, sql, timestamp } from "./database/sql.ts";

/** The `user` under which the usage of all erased accounts is kept. */
const ERASED = sql`0`;
/** Cost is stored in billionths. */
const COST_SCALE = sql`1e9`;

const ADD_TO_ROW = sql`ON CONFLICT (day, user, model, group_list) DO UPDATE SET
  turns = turns + excluded.turns,
  prompt_tokens = prompt_tokens + excluded.prompt_tokens,
  completion_tokens = completion_tokens + excluded.completion_tokens,
  cost = cost + excluded.cost`;

/** The fields that a report can have. Each is read from `s`, the sums, and `u`, their user. */
const FIELDS = {
  day: sql`'day', s.day`,
  userId: sql`'userId', u.id`,
  username: sql`'username', u.username`,
  authProvider: sql`'authProvider', u.provider`,
  model: sql`'model', nullif(s.model, '')`,
  group: sql`'group', s.name`,
  turns: sql`'turns', s.turns`,
  promptTokens: sql`'promptTokens', s.prompt`,
  completionTokens: sql`'completionTokens', s.completion`,
  cost: sql`'cost', s.cost`,
};

/** What usage can be summed by. */
export type Dimension = "day" | "user" | "model" | "group";

/** A field of a report's rows. */
export type UsageField = keyof typeof FIELDS;

/** A row of a report. */
export type UsageRow = Partial<Record<UsageField, string | number | null>>;

/** Which usage to read. */
export interface UsageQuery {
  by: Dimension[];
  fields: UsageField[];
  /** Dates, both included. */
  from: string;
  to: string;
  /** The `seq` of the one user whose usage counts. */
  user?: Sql | undefined;
}

const KEYS: Record<Dimension, Sql> = {
  day: sql`day`,
  user: sql`user`,
  model: sql`model`,
  group: sql`name`,
};

/** The current UTC date. */
export function today(clock: Clock): string {
  return timestamp(clock).slice(0, 10);
}

/** The first day of the current UTC month. */
export function startOfMonth(clock: Clock): string {
  return `${today(clock).slice(0, 8)}01`;
}

/** The statement that counts `rows` whose `value` is a charge, under `user`'s present groups. */
export function countUsageFrom(clock: Clock, rows: Sql, user: Sql, turns: Sql = sql`1`): Sql {
  return sql`
    INSERT INTO usage (day, user, model, group_list, turns, prompt_tokens, completion_tokens, cost)
    SELECT ${today(clock)}, coalesce(u.seq, ${ERASED}), value ->> 'model', coalesce(g.seq, 0),
      ${turns},
      value ->> 'promptTokens', value ->> 'completionTokens',
      round((value ->> 'cost') * ${COST_SCALE})
    FROM ${rows}
      LEFT JOIN users u ON u.seq = ${user} LEFT JOIN group_lists g ON g.names = u.group_names
    WHERE true ${ADD_TO_ROW}`;
}

/** The statements that merge a user's usage into that of all erased accounts. */
export function disownUsage(user: Sql): Sql[] {
  return [
    sql`INSERT INTO usage (day, user, model, group_list, turns, prompt_tokens, completion_tokens, cost)
        SELECT day, ${ERASED}, model, group_list, turns, prompt_tokens, completion_tokens, cost
        FROM usage WHERE user = ${user} ${ADD_TO_ROW}`,
    sql`DELETE FROM usage WHERE user = ${user}`,
  ];
}

/** The tokens that a user has used today. */
export function tokensUsedToday(user: number, clock: Clock): Sql {
  return sql`(SELECT coalesce(sum(prompt_tokens + completion_tokens), 0) FROM usage
    WHERE day = ${today(clock)} AND user = ${user})`;
}

/** The money that a user has spent this month. */
export function spentThisMonth(user: number, clock: Clock): Sql {
  return sql`(SELECT total(cost) / ${COST_SCALE} FROM usage
    WHERE user = ${user} AND day BETWEEN ${startOfMonth(clock)} AND ${today(clock)})`;
}

/** Reads {@link tokensUsedToday}. */
export async function readTokensUsedToday(database: Database, user: number): Promise<number> {
  const [row] = await database.read<{ used: number }>(
    sql`SELECT ${tokensUsedToday(user, database.clock)} AS used`,
  );
  return row!.used;
}

/** Sums of usage: by date where `by` has days, and otherwise the heaviest first. */
export function readUsage<Row = UsageRow>(database: Database, query: UsageQuery): Promise<Row[]> {
  const { by, fields, from, to, user } = query;
  const keys = joinSql(by.map((dimension) => KEYS[dimension]));
  // Naming every user makes the rows come from the index in their order, so they need no sorting.
  const users = user ?? (by[0] === "user" && sql`SELECT seq FROM users UNION SELECT ${ERASED}`);
  const ofUsers = users ? sql`AND user IN (${users})` : sql``;
  const usage = sql`usage WHERE day BETWEEN ${from} AND ${to} ${ofUsers}`;
  const rows = by.includes("group") ? forEachGroup(usage, by) : usage;
  const order = by.includes("day") ? sql`` : sql`s.prompt + s.completion DESC,`;
  return readItems(
    database,
    sql`SELECT json_object(${joinSql(fields.map((field) => FIELDS[field]))}) AS item
        FROM (
          SELECT ${keys}, sum(turns) AS turns, sum(prompt_tokens) AS prompt,
            sum(completion_tokens) AS completion, total(cost) / ${COST_SCALE} AS cost
          FROM ${rows} GROUP BY ${keys}) s
        ${by.includes("user") ? sql`LEFT JOIN users u ON u.seq = s.user` : sql``}
        ORDER BY ${order} ${keys}`,
  );
}

/** `usage` with a row for each of its groups. It is summed first, as a list can hold hundreds. */
function forEachGroup(usage: Sql, by: Dimension[]): Sql {
  const keys = joinSql(by.map((key) => key === "group" ? sql`group_list` : KEYS[key]));
  return sql`(
    SELECT sums.*, value AS name FROM (
      SELECT ${keys}, sum(turns) AS turns, sum(prompt_tokens) AS prompt_tokens,
        sum(completion_tokens) AS completion_tokens, total(cost) AS cost
      FROM ${usage} GROUP BY ${keys}) sums
    JOIN group_lists ON seq = group_list LEFT JOIN json_each(names))`;
}
