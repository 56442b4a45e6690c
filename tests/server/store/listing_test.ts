import { assertEquals } from "@std/assert";
import fc from "fast-check";
import { each, sql } from "../../../server/store/database/sql.ts";
import { listFindings } from "../../../server/store/finding_views.ts";
import { pageOfListing, readListing } from "../../../server/store/listing.ts";
import { createWorld } from "../../support/in_process.ts";
import { checkProperty } from "../../support/properties.ts";

const dayOf = (number) => `2026-03-${String(number).padStart(2, "0")}`;

Deno.test("pages and downloads have each row of their days, though clocks were set back", async () => {
  await using world = await createWorld();
  const { database } = world;
  const rows = Array.from({ length: 24_000 }, (_, index) => ({
    seq: index + 1,
    // Every second day has rows, and a few rows are of another day than their neighbours.
    day: dayOf(index % 5_003 === 5_002 ? 2 + index % 7 : 2 + 2 * Math.floor(index / 2_000)),
    verdict: index % 300 ? "masked" : "blocked",
  }));
  await database.write(sql`
    INSERT INTO findings (created_at, user, verdict, subject, source, causes)
    SELECT (value ->> 'day') || 'T12:00:00.000Z', 1, value ->> 'verdict', 'prompt', 'guard', '[]'
    FROM ${each(rows)}`);

  const maybe = (value) => fc.option(value, { nil: undefined, freq: 2 });
  const day = maybe(fc.integer({ min: 1, max: 26 }).map(dayOf));
  const filters = fc.record({
    from: day,
    to: day,
    after: fc.nat(rows.length),
    verdict: maybe(fc.constant("blocked")),
  });
  const seqs = (rows) => rows.map(({ seq }) => seq).join();
  await checkProperty(
    fc.asyncProperty(filters, fc.constantFrom(1, 2, 220), async (filter, page) => {
      const { from = "", to = "9", after, verdict } = filter;
      const wanted = rows.filter((row) =>
        row.seq > after && row.day >= from && row.day <= to &&
        row.verdict === (verdict ?? row.verdict)
      );
      const listing = listFindings(filter);
      const found = await pageOfListing(database, listing, page);
      assertEquals(seqs(found.rows), seqs(wanted.slice((page - 1) * 50, page * 50)));
      assertEquals(found.totalIsCapped, wanted.length > page * 50);
      const download = (await Array.fromAsync(readListing(database, listing))).flat();
      assertEquals(seqs(download.map((row) => JSON.parse(row))), seqs(wanted));
    }),
    { numRuns: 40 },
  );
});
