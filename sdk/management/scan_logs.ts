import * as v from "valibot";
import type { Api } from "../core/api.ts";
import { paged } from "../core/paging.ts";
import { readObjectOrEmpty } from "../core/replies.ts";
import * as is from "../core/schemas.ts";
import type { Paged, RequestOptions } from "../core/types.ts";
import type {
  PaginatedScanResults,
  ScanLogQueryOptions,
  ScanResultEntry,
} from "./scan_log_types.ts";

const querySchema = () =>
  is.object<Omit<ScanLogQueryOptions, "page_token">>({
    time_interval: is.integer(1),
    time_unit: is.filled,
    pageNumber: is.integer(1),
    pageSize: is.integer(1),
    filter: v.picklist(["all", "benign", "threat"]),
  });

const tokenSchema = () => v.optional(v.object({ page_token: v.string() }));

/** The log of past scans. */
export class ScanLogsClient {
  readonly #api: Api;

  /** @internal */
  constructor(api: Api) {
    this.#api = api;
  }

  /** Lists past scans. The service no longer documents this route, and it is known to be flaky. */
  query(
    query: ScanLogQueryOptions,
    options?: RequestOptions,
  ): Paged<PaginatedScanResults, ScanResultEntry> {
    const start = { ...query };
    return paged<PaginatedScanResults, ScanResultEntry, ScanLogQueryOptions>({
      load: ({ page_token, ...rest } = start) =>
        this.#api.request("POST /v1/mgmt/scanlogs", {
          query: [querySchema(), rest],
          body: [tokenSchema(), page_token ? { page_token } : undefined],
          read: readObjectOrEmpty<PaginatedScanResults>,
        }, options),
      rows: (page) => page.scan_result_for_dashboard?.scan_result_entries ?? page.scan_results,
      next({ total_pages, page_token }, rowCount, current = start) {
        const hasMore = total_pages
          ? current.pageNumber < total_pages
          : rowCount >= current.pageSize;
        return hasMore ? { ...current, pageNumber: current.pageNumber + 1, page_token } : undefined;
      },
    });
  }
}
