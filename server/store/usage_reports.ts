// Reports of up to a year. Each is read in periods, because turns wait while the database reads.
import { addDays, DAY_MS } from "../../runtime/clock.ts";
import type { Spending } from "../api/models.ts";
import type { Database } from "./database/database.ts";
import { readUsage, type UsageQuery, type UsageRow } from "./usage.ts";

/** A report with a row for each day and each of something else can make megabytes in a few days. */
const DAYS_AT_ONCE = { listed: 10, summed: 31 };

type Sum = UsageRow & Spending;

/** A report's rows, in batches. */
export async function* readReport(
  database: Database,
  query: UsageQuery,
): AsyncGenerator<UsageRow[]> {
  const [first, second] = query.by;
  if (first === "day" && second) {
    for (const period of periodsOf(query, DAYS_AT_ONCE.listed)) {
      yield await readUsage(database, period);
    }
  } else if ((first === "model" || first === "group") && !second) {
    yield await sumPeriods(database, query, first);
  } else yield await readUsage(database, query);
}

/** Sums by what no index is in the order of, the heaviest first. */
async function sumPeriods(
  database: Database,
  query: UsageQuery,
  key: "model" | "group",
): Promise<Sum[]> {
  const sums = new Map<Sum[typeof key], Sum>();
  for (const period of periodsOf(query, DAYS_AT_ONCE.summed)) {
    for (const row of await readUsage<Sum>(database, period)) {
      const sum = sums.get(row[key]);
      sums.set(row[key], sum ? add(sum, row) : row);
    }
  }
  const tokensOf = (sum: Sum) => sum.promptTokens + sum.completionTokens;
  const isNamedFirst = (a: Sum, b: Sum) => (a[key] ?? "") < (b[key] ?? "");
  return [...sums.values()].sort((a, b) =>
    tokensOf(b) - tokensOf(a) || (isNamedFirst(a, b) ? -1 : 1)
  );
}

function add(sum: Sum, row: Sum): Sum {
  return {
    ...sum,
    turns: sum.turns + row.turns,
    promptTokens: sum.promptTokens + row.promptTokens,
    completionTokens: sum.completionTokens + row.completionTokens,
    // Cost is stored in billionths, so any further digit is an error of rounding.
    cost: Number((sum.cost + row.cost).toFixed(9)),
  };
}

/** Cuts a query into those for periods of at most `days`. */
function periodsOf(query: UsageQuery, days: number): UsageQuery[] {
  const { from, to } = query;
  if (Date.parse(to) - Date.parse(from) < days * DAY_MS) return [query];
  const rest = periodsOf({ ...query, from: addDays(from, days) }, days);
  return [{ ...query, to: addDays(from, days - 1) }, ...rest];
}
