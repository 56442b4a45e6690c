import * as v from "valibot";
import type { Api } from "../core/api.ts";
import { paged } from "../core/paging.ts";
import type { Route } from "../core/request.ts";
import * as is from "../core/schemas.ts";
import type { Paged, RequestOptions } from "../core/types.ts";

/** Which page of a management list to get. */
export interface PaginationOptions {
  /** How many rows to pass over. Default: 0. */
  offset?: number;
  /** The most rows in a page. Default: 100. */
  limit?: number;
}

/** The service wants both on every request. */
const paginationSchema = () =>
  is.object<PaginationOptions>({
    offset: v.optional(is.integer(), 0),
    limit: v.optional(is.integer(1), 100),
  });

/** A list that is paged by `offset`, and that says where its next page starts. */
export function pagedByOffset<Page extends { next_offset?: number }, Row>(
  api: Api,
  route: Route,
  list: { query: PaginationOptions | undefined; rows(page: Page): Row[] | undefined },
  options: RequestOptions | undefined,
): Paged<Page, Row> {
  const start = list.query?.offset ?? 0;
  return paged<Page, Row, number>({
    load: (offset = start) =>
      api.request(route, { query: [paginationSchema(), { ...list.query, offset }] }, options),
    rows: list.rows,
    next: ({ next_offset }, _rowCount, offset = start) =>
      (next_offset ?? 0) > offset ? next_offset : undefined,
  });
}
