import { assertEquals, assertNotMatch, assertRejects, assertThrows } from "@std/assert";
import fc from "fast-check";
import { Content, ManagementClient, Scanner, SecSdkException } from "../../sdk/mod.ts";
import { checkProperty } from "../support/properties.ts";
import { invoke } from "./operations/mod.ts";
import { A, ACCOUNT, PROFILE, startService } from "./service.ts";

const content = new Content({ prompt: "hi" });
const item = (req_id) => ({ req_id, scan_req: { ai_profile: PROFILE, contents: [content] } });
const job = { name: "nightly", target: { uuid: A } };
const circular = { topic_name: "t" };
circular.self = circular;

const REFUSALS = {
  scan: [
    ["syncScan", [{}, content], "aiProfile needs a profile_id or a profile_name"],
    ["syncScan", [{ profile_id: "1" }, content], "aiProfile.profile_id must be a UUID"],
    [
      "syncScan",
      [{ profile_name: "n".repeat(101) }, content],
      "profile_name must have at most 100",
    ],
    ["syncScan", [PROFILE, { prompt: "hi" }], "content must be a Content"],
    ["syncScan", [PROFILE, content, { trId: "t".repeat(101) }], "trId must have at most 100"],
    ["syncScan", [PROFILE, content, { sessionId: 7 }], "sessionId must be of type string"],
    [
      "syncScan",
      [PROFILE, content, {}, { numRetries: 6 }],
      "numRetries must be a whole number from 0 to 5",
    ],
    [
      "syncScan",
      [PROFILE, content, { timeoutMs: Infinity }],
      "timeoutMs must be a number of milliseconds",
    ],
    ["asyncScan", [[]], "request must have 1 to 5 items"],
    ["asyncScan", [[1, 2, 3, 4, 5, 6].map(item)], "request must have 1 to 5 items"],
    ["asyncScan", [[1, 1].map(item)], "must not use a req_id twice"],
    ["queryByScanIds", [[A, "x"]], "scanIds.1 must be a UUID"],
    ["queryByScanIds", [Array(6).fill(A)], "scanIds must have 1 to 5 items"],
    ["queryByReportIds", [["a,b"]], "reportIds must have no comma"],
    ["waitForScan", [A, []], "reqIds must not be empty"],
    ["waitForScan", [A, [1], { intervalMs: -1 }], "intervalMs must be"],
  ],
  management: [
    ["profiles.create", [], "request is required"],
    ["profiles.create", [{}], "profile_name is required"],
    [
      "profiles.create",
      [{ profile_name: "p", policy: { "dlp-data-profiles": [{ name: "n" }] } }],
      "policy.dlp-data-profiles.0.uuid is required",
    ],
    ["profiles.get", [""], "profileId must not be empty"],
    ["profiles.list", [{ offset: -1 }], "offset must be a whole number from 0 up"],
    ["profiles.forceDelete", [A], "updatedBy is required"],
    ["topics.create", [circular], "cannot be written as JSON"],
    ["apiKeys.delete", ["..", "ada"], 'apiKeyName must not be "." or ".."'],
    ["apiKeys.delete", ["\ud800", "ada"], "apiKeyName must be well-formed"],
    ["scanLogs.query", [], "time_interval is required"],
  ],
  modelSecurity: [
    ["scans.get", ["label-keys"], "uuid must be a UUID"],
    ["scans.list", [{ limit: 101 }], "limit must be a whole number from 1 to 100"],
    ["scans.deleteLabels", [A, []], "keys must have 1 to 50 items"],
    [
      "scans.addLabels",
      [A, { labels: [{ key: "a b", value: "c" }] }],
      "labels.0.key must hold only",
    ],
    ["securityGroups.list", [{ search_query: "ab" }], "search_query must have 3 to 1000"],
    [
      "securityRules.list",
      [{ search_query: "a".repeat(1001) }],
      "search_query must have 3 to 1000",
    ],
    [
      "securityGroups.listRuleInstances",
      [A, { state: "ON" }],
      '"DISABLED" | "ALLOWING" | "BLOCKING"',
    ],
  ],
  redTeam: [
    [
      "scans.create",
      [{ ...job, job_type: "STATIC", job_metadata: {} }],
      "job_metadata.categories is required",
    ],
    [
      "scans.create",
      [{ ...job, job_type: "DYNAMIC", job_metadata: { stream_depth: 21 } }],
      "job_metadata.stream_depth must be",
    ],
    [
      "scans.create",
      [{ ...job, job_type: "CUSTOM", job_metadata: { custom_prompt_sets: [] } }],
      "custom_prompt_sets must not be empty",
    ],
    ["reports.downloadReport", [A, "PDF"], "format must be"],
    ["targets.create", [{
      name: "t",
      connection_params: { target_connection_config: { access_id: "i" } },
    }], "target_connection_config.access_secret is required"],
    [
      "targets.validateAuth",
      [{ auth_type: "OAUTH2", auth_config: { oauth2_token_url: "u" } }],
      "auth_config.oauth2_inject_header is required",
    ],
    ["customAttacks.uploadPromptsCsv", [A, "prompts.csv"], "file must be of type Blob"],
  ],
};

