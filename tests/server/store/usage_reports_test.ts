import { assertEquals } from "@std/assert";
import { sql } from "../../../server/store/database/sql.ts";
import { readUsage } from "../../../server/store/usage.ts";
import { readReport } from "../../../server/store/usage_reports.ts";
import { createWorld } from "../../support/in_process.ts";

Deno.test("a report that is read in periods is the one that a single query gives", async () => {
  await using world = await createWorld();
  const { database } = world;
  await database.write(
    sql`INSERT INTO group_lists VALUES (1, '["b","a"]'), (2, '["c"]')`,
    sql`WITH RECURSIVE numbers (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM numbers WHERE n < 999)
        INSERT INTO usage SELECT date('2026-01-01', (n / 3) || ' days'), n % 3,
          iif(n % 7, 'model ' || (n % 4), ''), n % 3, 1, n, 5, 100000001 * n FROM numbers`,
  );
  for (const by of [["model"], ["group"], ["day", "model"]]) {
    const fields = [...by, "turns", "promptTokens", "completionTokens", "cost"];
    const query = { by, fields, from: "2026-01-03", to: "2026-11-20" };
    const report = (await Array.fromAsync(readReport(database, query))).flat();
    assertEquals(report, await readUsage(database, query));
  }
});
