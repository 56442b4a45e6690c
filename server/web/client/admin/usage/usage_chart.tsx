import type { DayUsage } from "../../../../api/admin.ts";
import { DAY_MS, formatNumber, utcDay } from "../../format.ts";
import { DayChart, type Series } from "../lists/day_chart.tsx";

const MAX_DAYS = 366;

const SERIES: Series<DayUsage>[] = [
  { label: "In", style: "in", amountOf: (day) => day.promptTokens },
  { label: "Out", style: "out", amountOf: (day) => day.completionTokens },
];

/** A bar for each day from `from` to `to`, with gaps for the days that `days` leaves out. */
export function UsageChart({ days, from, to }: { days: DayUsage[]; from: string; to: string }) {
  const start = Date.parse(from);
  const length = Math.min((Date.parse(to) - start) / DAY_MS + 1, MAX_DAYS);
  const used = new Map(days.map((usage) => [usage.day, usage]));
  const bars = Array.from({ length }, (_, index): DayUsage => {
    const day = utcDay(start + index * DAY_MS);
    return used.get(day) ?? { day, turns: 0, promptTokens: 0, completionTokens: 0 };
  });
  return <DayChart title="Tokens per day (UTC)" days={bars} series={SERIES} describe={describe} />;
}

function describe({ turns, promptTokens, completionTokens }: DayUsage): string {
  return `${formatNumber(promptTokens)} in, ${formatNumber(completionTokens)} out, ` +
    `${formatNumber(turns)} turn${turns === 1 ? "" : "s"}`;
}
