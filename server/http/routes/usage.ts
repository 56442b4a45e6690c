import { stringify } from "csv-stringify/sync";
import * as v from "valibot";
import { Refusal } from "../../errors.ts";
import { readUsage, today } from "../../store/usage.ts";
import { readQuery } from "../input.ts";
import { download, type UserRoutes } from "../route.ts";

const DAY_MS = 86_400_000;
const MAX_DAYS = 366;
const COLUMNS = {
  day: ["day"],
  user: ["userId", "username"],
  "day,user": ["day", "userId", "username"],
};

const date = v.pipe(
  v.string(),
  v.check((day) => new Date(day).toJSON()?.slice(0, 10) === day, "must be a date like 2027-01-31"),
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
    const rows = await readUsage(database, { by, from, to });
    if (format === "json") return Response.json(rows);

    const csv = stringify(rows, {
      header: true,
      columns: [...COLUMNS[by], "turns", "promptTokens", "completionTokens"],
      // People choose their own names at an identity provider, and a spreadsheet would run "=...".
      escape_formulas: true,
      quoted_string: true,
      // Without it, Excel reads UTF-8 as a legacy code page.
      bom: true,
      record_delimiter: "windows",
    });
    return download(csv, "text/csv", `usage-${from}-to-${to}.csv`);
  },
};

function addDays(day: string, days: number): string {
  return new Date(Date.parse(day) + days * DAY_MS).toISOString().slice(0, 10);
}
