import {
  type Finding,
  FINDING_VERDICTS,
  type FindingsDay,
  type FindingsSummary,
} from "../../../../api/record.ts";
import { useResource } from "../../api/use_resource.ts";
import { formatDay, formatNumber, utcDay } from "../../format.ts";
import { withQuery } from "../../router.ts";
import { Empty, Notice } from "../../ui/states.tsx";
import { DateRangeFilter } from "../lists/date_range.tsx";
import { DayChart } from "../lists/day_chart.tsx";
import {
  ChoiceFilter,
  DownloadMenu,
  TextFilter,
  useFilter,
  withFilters,
} from "../lists/filters.tsx";
import { Outdated, PagedTable, usePagedList } from "../lists/paged_table.tsx";
import { PersonFilter } from "../lists/person_filter.tsx";
import { describeCause, FINDING_COLUMNS, VERDICTS } from "./finding_columns.tsx";

const PATH = "/api/admin/findings";

/** What was blocked, masked or flagged, and what could not be scanned. */
export function Findings() {
  const list = usePagedList<Finding>(PATH);
  const { data, error, isOutdated } = useResource<FindingsSummary>(
    withFilters(`${PATH}/summary`, "verdict"),
  );
  const causes = (data?.causes ?? []).map((cause) => [cause, describeCause(cause)]);
  return (
    <>
      {data && <LastDay counts={data.days.at(-1)!} />}
      <div class="filters">
        <PersonFilter name="person" label="Person" />
        <TextFilter name="scanId" label="Scan id" />
        <ChoiceFilter name="verdict" label="Kind" options={VERDICTS} />
        <ChoiceFilter name="cause" label="Cause" options={Object.fromEntries(causes)} />
        <DateRangeFilter />
        <DownloadMenu path={PATH} />
      </div>
      {error && !list.error && <Notice tone="danger" role="alert">{error}</Notice>}
      {isOutdated && !list.isOutdated && <Outdated />}
      {data && <Chart days={data.days} />}
      <PagedTable label="Findings" columns={FINDING_COLUMNS} list={list}>
        <Empty icon="shieldCheck" title="Nothing has been found">
          <p>A finding appears whenever a scan blocks or masks something, or fails.</p>
        </Empty>
      </PagedTable>
    </>
  );
}

/** The counts of the last day in view, each of which leads to its findings. */
function LastDay({ counts }: { counts: FindingsDay }) {
  const { day } = counts;
  const when = day === utcDay(Date.now()) ? "today" : `on ${formatDay(day)}`;
  return (
    <nav class="findings-totals" aria-label={`Findings ${when}`}>
      {FINDING_VERDICTS.map((verdict) => (
        <a key={verdict} href={withQuery({ verdict, from: day, to: day, page: "" })}>
          <small>{VERDICTS[verdict]} {when}</small> <b>{formatNumber(counts[verdict])}</b>
        </a>
      ))}
    </nav>
  );
}

function Chart({ days }: { days: FindingsDay[] }) {
  const chosen = useFilter("verdict");
  const verdicts = FINDING_VERDICTS.filter((verdict) =>
    (!chosen || verdict === chosen) && days.some((day) => day[verdict] > 0)
  );
  // One bar would say no more than the counts above it.
  if (verdicts.length === 0 || days.length < 2) return null;
  const series = verdicts.map((verdict) => ({
    label: VERDICTS[verdict],
    style: `verdict ${verdict}`,
    amountOf: (day: FindingsDay) => day[verdict],
  }));
  const describe = (day: FindingsDay) =>
    series.map(({ label, amountOf }) => `${formatNumber(amountOf(day))} ${label.toLowerCase()}`)
      .join(", ");
  return (
    <DayChart
      title="Findings per day (UTC)"
      days={days}
      series={series}
      describe={describe}
    />
  );
}
