import { stringify } from "csv-stringify/sync";
import * as v from "valibot";
import { delay } from "../../../runtime/timing.ts";
import { Refusal } from "../../errors.ts";
import { readUsage, today, type UsageRow } from "../../store/usage.ts";
import { readQuery } from "../input.ts";
import { download, type UserRoutes } from "../route.ts";

const DAY_MS = 86_400_000;
const MAX_DAYS = 366;
const DAYS_AT_ONCE = 10;
const DATE_HINT = "must be a date like 2027-01-31";
const COLUMNS = {
  day: ["day"],
  user: ["userId", "username"],
  "day,user": ["day", "userId", "username"],
};

const date = v.pipe(
  v.string(),
  v.isoDate(DATE_HINT),
  v.check((day) => new Date(day).toJSON()?.slice(0, 10) === day, DATE_HINT),
);
const usageSchema = v.object({
  by: v.optional(v.picklist(["day", "user", "day,user"]), "day"),
  from: v.optional(date),
  to: v.optional(date, today),
  format: v.optional(v.picklist(["json", "csv"]), "json"),
});

/** Who used how many tokens, and when. */
export const usageRoutes: UserRoutes = {
  async "GET /api/admin/usage"({ url }, { database }) {
    const { by, to, format, from = addDays(to, -29) } = readQuery(url, usageSchema);
    if (from > to || from <= addDays(to, -MAX_DAYS)) {
      throw new Refusal(400, `invalid query: from and to must span 1 to ${MAX_DAYS} days`);
    }

    // A row for each day and user is too much to make in one go while answers are streaming.
    const days = by === "day,user" ? DAYS_AT_ONCE : MAX_DAYS;
    const parts: string[] = [];
    for (const period of periods(from, to, days)) {
      if (parts.length > 0) await delay(0);
      const rows = await readUsage(database, { by, ...period });
      parts.push(
        format === "csv" ? toCsv(rows, by, parts.length === 0) : JSON.stringify(rows).slice(1, -1),
      );
    }
    if (format === "csv") return download(parts.join(""), "text/csv", `usage-${from}-to-${to}.csv`);
    const headers = { "content-type": "application/json" };
    return new Response(`[${parts.filter(Boolean).join()}]`, { headers });
  },
};

function toCsv(rows: UsageRow[], by: keyof typeof COLUMNS, opensFile: boolean): string {
  return stringify(rows, {
    header: opensFile,
    columns: [...COLUMNS[by], "turns", "promptTokens", "completionTokens"],
    // People choose their own names at an identity provider, and a spreadsheet would run "=...".
    escape_formulas: true,
    quoted_string: true,
    // Without it, Excel reads UTF-8 as a legacy code page.
    bom: opensFile,
    record_delimiter: "windows",
  });
}

/** Cuts the dates from `from` to `to` into periods of at most `days`. */
function periods(from: string, to: string, days: number): { from: string; to: string }[] {
  if (Date.parse(to) - Date.parse(from) < days * DAY_MS) return [{ from, to }];
  return [{ from, to: addDays(from, days - 1) }, ...periods(addDays(from, days), to, days)];
}

function addDays(day: string, days: number): string {
  return new Date(Date.parse(day) + days * DAY_MS).toISOString().slice(0, 10);
}
