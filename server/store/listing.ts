// Reads the record and the findings, which only grow, in a time that does not grow with them.
import type { CappedPage } from "../api/admin.ts";
import { type Database, PAGE_SIZE, readPage } from "./database/database.ts";
import { asBytes, fromBytes, type Sql, sql } from "./database/sql.ts";

/** The filters that both lists have. Days are in UTC, and both ends are included. */
export interface Span {
  from?: string | undefined;
  to?: string | undefined;
  /** Only rows with a higher `seq`. They then come oldest first. */
  after?: number | undefined;
}

/** Some rows of a table with the columns `seq` and `created_at`, and an index by day. */
export interface Listing {
  table: Sql;
  /** The index that finds them, named because SQLite keeps no statistics to choose by. */
  index: Sql;
  conditions: (Sql | undefined | "")[];
  span: Span;
  /** A row `listed` as JSON. */
  item: Sql;
}

/** Counting stops this many rows past the start of the page. */
const MAX_COUNTED = 10_000;
/** How many rows that follow `after` are tried before the index is used: some, and more for each one wanted. */
const NEARBY_ROWS = { least: 10_000, each: 4 };
/** One query of a download looks at this many rows, however few of them match. */
const ROWS_AT_ONCE = 1_000;
/** A row's day, written as both tables' indexes by day have it. */
const DAY = sql`substr(created_at, 1, 10)`;

/** The rows whose `seq` is above `after`, up to and with `last`. */
interface Stretch {
  after: number;
  last: number;
}

/** The condition that all of those hold that are given. */
export function allOf(conditions: (Sql | undefined | "" | false)[]): Sql {
  return conditions.reduce<Sql>((all, next) => next ? sql`${all} AND ${next}` : all, sql`true`);
}

/** The condition that a row is in the listing. */
function isListed({ conditions, span: { from, to, after } }: Listing): Sql {
  return allOf([
    ...conditions,
    from && sql`created_at >= ${from}`,
    to && isOnOrBefore(sql`${to}`),
    after !== undefined && sql`seq > ${after}`,
  ]);
}

/** The condition that a row was made on `day` or earlier. Times begin with their day and a "T". */
export function isOnOrBefore(day: Sql): Sql {
  return sql`created_at < ${day} || 'U'`;
}

/** The number of the table's last row, whether listed or not. */
export async function readLastSeq(database: Database, { table }: Listing): Promise<number> {
  const [last] = await database.read<{ seq: number | null }>(
    sql`SELECT max(seq) AS seq FROM ${table}`,
  );
  return last!.seq ?? 0;
}

/** A page of the listing, newest first. With `after`, it is oldest first and counted to its end. */
export async function pageOfListing<Row>(
  database: Database,
  listing: Listing,
  page: number,
): Promise<CappedPage<Row>> {
  const { table, item, span: { after } } = listing;
  const [order, counted] = after === undefined
    ? [sql`ORDER BY created_at DESC, seq DESC`, MAX_COUNTED]
    : [sql`ORDER BY seq`, PAGE_SIZE];
  const cap = (page - 1) * PAGE_SIZE + counted;
  const nearby = after === undefined ? undefined : await findNearby(database, listing, cap + 1);
  const matching = sql`SELECT seq ${nearby ? inStretch(listing, nearby) : byIndex(listing)}`;
  const found = await readPage<Row>(
    database,
    page,
    sql`SELECT count(*) FROM (${matching} LIMIT ${cap + 1})`,
    (limit) =>
      sql`SELECT ${item} AS item FROM ${table} listed
          WHERE seq IN (${matching} ${order} ${limit}) ${order}`,
  );
  return { ...found, total: Math.min(found.total, cap), totalIsCapped: found.total > cap };
}

/** The whole listing as JSON texts, oldest first and in batches, up to the row that is last now. */
export async function* readListing(database: Database, listing: Listing): AsyncGenerator<string[]> {
  const whole = await readStretch(database, listing);
  for (let { after } = whole; after < whole.last; after += ROWS_AT_ONCE) {
    const batch = inStretch(listing, { after, last: Math.min(after + ROWS_AT_ONCE, whole.last) });
    const rows = await database.read<{ item: BufferSource }>(
      sql`SELECT ${asBytes(listing.item)} AS item ${batch} ORDER BY seq`,
    );
    yield rows.map((row) => fromBytes(row.item));
  }
}

/**
 * A short stretch that holds the first `wanted` rows, or all that there are. The table then gives
 * them faster than the index, which is not in the order of `seq` and so has to be sorted.
 */
async function findNearby(
  database: Database,
  listing: Listing,
  wanted: number,
): Promise<Stretch | undefined> {
  const whole = await readStretch(database, listing);
  const start = { ...whole, last: whole.after + NEARBY_ROWS.least + NEARBY_ROWS.each * wanted };
  if (whole.last <= start.last) return whole;
  const query = sql`SELECT 1 ${inStretch(listing, start)} LIMIT 1 OFFSET ${wanted - 1}`;
  return (await database.read(query)).length > 0 ? start : undefined;
}

/** The stretch that holds all of the listing. Clocks can be set back, so each day is asked for its ends. */
async function readStretch(database: Database, listing: Listing): Promise<Stretch> {
  const { table, span: { from = "", to = "9999-12-31", after = 0 } } = listing;
  if (!listing.span.from && !listing.span.to) {
    return { after, last: await readLastSeq(database, listing) };
  }
  const ofDay = (end: Sql) =>
    sql`(SELECT ${end} FROM ${table} INDEXED BY ${table}_by_day WHERE ${DAY} = day AND seq > ${after})`;
  const [ends] = await database.read<{ first: number | null; last: number | null }>(sql`
    WITH RECURSIVE days (day) AS (
      SELECT min(${DAY}) FROM ${table} WHERE ${DAY} >= ${from}
      UNION ALL
      SELECT (SELECT min(${DAY}) FROM ${table} WHERE ${DAY} > day) FROM days WHERE day < ${to})
    SELECT min(${ofDay(sql`min(seq)`)}) AS first, max(${ofDay(sql`max(seq)`)}) AS last
    FROM days WHERE day <= ${to}`);
  return { after: (ends!.first ?? 1) - 1, last: ends!.last ?? 0 };
}

function inStretch(listing: Listing, { after, last }: Stretch): Sql {
  const condition = isListed({ ...listing, span: { ...listing.span, after } });
  return sql`FROM ${listing.table} listed NOT INDEXED WHERE seq <= ${last} AND ${condition}`;
}

function byIndex(listing: Listing): Sql {
  return sql`FROM ${listing.table} INDEXED BY ${listing.index} WHERE ${isListed(listing)}`;
}
