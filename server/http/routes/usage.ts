import * as v from "valibot";
import { addDays } from "../../../runtime/clock.ts";
import type { ModelUsage, OwnUsage } from "../../api/models.ts";
import { Refusal } from "../../errors.ts";
import { sql } from "../../store/database/sql.ts";
import type { Caller } from "../../store/logins.ts";
import {
  type Dimension,
  readTokensUsedToday,
  readUsage,
  startOfMonth,
  today,
  type UsageField,
} from "../../store/usage.ts";
import { readReport } from "../../store/usage_reports.ts";
import { userSeq } from "../../store/users.ts";
import { toCsv } from "../downloads.ts";
import { day, readQuery, uuid } from "../input.ts";
import { downloadHeaders, JSON_HEADERS, jsonList, longReply } from "../long_replies.ts";
import type { Services, UserRoutes } from "../route.ts";

const MAX_DAYS = 366;

const GROUPINGS = [
  "day",
  "user",
  "model",
  "group",
  "day,user",
  "day,model",
  "day,group",
  "user,model",
  "group,model",
  "day,user,model",
] as const;

const usageSchema = v.object({
  by: v.optional(v.picklist(GROUPINGS), "day"),
  from: v.optional(day),
  to: v.optional(day),
  userId: v.optional(uuid),
  detail: v.optional(v.picklist(["full"])),
  format: v.optional(v.picklist(["json", "csv"]), "json"),
});

/** The caller's own usage and limits. */
export const ownUsageRoutes: UserRoutes = {
  async "GET /api/me/usage"({ caller }, services) {
    const { database, clock, config } = services;
    const { user, account } = caller;
    const month = { from: startOfMonth(clock), to: today(clock), user: sql`${user}` };
    const fields = fieldsOf(["model"], true);
    const models = await readUsage<ModelUsage>(database, { by: ["model"], fields, ...month });
    const usage: OwnUsage = {
      ...await readQuota(caller, services),
      monthlyBudget: account.monthlyBudget ?? config.limits.monthlyBudget ?? null,
      spentThisMonth: Number(models.reduce((sum, { cost }) => sum + cost, 0).toFixed(9)),
      models,
    };
    return Response.json(usage);
  },
};

/** Who used how many tokens of which model, when, and at what cost. */
export const usageRoutes: UserRoutes = {
  "GET /api/admin/usage"({ url }, { database, clock }) {
    const query = readQuery(url, usageSchema);
    const { format, userId, detail, to = today(clock), from = addDays(to, -29) } = query;
    if (from > to || from <= addDays(to, -MAX_DAYS)) {
      throw new Refusal(400, `invalid query: from and to must span 1 to ${MAX_DAYS} days`);
    }

    const by = query.by.split(",") as Dimension[];
    const fields = fieldsOf(by, detail === "full" || by.includes("model") || by.includes("group"));
    const user = userId === undefined ? undefined : userSeq(userId);
    const report = readReport(database, { by, fields, from, to, user });
    if (format === "json") return longReply(jsonList(report, (rows) => rows), JSON_HEADERS);
    const headers = downloadHeaders("text/csv", `usage-${from}-to-${to}.csv`);
    return longReply(toCsv(report, fields), headers);
  },
};

/** The daily quota that applies to a user, their own or else the server's, and their use of it. */
export async function readQuota(
  { user, account }: Pick<Caller, "user" | "account">,
  { database, config }: Services,
): Promise<Pick<OwnUsage, "dailyTokens" | "tokensToday">> {
  return {
    dailyTokens: account.dailyTokens ?? config.limits.dailyTokens ?? null,
    tokensToday: await readTokensUsedToday(database, user),
  };
}

/** The fields of a report. Without `full`, those by day and user keep to what scripts expect. */
function fieldsOf(by: Dimension[], full: boolean): UsageField[] {
  const ifFull = (field: UsageField) => full ? [field] : [];
  const keys = by.flatMap((key): UsageField[] =>
    key === "user" ? ["userId", "username", ...ifFull("authProvider")] : [key]
  );
  return [...keys, "turns", "promptTokens", "completionTokens", ...ifFull("cost")];
}
