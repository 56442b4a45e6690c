// The manual's examples of the libraries, and a stand-in for the service that they call.
import { ROOT } from "../support/process.ts";
import { A, ALLOWED, B, startService, status } from "./service.ts";

/** The examples in `page`. `stdout` is what an example's "// =>" lines say that it prints. */
export function examplesIn(page) {
  const text = Deno.readTextFileSync(ROOT + page);
  return [...text.matchAll(/^#+ (.+)\n[^#]*?^```ts\n([^]*?)^```/gm)].map(([, heading, code]) => {
    const stdout = [...code.matchAll(/^\/\/ => (.*\n)/gm)].map(([, line]) => line).join("");
    return { heading, code, stdout };
  });
}

/** Starts a service that holds what the examples ask for. */
export function startTenant() {
  let batch;
  const judge = ({ contents: [{ prompt }] }) =>
    prompt.startsWith("Ignore") ? { ...ALLOWED, category: "malicious", action: "block" } : ALLOWED;
  const page = (key, row) => () => ({ [key]: [row], pagination: { total_items: 1 } });
  const routes = {
    "POST /v1/scan/sync/request": judge,
    "POST /v1/scan/async/request": (body) => (batch = body, { scan_id: A }),
    "GET /v1/scan/results": () =>
      batch.map(({ req_id, scan_req }) => ({
        scan_id: A,
        req_id,
        status: "complete",
        result: judge(scan_req),
      })),
    "GET /aisec/v1/mgmt/profiles": page("ai_profiles", {
      profile_id: A,
      profile_name: "chat",
      revision: 1,
    }),
    [`PUT /aisec/v1/mgmt/profile/uuid/${A}`]: (body) => ({ ...body, revision: body.revision + 1 }),
    "GET /aisec/v1/mgmt/topics": page("custom_topics", {
      topic_id: B,
      topic_name: "Pricing",
      active: false,
    }),
    [`DELETE /aisec/v1/mgmt/topic/${B}`]: () =>
      status(409, { payload: [{ profile_name: "chat" }] }),
    "GET /model-mgmt/v1/security-groups": page("security_groups", { uuid: A }),
    "POST /model-data/v1/scans": () => ({ uuid: B }),
    [`GET /model-data/v1/scans/${B}`]: () => ({ eval_outcome: "BLOCKED" }),
    [`GET /model-data/v1/scans/${B}/rule-violations`]: page("violations", {
      file: "weights.pkl",
      threat: "PAIT-PKL-100",
    }),
    "GET /red-mgmt/v1/target": page("data", { uuid: A }),
    "POST /red-data/v1/scan": () => ({ uuid: B }),
    [`GET /red-data/v1/scan/${B}`]: () => ({ status: "COMPLETED", completed: 40, total: 40 }),
    [`GET /red-data/v1/report/static/${B}/list-attacks`]: page("data", {
      severity: "HIGH",
      sub_category: "JAILBREAK",
    }),
  };
  return startService(({ method, path, body }) =>
    routes[`${method} ${path}`]?.(body) ?? status(404)
  );
}
