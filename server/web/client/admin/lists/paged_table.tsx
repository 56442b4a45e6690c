import type { ComponentChildren } from "preact";
import type { Page } from "../../../../api/admin.ts";
import { type Resource, useResource } from "../../api/use_resource.ts";
import { formatNumber } from "../../format.ts";
import { navigate, useAddress, withQuery } from "../../router.ts";
import { Icon } from "../../ui/icon.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import { type Column, Table } from "./table.tsx";

type AnyPage<Row> = Page<Row> & { totalIsCapped?: boolean };

/** Reads a list with the address's own page and filters, so that every view has a link. */
export function usePagedList<Row>(path: string): Resource<Page<Row>> {
  return useResource(path + useAddress().search);
}

/** How many rows a list has, as far as they were counted. */
export function formatTotal({ total, totalIsCapped }: AnyPage<unknown>): string {
  return formatNumber(total) + (totalIsCapped ? "+" : "");
}

interface PagedTableProps<Row> {
  label: string;
  columns: Column<Row>[];
  list: Resource<Page<Row>>;
  /** What to show when there is nothing at all. */
  children?: ComponentChildren;
}

export function PagedTable<Row>({ label, columns, list, children }: PagedTableProps<Row>) {
  const { pathname, search } = useAddress();
  const nothingFound = (
    <Empty icon="search" title="Nothing matches">
      <a class="button" href={pathname}>Show all</a>
    </Empty>
  );
  return (
    <>
      {list.isOutdated && <Outdated />}
      <Loaded resource={list}>
        {(page) =>
          page.rows.length === 0 ? (search ? nothingFound : children) : (
            <>
              <Table label={label} columns={columns} rows={page.rows} />
              <Pager {...page} />
            </>
          )}
      </Loaded>
    </>
  );
}

/** While this is rendered, admin.css dims the rows and figures, which are for the earlier filters. */
export function Outdated() {
  return <span class="outdated visually-hidden" role="status">Loading…</span>;
}

function Pager(shown: AnyPage<unknown>) {
  const { rows, total, page, pageSize } = shown;
  const skipped = (page - 1) * pageSize;
  const last = skipped + rows.length;

  function turn(pages: number) {
    navigate(withQuery({ page: String(page + pages) }));
    document.querySelector(".admin")?.scrollTo(0, 0);
  }

  return (
    <nav class="pager" aria-label="Pages">
      <span role="status">
        {formatNumber(skipped + 1)}–{formatNumber(last)} of {formatTotal(shown)}
      </span>
      <button type="button" class="button small" disabled={page <= 1} onClick={() => turn(-1)}>
        <Icon name="left" />
        Previous
      </button>
      <button type="button" class="button small" disabled={last >= total} onClick={() => turn(1)}>
        Next
        <Icon name="right" />
      </button>
    </nav>
  );
}
