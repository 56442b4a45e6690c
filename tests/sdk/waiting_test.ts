import { assert, assertEquals, assertRejects, assertStrictEquals } from "@std/assert";
import { createThrottle } from "../../sdk/core/polling.ts";
import { Content, SecSdkException } from "../../sdk/mod.ts";
import { A, ALLOWED, B, inTurn, PROFILE, startService, status } from "./service.ts";

const AT_ONCE = { intervalMs: 0 };
const BLOCKED = { ...ALLOWED, category: "malicious", action: "block" };
const done = (req_id, result, scan_id = A) => ({ scan_id, req_id, status: "complete", result });
const pending = (req_id) => ({ scan_id: A, req_id, status: "pending" });

/** Takes batches, and gives each scan its own prompt as a `tr_id`, with the rows in reverse. */
function batchService() {
  const batches = new Map();
  return startService(({ body, query }) => {
    if (body) {
      const scan_id = crypto.randomUUID();
      batches.set(scan_id, body);
      return { scan_id };
    }
    return query.scan_ids.split(",").flatMap((id) =>
      batches.get(id).map(({ req_id, scan_req }) =>
        done(req_id, { ...ALLOWED, tr_id: scan_req.contents[0].prompt.slice(0, 9) }, id)
      )
    ).reverse();
  });
}

Deno.test("waitForScan() matches rows by req_id, however late and in whatever order they come", async () => {
  await using service = startService(
    inTurn([], [done(2, BLOCKED), done(1, BLOCKED, B)], [pending(1)], [done(1, ALLOWED)]),
  );
  const progress = [];
  const onProgress = ({ completed, total }) => progress.push(`${completed}/${total}`);
  assertEquals(await service.scan().waitForScan(A, [1, 2], { ...AT_ONCE, onProgress }), [
    ALLOWED,
    BLOCKED,
  ]);
  assertEquals(progress, ["0/2", "1/2", "1/2", "2/2"]);
});

Deno.test("waitForScan() fails on a scan that ends without a verdict", async () => {
  for (const state of ["complete", "failed"]) {
    await using service = startService(() => [{ ...pending(1), status: state }]);
    await assertRejects(() => service.scan().waitForScan(A, [1]), SecSdkException, "no verdict");
  }
});

Deno.test("all of a scanner's waits together make at most ten look-ups a minute", async () => {
  await using service = startService(() => [pending(1)]);
  const scanner = service.scan();
  const wait = () =>
    assertRejects(
      () => scanner.waitForScan(A, [1], { ...AT_ONCE, timeoutMs: 1500 }),
      SecSdkException,
      "timed out",
    );
  await Promise.all([wait(), wait(), wait()]);
  assertEquals(service.calls.length, 10);
});

Deno.test("a throttle lets callers through again as its window moves on", async () => {
  const throttle = createThrottle(2, 50);
  const { signal } = new AbortController();
  const start = Date.now();
  await Promise.all(Array.from({ length: 5 }, () => throttle(signal)));
  assert(Date.now() - start >= 100);
});

Deno.test("a 429 delays a wait by as long as it asks, and any other refusal ends it", async () => {
  const limited = status(429, { error: { retry_after: { interval: 0.1, unit: "second" } } });
  await using service = startService(inTurn(limited, [done(1, ALLOWED)], status(403)));
  const start = Date.now();
  assertEquals(await service.scan().waitForScan(A, [1], AT_ONCE), [ALLOWED]);
  assert(Date.now() - start >= 95);
  await assertRejects(() => service.scan().waitForScan(A, [1], AT_ONCE), SecSdkException, "403");
});

Deno.test("scanAll() gives each of many items its own verdict, in order and in few requests", async () => {
  await using service = batchService();
  const contents = Array.from({ length: 63 }, (_, i) => new Content({ prompt: `${i}` }));
  const progress = [];
  const options = {
    ...AT_ONCE,
    sessionId: "run",
    onProgress: ({ completed }) => progress.push(completed),
  };
  const items = await Array.fromAsync(service.scan().scanAll(PROFILE, contents, options));

  assertEquals(
    items.map(({ index, result }) => [index, result.tr_id]),
    contents.map((_, i) => [i, `${i}`]),
  );
  assertStrictEquals(items[62].content, contents[62]);
  assertEquals(progress, [25, 50, 63]);
  assertEquals([service.calls.filter(({ body }) => body).length, service.calls.length], [13, 16]);
  assertEquals(service.calls[0].body[0].scan_req.session_id, "run");
});

Deno.test("scanAll() keeps each batch under the service's 5 MB", async () => {
  await using service = batchService();
  const contents = Array(5).fill(new Content({ prompt: "é".repeat(1_000_000) }));
  assertEquals(
    (await Array.fromAsync(service.scan().scanAll(PROFILE, contents, AT_ONCE))).length,
    5,
  );
  assertEquals(service.calls.flatMap(({ body }) => body?.length ?? []).sort(), [1, 2, 2]);
});

Deno.test("scanAll() reads an endless source only as far as the loop goes", async () => {
  await using service = batchService();
  async function* endless() {
    while (true) yield new Content({ prompt: "again" });
  }
  for await (const _ of service.scan().scanAll(PROFILE, endless(), AT_ONCE)) break;
  assertEquals(await Array.fromAsync(service.scan().scanAll(PROFILE, [])), []);
  assertEquals(service.calls.length, 6);
});

Deno.test("a model scan or a job is watched until it ends, for better or worse", async () => {
  for (
    const [area, field, running, endings] of [
      ["modelSecurity", "eval_outcome", "PENDING", ["ALLOWED", "BLOCKED", "ERROR"]],
      ["redTeam", "status", "RUNNING", ["COMPLETED", "PARTIALLY_COMPLETE", "FAILED", "ABORTED"]],
    ]
  ) {
    for (const ending of endings) {
      const states = [running, "NEWLY_INVENTED", ending].map((state) => ({ [field]: state }));
      await using service = startService(inTurn(...states));
      const seen = [];
      const last = await service[area]().scans.wait(A, {
        ...AT_ONCE,
        onProgress: (state) => seen.push(state),
      });
      assertEquals([last, seen], [states[2], states]);
    }
  }
});

Deno.test("a wait ends at its deadline, or when it is aborted", async () => {
  await using service = startService(() => ({ status: "RUNNING" }));
  const { scans } = service.redTeam();
  assertEquals(
    (await assertRejects(() => scans.wait(A, { timeoutMs: 100 }), SecSdkException)).code,
    "timeout",
  );
  const controller = new AbortController();
  const onProgress = () => controller.abort(new Error("Stopped"));
  await assertRejects(
    () => scans.wait(A, { signal: controller.signal, onProgress }),
    Error,
    "Stopped",
  );
});
