import { assertEquals, assertRejects } from "@std/assert";
import fc from "fast-check";
import { SecSdkException } from "../../sdk/mod.ts";
import { checkProperty } from "../support/properties.ts";
import { invoke } from "./operations/mod.ts";
import { A, B, inTurn, startService, status } from "./service.ts";

const rowsOf = (count) => Array.from({ length: count }, (_, id) => ({ id }));

/** Answers as the service does: a slice of `rows` under `key`, in either style of paging. */
function pages(rows, key, total = rows.length, more = {}) {
  return ({ query }) => {
    const start = Number(query.skip ?? query.offset ?? 0);
    const end = start + Number(query.limit ?? 5);
    const slice = rows.slice(start, end);
    if (!key) return slice;
    return {
      [key]: slice,
      pagination: { total_items: total },
      next_offset: end < rows.length ? end : 0,
      ...more,
    };
  };
}

const LISTS = {
  management: [["profiles.list", "ai_profiles"], ["topics.list", "custom_topics"], [
    "apiKeys.list",
    "api_keys",
  ], ["customerApps.list", "customer_apps"]],
  modelSecurity: [
    ["scans.list", "scans"],
    ["scans.getEvaluations", "evaluations", A],
    ["scans.getFiles", "files", A],
    ["scans.getViolations", "violations", A],
    ["scans.getLabelKeys", "keys"],
    ["scans.getLabelValues", "values", "team"],
    ["securityGroups.list", "security_groups"],
    ["securityGroups.listRuleInstances", "rule_instances", A],
    ["securityRules.list", "rules"],
  ],
  redTeam: [
    ["getErrorLogs", "data", A],
    ["scans.list", "data"],
    ["reports.listAttacks", "data", A],
    ["reports.listGoals", "data", A],
    ["reports.listGoalStreams", "data", A, B],
    ["customAttackReports.getPromptSets", "prompt_sets", A],
    ["customAttackReports.getPromptsBySet", undefined, A, B],
    ["customAttackReports.listCustomAttacks", "data", A],
    ["targets.list", "data"],
    ["customAttacks.listPromptSets", "data"],
    ["customAttacks.listPrompts", "data", A],
  ],
};

for (const [area, lists] of Object.entries(LISTS)) {
  Deno.test(`for await yields every row of each ${area} list`, async () => {
    const rows = rowsOf(230);
    for (const [name, key, ...args] of lists) {
      await using service = startService(pages(rows, key));
      assertEquals(await Array.fromAsync(invoke(service[area](), name, args)), rows, name);
    }
  });
}

Deno.test("a walk yields each row once, whatever its start, page size and total", async () => {
  let answer;
  await using service = startService((call) => answer(call));
  const { scans } = service.modelSecurity();
  const optional = (values) => fc.option(values, { nil: undefined });
  const counting = fc.constantFrom("exact", "none", "zero", "capped");
  await checkProperty(
    fc.asyncProperty(
      fc.nat(40),
      optional(fc.nat(45)),
      optional(fc.integer({ min: 1, max: 12 })),
      counting,
      async (count, skip, limit, kind) => {
        const rows = rowsOf(count);
        const total = { exact: count, none: null, zero: 0, capped: Math.min(count, 10) }[kind];
        answer = pages(rows, "scans", total, { count_capped: kind === "capped" });
        assertEquals(await Array.fromAsync(scans.list({ skip, limit })), rows.slice(skip));
      },
    ),
    { numRuns: 150 },
  );
});

Deno.test("pages keep their filter, and are fetched only as the loop needs them", async () => {
  await using service = startService(pages(rowsOf(500), "data"));
  for await (const { id } of service.redTeam().scans.list({ status: "FAILED" })) {
    if (id === 104) break;
  }
  assertEquals(service.lines(), [
    "GET /data/v1/scan?status=FAILED",
    "GET /data/v1/scan?skip=5&limit=100&status=FAILED",
  ]);
});

Deno.test("a walk ends when the service ignores the cursor or fails to advance it", async () => {
  const rows = rowsOf(100);
  await using service = startService(() => ({ data: rows, custom_topics: rows, next_offset: 100 }));
  assertEquals(await Array.fromAsync(service.redTeam().reports.listGoalStreams(A, B)), rows);
  assertEquals(await Array.fromAsync(service.management().topics.list()), rows);
});

Deno.test("a management page with its rows left out has an empty array", async () => {
  await using service = startService(inTurn({}, { ai_profiles: null }));
  assertEquals(await service.management().topics.list(), { custom_topics: [] });
  assertEquals(await service.management().profiles.list(), { ai_profiles: [] });
});

Deno.test("a page that fails ends the loop with its error", async () => {
  await using service = startService(inTurn({ api_keys: rowsOf(1), next_offset: 1 }, status(400)));
  await assertRejects(
    () => Array.fromAsync(service.management().apiKeys.list()),
    SecSdkException,
    "400",
  );
});

Deno.test("scan logs are walked by page number and token", async () => {
  await using service = startService(({ query: { pageNumber } }) => ({
    total_pages: 3,
    page_token: `after-${pageNumber}`,
    scan_result_for_dashboard: { scan_result_entries: [{ scan_id: pageNumber }] },
  }));
  const query = { time_interval: 1, time_unit: "day", pageNumber: 1, pageSize: 1, filter: "all" };
  const rows = await Array.fromAsync(service.management().scanLogs.query(query));
  assertEquals(rows.map(({ scan_id }) => scan_id), ["1", "2", "3"]);
  assertEquals(service.calls.map(({ body }) => body?.page_token), [
    undefined,
    "after-1",
    "after-2",
  ]);
});

Deno.test("profiles.get() stops at its hit, and getByName() reads on for the highest revision", async () => {
  const rows = rowsOf(350).map(({ id }) => ({
    profile_id: `${id}`,
    profile_name: `p${id % 100}`,
    revision: id === 207 ? 9 : 1,
  }));
  await using service = startService(pages(rows, "ai_profiles"));
  const { profiles } = service.management();
  assertEquals([await profiles.get("150"), service.calls.length], [rows[150], 2]);
  assertEquals([await profiles.getByName("p7"), service.calls.length], [rows[207], 6]);
  for (const missing of [() => profiles.get("none"), () => profiles.getByName("none")]) {
    const error = await assertRejects(missing, SecSdkException, '"none"');
    assertEquals([error.errorType, error.code], ["SEC_USER_REQUEST_PAYLOAD_ERROR", "not_found"]);
  }
});
