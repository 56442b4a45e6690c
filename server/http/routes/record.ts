import * as v from "valibot";
import { addDays, DAY_MS } from "../../../runtime/clock.ts";
import { integer } from "../../../runtime/settings.ts";
import {
  type ActionName,
  ACTIONS,
  type Finding,
  FINDING_VERDICTS,
  type RecordEntry,
} from "../../api/record.ts";
import { Refusal } from "../../errors.ts";
import type { Database } from "../../store/database/database.ts";
import { listFindings, summarizeFindings } from "../../store/finding_views.ts";
import {
  type Listing,
  pageOfListing,
  readLastSeq,
  readListing,
  type Span,
} from "../../store/listing.ts";
import { readHead } from "../../store/record.ts";
import { recordDownload } from "../../store/record_downloads.ts";
import { listEntries, pageOfReads } from "../../store/record_views.ts";
import { today } from "../../store/usage.ts";
import { downloadRows } from "../downloads.ts";
import { characters, day, pageNumber, readPageQuery, readQuery, uuid } from "../input.ts";
import { actingOf, type UserRoutes } from "../route.ts";

const SUMMARY_DAYS = { usual: 30, most: 366 };

const ENTRY_COLUMNS: (keyof RecordEntry)[] = [
  "seq",
  "createdAt",
  "action",
  "actorKind",
  "actorId",
  "actorName",
  "address",
  "requestId",
  "personId",
  "personName",
  "targetId",
  "details",
  "hash",
];
const FINDING_COLUMNS: (keyof Finding)[] = [
  "seq",
  "createdAt",
  "personId",
  "personName",
  "verdict",
  "subject",
  "source",
  "causes",
  "scanId",
  "conversationId",
  "messageId",
];

const commonFilters = {
  person: v.optional(uuid),
  from: v.optional(day),
  to: v.optional(day),
};
const delivery = {
  after: v.optional(integer(0, Number.MAX_SAFE_INTEGER)),
  page: pageNumber,
  format: v.optional(v.picklist(["json", "csv", "jsonl"]), "json"),
};
const term = v.pipe(v.string(), v.trim(), characters(256));
const findingFilters = {
  ...commonFilters,
  verdict: v.optional(v.picklist(FINDING_VERDICTS)),
  cause: v.optional(term),
  scanId: v.optional(term),
};

// Strict, because a list that ignored a misspelt filter would pass for the filtered one.
const entriesSchema = v.strictObject({
  ...commonFilters,
  ...delivery,
  action: v.optional(v.picklist(Object.keys(ACTIONS) as ActionName[])),
  actor: v.optional(uuid),
  target: v.optional(v.pipe(term, v.transform(lowerUuid))),
});
const findingsSchema = v.strictObject({ ...findingFilters, ...delivery });
const summarySchema = v.strictObject(findingFilters);

const backwards = () => new Refusal(400, "invalid query: from must not be after the last day");

/** The record of who did what, and what scans have found. */
export const recordRoutes: UserRoutes = {
  async "GET /api/admin/audit"(call, services) {
    const { database } = services;
    const { page, format, ...filter } = readFilters(call.url, entriesSchema);
    if (format === "json" && filter.after === undefined) {
      return Response.json(await pageOfListing(database, listEntries(filter), page));
    }
    await refusePastEnd(database, listEntries(filter));
    if (format !== "json") {
      await recordDownload(actingOf(call, services), "record.downloaded", filter);
    }
    // What is kept as a copy needs its hashes, so it ends at the last sealed entry.
    const listing = listEntries(filter, (await readHead(database)).sealed);
    return format === "json"
      ? Response.json(await pageOfListing(database, listing, page))
      : downloadRows(readListing(database, listing), "audit", format, ENTRY_COLUMNS);
  },

  async "GET /api/admin/findings"(call, services) {
    const { database } = services;
    const { page, format, ...filter } = readFilters(call.url, findingsSchema);
    const listing = listFindings(filter);
    await refusePastEnd(database, listing);
    if (format === "json") return Response.json(await pageOfListing(database, listing, page));
    await recordDownload(actingOf(call, services), "findings.downloaded", filter);
    return downloadRows(readListing(database, listing), "findings", format, FINDING_COLUMNS);
  },

  async "GET /api/admin/findings/summary"({ url }, { database, clock }) {
    const { from, to = today(clock), ...filter } = readFilters(url, summarySchema);
    return Response.json(await summarizeFindings(database, filter, daysUpTo(to, from)));
  },

  async "GET /api/admin/reads"({ url }, { database }) {
    return Response.json(await pageOfReads(database, readPageQuery(url).page));
  },
};

/** The query's filters. Those that would give a list other than the one meant are refused. */
function readFilters<Filters extends Span>(
  url: URL,
  schema: v.GenericSchema<unknown, Filters>,
): Filters {
  const filters = readQuery(url, schema);
  const repeated = Object.keys(filters).find((name) => url.searchParams.getAll(name).length > 1);
  if (repeated) throw new Refusal(400, `invalid query: ${repeated} must be given only once`);
  if (filters.from && filters.to && filters.from > filters.to) throw backwards();
  return filters;
}

/** Tells a collector that is ahead of a restored database, which would otherwise miss rows unawares. */
async function refusePastEnd(database: Database, listing: Listing): Promise<void> {
  const { after } = listing.span;
  if (!after) return;
  const last = await readLastSeq(database, listing);
  if (after <= last) return;
  throw new Refusal(409, `the last number is ${last}: the database was restored or cut short`);
}

function lowerUuid(text: string): string {
  return v.is(uuid, text) ? text.toLowerCase() : text;
}

/** The days from `from` to `to`. Of a longer span than a chart can show, the last ones. */
function daysUpTo(to: string, from: string | undefined): string[] {
  const span = from ? (Date.parse(to) - Date.parse(from)) / DAY_MS + 1 : SUMMARY_DAYS.usual;
  if (span < 1) throw backwards();
  const length = Math.min(span, SUMMARY_DAYS.most);
  return Array.from({ length }, (_, index) => addDays(to, index + 1 - length));
}
