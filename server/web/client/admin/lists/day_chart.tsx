import { useState } from "preact/hooks";
import { formatCompact, formatDay } from "../../format.ts";

/** One layer of the bars. `style` is the class that gives its colour. */
export interface Series<Day> {
  label: string;
  style: string;
  amountOf(day: Day): number;
}

interface DayChartProps<Day> {
  title: string;
  /** Every day to show, in order. */
  days: Day[];
  /** From the bottom up. */
  series: Series<Day>[];
  /** A day's figures, in words. */
  describe(day: Day): string;
}

/** A stacked bar for each day. */
export function DayChart<Day extends { day: string }>(props: DayChartProps<Day>) {
  const { title, days, series } = props;
  const [pointedAt, setPointedAt] = useState<Day>();
  const totalOf = (day: Day) => series.reduce((sum, { amountOf }) => sum + amountOf(day), 0);
  const top = roundUp(Math.max(...days.map(totalOf)));
  const describe = (day: Day) => `${formatDay(day.day)}: ${props.describe(day)}`;
  const labelled = new Set([
    days[0],
    days.length > 4 && days[Math.floor(days.length / 2)],
    days.at(-1),
  ]);

  return (
    <figure class="chart">
      <figcaption>
        <b>{title}</b>
        <small aria-hidden="true">{pointedAt && describe(pointedAt)}</small>
        {series.map(({ label, style }) => <span key={label} class={`legend ${style}`}>{label}
        </span>)}
      </figcaption>
      <div class="scale" aria-hidden="true">
        {[top, top / 2, 0].map((amount) => <span key={amount}>{formatCompact(amount)}</span>)}
      </div>
      <div class="bars" onPointerLeave={() => setPointedAt(undefined)}>
        {days.map((day) => (
          <div
            key={day.day}
            role="img"
            aria-label={describe(day)}
            onPointerEnter={() => setPointedAt(day)}
          >
            {series.toReversed().map(({ label, style, amountOf }) => (
              <i key={label} class={style} style={{ height: `${100 * amountOf(day) / top}%` }} />
            ))}
          </div>
        ))}
      </div>
      <div class="dates" aria-hidden="true">
        {[...labelled].map((day) => day && <span key={day.day}>{formatDay(day.day)}</span>)}
      </div>
    </figure>
  );
}

/** The next round number whose half is round too. */
function roundUp(value: number): number {
  const step = 2 * 10 ** Math.max(0, Math.floor(Math.log10(value / 10)));
  return Math.max(step, Math.ceil(value / step) * step);
}
