import type { DayUsage, UserUsage } from "../../../../api/admin.ts";
import type { GroupUsage, ModelUsage, Spending } from "../../../../api/models.ts";
import { useResource } from "../../api/use_resource.ts";
import { DAY_MS, formatMoney, formatNumber, formatProvider, utcDay } from "../../format.ts";
import { Empty, Loaded } from "../../ui/states.tsx";
import { DateRangeFilter, type DayRange } from "../lists/date_range.tsx";
import { DownloadChoices, useFilter } from "../lists/filters.tsx";
import { type Column, Table } from "../lists/table.tsx";
import { PersonLink } from "../people/person_link.tsx";
import { UsageChart } from "./usage_chart.tsx";

type Amount = [title: string, key: keyof Spending, format: (value: number) => string];
type PersonUsage = UserUsage & Spending & { authProvider: string | null };

const COUNTS: Amount[] = [
  ["Turns", "turns", formatNumber],
  ["Tokens in", "promptTokens", formatNumber],
  ["Tokens out", "completionTokens", formatNumber],
];
const COST: Amount = ["Cost", "cost", formatMoney];

const PERSON: Column<PersonUsage>[] = [
  {
    title: "User",
    kind: "main",
    cell: ({ userId, username }) => <PersonLink id={userId} name={username} />,
  },
  { title: "Signs in by", cell: (row) => row.authProvider && formatProvider(row.authProvider) },
];
const MODEL: Column<ModelUsage>[] = [
  { title: "Model", kind: "main", cell: ({ model }) => model ?? <i>Not recorded</i> },
];
const GROUP: Column<GroupUsage>[] = [
  { title: "Group", kind: "main", cell: ({ group }) => group ?? <i>No group</i> },
];

const NO_USAGE = (
  <Empty icon="gauge" title="No usage on these days">
    <p>Choose other dates. Days are counted in UTC.</p>
  </Empty>
);

const EXPORTS = {
  "By day": "day",
  "By user": "user",
  "By model": "model",
  "By group": "group",
  "By day and user": "day,user",
  "By day, user and model": "day,user,model",
};

const pathOf = (range: DayRange, by: string) =>
  `/api/admin/usage?${new URLSearchParams({ ...range, by, detail: "full" })}`;

/** Turns, tokens and cost over a range of days. */
export function Usage() {
  const defaults = { from: utcDay(Date.now() - 29 * DAY_MS), to: utcDay(Date.now()) };
  const range = { from: useFilter("from") || defaults.from, to: useFilter("to") || defaults.to };

  return (
    <>
      <div class="filters">
        <DateRangeFilter defaults={defaults} />
        <DownloadChoices
          label="Download CSV"
          choices={EXPORTS}
          pathOf={(by) => `${pathOf(range, by)}&format=csv`}
        />
      </div>
      {/* The key drops the old range's figures at once, so that they never stand under new dates. */}
      <Figures key={`${range.from}/${range.to}`} range={range} />
    </>
  );
}

function Figures({ range }: { range: DayRange }) {
  const days = useResource<(DayUsage & Spending)[]>(pathOf(range, "day"));
  const people = useResource<PersonUsage[]>(pathOf(range, "user"));
  const models = useResource<ModelUsage[]>(pathOf(range, "model"));
  const groups = useResource<GroupUsage[]>(pathOf(range, "group"));
  const amounts = days.data?.some(({ cost }) => cost > 0) ? [...COUNTS, COST] : COUNTS;

  function table<Row extends Spending>(label: string, columns: Column<Row>[], rows: Row[]) {
    const figures = amounts.map(([title, key, format]): Column<Row> => (
      { title, kind: "number", cell: (row) => format(row[key]) }
    ));
    return <Table label={label} columns={[...columns, ...figures]} rows={rows} />;
  }

  return (
    <Loaded resource={days}>
      {(days) =>
        days.length === 0 ? NO_USAGE : (
          <>
            <Totals days={days} amounts={amounts} people={people.data} />
            <UsageChart days={days} {...range} />
            <Loaded resource={models}>{(rows) => table("Usage by model", MODEL, rows)}</Loaded>
            <Loaded resource={people}>{(rows) => table("Usage by user", PERSON, rows)}</Loaded>
            <Loaded resource={groups}>
              {(rows) =>
                rows.some(({ group }) => group) && (
                  <>
                    {table("Usage by group", GROUP, rows)}
                    <small>Usage counts in full for each group that its user was in.</small>
                  </>
                )}
            </Loaded>
          </>
        )}
    </Loaded>
  );
}

interface TotalsProps {
  days: Spending[];
  amounts: Amount[];
  people: PersonUsage[] | undefined;
}

function Totals({ days, amounts, people }: TotalsProps) {
  return (
    <dl class="totals">
      <div>
        <dt>Active users</dt>
        <dd>{people ? formatNumber(people.filter(({ userId }) => userId).length) : "…"}</dd>
      </div>
      {amounts.map(([title, key, format]) => (
        <div key={key}>
          <dt>{title}</dt>
          <dd>{format(days.reduce((sum, day) => sum + day[key], 0))}</dd>
        </div>
      ))}
    </dl>
  );
}
