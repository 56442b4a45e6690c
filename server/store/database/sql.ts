import { type Clock, systemClock } from "../../../runtime/clock.ts";
import { storable } from "../../text.ts";

/** What can be bound to a placeholder. */
export type Value = string | number | boolean | null | undefined;

/** A statement, or part of one, with its values kept apart from its text. */
export interface Sql {
  sql: string;
  args: (string | bigint | null)[];
}

/** Builds SQL. Values become placeholders, and other `sql` fragments are spliced in. */
export function sql(parts: TemplateStringsArray, ...values: (Value | Sql)[]): Sql {
  let text = parts[0]!;
  const args: Sql["args"] = [];
  for (let index = 0; index < values.length; index++) {
    const value = values[index];
    const isFragment = typeof value === "object" && value !== null;
    if (isFragment) { for (const arg of value.args) args.push(arg); }
    else args.push(toArgument(value));
    text += (isFragment ? value.sql : "?") + parts[index + 1];
  }
  return { sql: text, args };
}

/** A JavaScript number would be bound as REAL, and every number here is whole. */
function toArgument(value: Value): Sql["args"][number] {
  return typeof value === "string" ? storable(value) : value == null ? null : BigInt(value);
}

/** Fragments, separated by commas. */
export function joinSql(fragments: Sql[]): Sql {
  return fragments.reduce((list, fragment) => sql`${list}, ${fragment}`);
}

/** `value`, for a NOT NULL column. Unless `condition` holds, the whole write fails as a `Conflict`. */
export function onlyIf(condition: Sql, value: Sql): Sql {
  return sql`CASE WHEN ${condition} THEN ${value} END`;
}

/** A list as a table whose `value` column holds each item, so one statement serves any number. */
export function each(items: readonly unknown[]): Sql {
  return sql`json_each(${toJson(items)})`;
}

/** A value as JSON text that the database can hold. */
export function toJson(value: unknown): string {
  const json = JSON.stringify(value);
  // NUL and half a surrogate pair are written as these escapes. Mending each text is much slower.
  if (!/\\u(0000|d)/.test(json)) return json;
  return JSON.stringify(value, (_, inner) => typeof inner === "string" ? storable(inner) : inner);
}

/** A 0-or-1 column as a JSON boolean. */
export function jsonBoolean(column: Sql): Sql {
  return sql`json(iif(${column}, 'true', 'false'))`;
}

/** The JSON array of a query's `item` column, which holds JSON. */
export function jsonArray(query: Sql): Sql {
  return sql`(SELECT '[' || coalesce(group_concat(item), '') || ']' FROM (${query}))`;
}

/**
 * A text as bytes, for {@link fromBytes}. The driver aborts the process on a text that is not UTF-8,
 * which an edit with another program can leave in the record.
 */
export function asBytes(text: Sql): Sql {
  return sql`CAST(${text} AS BLOB)`;
}

const decoder = new TextDecoder();

/** The text that {@link asBytes} selected, with U+FFFD for what is not UTF-8. */
export function fromBytes(bytes: BufferSource): string {
  return decoder.decode(bytes);
}

/** Unix milliseconds by the database's clock, the one clock that all replicas share. */
export const NOW_MS: Sql = sql`CAST((julianday('now') - 2440587.5) * 86400000 AS INTEGER)`;

/** The current time as it is stored. ISO 8601 sorts as text. */
export function timestamp(clock: Clock = systemClock): string {
  return new Date(clock.now()).toISOString();
}