for (const [area, refusals] of Object.entries(REFUSALS)) {
  Deno.test(`a bad ${area} argument is named, and nothing is sent`, async () => {
    await using service = startService();
    for (const [name, args, message] of refusals) {
      const error = await assertRejects(
        () => invoke(service[area](), name, args),
        SecSdkException,
        message,
      );
      assertEquals([error.errorType, error.code], [
        "SEC_USER_REQUEST_PAYLOAD_ERROR",
        "invalid_argument",
      ]);
    }
    assertEquals([service.calls, service.tokenCalls], [[], []]);
  });
}

Deno.test("a refusal does not quote the value, which may be a secret", async () => {
  await using service = startService();
  const request = { name: "t", auth_config: { auth_header: "Bearer hunter2" } };
  const error = await assertRejects(
    () => service.redTeam().targets.create(request),
    SecSdkException,
    "auth_config.auth_header",
  );
  assertNotMatch(Deno.inspect(error), /hunter2/);
  const apiKey = "hunter2\nx";
  assertNotMatch(
    Deno.inspect(assertThrows(() => service.scan({ apiKey }), SecSdkException, "apiKey")),
    /hunter2/,
  );
});

Deno.test("any name reaches the service as one path segment and one query value", async () => {
  await using service = startService();
  const { apiKeys } = service.management();
  const piece = fc.oneof(
    fc.constantFrom(..."/\\?#&=%+. {}$", "..", "%2e"),
    fc.string({ unit: "binary" }),
  );
  const names = fc.array(piece).map((pieces) => pieces.join("")).filter((name) =>
    !/^\.{0,2}$/.test(name)
  );
  await checkProperty(
    fc.asyncProperty(names, async (name) => {
      await apiKeys.delete(name, name);
      const { path, query } = service.calls.at(-1);
      assertEquals(path.split("/").slice(4).map(decodeURIComponent), ["apikey", "delete", name]);
      assertEquals(query, { updated_by: name });
    }),
    { numRuns: 200 },
  );
});

Deno.test("a client refuses options that it cannot work with", async () => {
  await using service = startService();
  for (
    const [options, message] of [
      [{ numRetries: 6 }, "numRetries"],
      [{ numRetries: 1.5 }, "numRetries"],
      [{ apiKey: "k".repeat(2049) }, "2048 characters"],
      [{ apiEndpoint: "scan.invalid" }, "apiEndpoint or SVC_AI_SEC_API_ENDPOINT must be a URL"],
      [{ apiEndpoint: "https://ada:pw@scan.invalid" }, "no user name"],
      [{ apiEndpoint: "https://scan.invalid/?a=1" }, "query"],
    ]
  ) assertThrows(() => service.scan(options), SecSdkException, message);
});

Deno.test("plain HTTP beyond loopback needs allowInsecureHttp", () => {
  const insecure = "http://service.invalid";
  for (
    const create of [
      (more) => new Scanner({ apiKey: "k", apiEndpoint: insecure, ...more }),
      (more) => new ManagementClient({ ...ACCOUNT, apiEndpoint: insecure, ...more }),
      (more) => new ManagementClient({ ...ACCOUNT, tokenEndpoint: insecure, ...more }),
    ]
  ) {
    assertThrows(create, SecSdkException, "allowInsecureHttp");
    create({ allowInsecureHttp: true });
  }
});
