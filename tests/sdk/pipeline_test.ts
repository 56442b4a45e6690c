import {
  assert,
  assertEquals,
  assertInstanceOf,
  assertNotMatch,
  assertRejects,
  assertStrictEquals,
} from "@std/assert";
import { createHmac } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { Content, OAuthClient, SecSdkException } from "../../sdk/mod.ts";
import { until } from "../support/process.ts";
import { invoke, OPERATIONS } from "./operations/mod.ts";
import {
  A,
  ACCOUNT,
  ALLOWED,
  API_KEY,
  inTurn,
  never,
  PROFILE,
  startService,
  status,
} from "./service.ts";

const scan = (scanner, options) =>
  scanner.syncScan(PROFILE, new Content({ prompt: "héllo 😀" }), {}, options);
const failure = (action, message) => assertRejects(action, SecSdkException, message);
const retryNow = (code) => status(code, {}, { "retry-after": "0" });
const everythingIn = (value) =>
  Deno.inspect(value, { depth: 20, showHidden: true, strAbbreviateSize: Infinity }) +
  JSON.stringify(value);

Deno.test("a scan carries the key, the token, and an HMAC of its exact bytes", async () => {
  await using service = startService(() => ALLOWED);
  for (
    const [options, key, authorization] of [
      [{}, API_KEY, null],
      [{ apiKey: undefined, apiToken: "tok" }, null, "Bearer tok"],
      [{ apiToken: "tok" }, API_KEY, "Bearer tok"],
    ]
  ) {
    await scan(service.scan(options));
    const { headers, text } = service.calls.at(-1);
    const hash = createHmac("sha256", authorization ?? key).update(text).digest("hex");
    const sent = ["x-pan-token", "authorization", "x-payload-hash"].map((name) =>
      headers.get(name)
    );
    assertEquals(sent, [key, authorization, hash]);
  }
});

Deno.test("a request without a body carries no HMAC", async () => {
  await using service = startService(() => []);
  await service.scan().queryByScanIds([A]);
  assertEquals(service.calls[0].headers.get("x-payload-hash"), null);
});

Deno.test("an address keeps its path, with or without a last slash", async () => {
  await using service = startService(() => ALLOWED);
  await scan(service.scan({ apiEndpoint: ` ${service.url}/proxy/ ` }));
  assertEquals(service.lines(), ["POST /proxy/v1/scan/sync/request"]);
});

Deno.test("a scan reply without a verdict is an error, never an allow", async () => {
  const replies = [
    {},
    [],
    null,
    "allow",
    { ...ALLOWED, action: "" },
    { ...ALLOWED, action: null },
    { action: "allow" },
    status(204),
    new Response("{"),
  ];
  for (const reply of replies) {
    await using service = startService(() => reply);
    const error = await failure(() => scan(service.scan()));
    assertEquals([error.errorType, error.code, service.calls.length], [
      "SEC_SDK_ERROR",
      "invalid_response",
      1,
    ]);
  }
  await using service = startService(() => [{ status: "complete", result: { scan_id: A } }]);
  await failure(() => service.scan().queryByScanIds([A]), "no verdict");
});

Deno.test("500, 502, 503 and 504 are retried with the same request", async () => {
  await using service = startService(inTurn(...[500, 502, 503, 504].map(retryNow), ALLOWED));
  assertEquals(await scan(service.scan()), ALLOWED);
  assertEquals(new Set(service.calls.map(({ text }) => text)).size, 1);
});

Deno.test("numRetries is 5, or the client's, or the call's", async () => {
  for (
    const [client, call, attempts] of [[undefined, undefined, 6], [2, undefined, 3], [2, 0, 1]]
  ) {
    await using service = startService(() => retryNow(500));
    const error = await failure(() =>
      scan(service.scan({ numRetries: client }), { numRetries: call })
    );
    assertEquals([error.errorType, error.status, service.calls.length], [
      "SEC_SERVER_SIDE_ERROR",
      500,
      attempts,
    ]);
  }
});

Deno.test("no other status is retried", async () => {
  for (const code of [400, 401, 403, 404, 409, 413, 429, 501]) {
    await using service = startService(() => retryNow(code));
    const error = await failure(() => scan(service.scan()), `answered ${code}`);
    const errorType = code < 500 ? "SEC_CLIENT_SIDE_ERROR" : "SEC_SERVER_SIDE_ERROR";
    assertEquals([error.errorType, service.calls.length], [errorType, 1]);
  }
});

Deno.test("a retry waits as long as the service asks, unless time would run out", async () => {
  await using service = startService(
    inTurn(
      status(503, {}, { "retry-after": "1" }),
      ALLOWED,
      status(503, {}, { "retry-after": "30" }),
    ),
  );
  const start = Date.now();
  await scan(service.scan());
  assert(Date.now() - start >= 990);
  const error = await failure(() => scan(service.scan({ timeoutMs: 20_000 })), "answered 503");
  assertEquals([error.retryAfterMs, service.calls.length], [30_000, 3]);
});

Deno.test("a lost connection is retried, and then reported with its cause", async () => {
  const service = startService();
  await service.close();
  let attempts = 0;
  const counting = (...args) => (attempts++, fetch(...args));
  const error = await failure(() => scan(service.scan({ numRetries: 1, fetch: counting })));
  assertEquals([error.errorType, error.code, attempts], ["SEC_CLIENT_SIDE_ERROR", "network", 2]);
  assertInstanceOf(error.cause, TypeError);
});

const COSTLY = [
  ["management", "apiKeys.create"],
  ["management", "apiKeys.regenerate"],
  ["redTeam", "scans.create"],
  ["redTeam", "reports.generatePartialReport"],
];

Deno.test("calls that would lose a key or spend quota are repeated only on 503, or on request", async () => {
  for (const [area, name] of COSTLY) {
    const [args] = OPERATIONS[area][name];
    for (
      const [code, options, attempts] of [[500, {}, 1], [504, {}, 1], [503, {}, 3], [500, {
        numRetries: 1,
      }, 2]]
    ) {
      await using service = startService(() => retryNow(code));
      await failure(() => invoke(service[area]({ numRetries: 2 }), name, [...args, options]));
      assertEquals(service.calls.length, attempts, `${name} on ${code}`);
    }
    await using service = startService();
    const losesReply = async (url, init) => {
      const response = await fetch(url, init);
      if (url.endsWith("/token")) return response;
      await response.body.cancel();
      throw new TypeError("Connection reset");
    };
    await failure(() => invoke(service[area]({ fetch: losesReply }), name, args));
    assertEquals(service.calls.length, 1);
  }
});

Deno.test("the runtime does not repeat such a call when a reused connection breaks", async () => {
  await using service = startService();
  for (const [area, name] of COSTLY) {
    let received = 0;
    const fragile = createServer((request, response) => {
      const count = ++received;
      request.resume().on("end", () => count === 3 ? request.socket.destroy() : response.end("{}"));
    });
    await once(fragile.listen(0, "127.0.0.1"), "listening");
    const url = `http://127.0.0.1:${fragile.address().port}`;
    const client = service[area]({ apiEndpoint: url, dataEndpoint: url });
    const [args] = OPERATIONS[area][name];
    const outcomes = [];
    for (let i = 0; i < 3; i++) {
      outcomes.push(await invoke(client, name, args).then(() => "done", ({ code }) => code));
    }
    fragile.closeAllConnections();
    await once(fragile.close(), "close");
    assertEquals([outcomes, received], [["done", "done", "network"], 3], name);
  }
});

Deno.test("timeoutMs bounds the wait for a reply and for the rest of its body", async () => {
  const stalled = () =>
    new Response(new ReadableStream({ start: (body) => body.enqueue(new Uint8Array([123])) }));
  for (const answer of [never, stalled]) {
    await using service = startService(answer);
    const error = await failure(
      () => scan(service.scan(), { timeoutMs: 50 }),
      "timed out after 50 ms",
    );
    assertEquals(error.code, "timeout");
  }
});

Deno.test("an abort ends a request, or the pause before a retry, with the signal's reason", async () => {
  for (const answer of [never, () => status(503, {}, { "retry-after": "60" })]) {
    await using service = startService(answer);
    const controller = new AbortController();
    const rejected = assertRejects(() => scan(service.scan(), { signal: controller.signal }));
    await until(() => service.calls.length);
    controller.abort(new Error("Stopped"));
    assertStrictEquals(await rejected, controller.signal.reason);
    assertEquals(service.calls.length, 1);
  }
});

Deno.test("call settings among a list's options are obeyed, not sent", async () => {
  await using service = startService(() => retryNow(500));
  await failure(() => service.redTeam().scans.list({ limit: 1, numRetries: 1, timeoutMs: 9000 }));
  assertEquals(service.lines(), Array(2).fill("GET /data/v1/scan?limit=1"));
});

Deno.test("a refused token is replaced once, outside numRetries", async () => {
  for (const code of [401, 403]) {
    await using service = startService(inTurn(status(code), {}, status(code)));
    const { dlpProfiles } = service.management({ numRetries: 0 });
    await dlpProfiles.list();
    assertEquals((await failure(() => dlpProfiles.list())).status, code);
    assertEquals(service.calls.map(({ headers }) => headers.get("authorization").at(-1)), [
      "1",
      "2",
      "2",
      "3",
    ]);
  }
});

Deno.test("a policy's denial is not answered with a new token", async () => {
  await using service = startService(() => status(403, {}, { "x-opa-decision": "false" }));
  await failure(() => service.management().dlpProfiles.list());
  assertEquals([service.calls.length, service.tokenCalls.length], [1, 1]);
});

Deno.test("concurrent calls on both planes share one token, and one replacement", async () => {
  await using service = startService(({ headers }) =>
    headers.get("authorization").endsWith("1") ? status(401) : {}
  );
  const { scans, targets } = service.redTeam();
  await Promise.all(Array.from({ length: 20 }, (_, i) => (i % 2 ? scans : targets).get(A)));
  assertEquals(service.tokenCalls.length, 2);
});

Deno.test("a caller who gives up on a token leaves the fetch running for the others", async () => {
  const grant = Promise.withResolvers();
  await using service = startService(() => ({ ok: true }), () => grant.promise);
  const { dlpProfiles } = service.management();
  const patient = dlpProfiles.list();
  await failure(() => dlpProfiles.list({ timeoutMs: 20 }), "timed out");
  grant.resolve({ access_token: "late" });
  assertEquals([await patient, service.tokenCalls.length], [{ ok: true }, 1]);
});

Deno.test("each API's way of refusing gives a one-line message, and keeps the body", async () => {
  for (
    const [body, reason] of [
      [{ error: { message: "bad key" } }, "bad key"],
      [{ status_code: 400, message: "no\ncontent" }, "no content"],
      [{ status_code: 400, error_message: "no such app" }, "no such app"],
      [{ detail: [{ loc: ["body", "name"], msg: "missing", type: "x" }] }, "body.name: missing"],
      ["<p>Bad gateway", "<p>Bad gateway"],
    ]
  ) {
    await using service = startService(() =>
      typeof body === "string" ? new Response(body, { status: 400 }) : status(400, body)
    );
    const error = await failure(() => service.redTeam().scans.get(A));
    assertEquals([error.message, error.body], [
      `GET /v1/scan/{jobId} answered 400: ${reason}`,
      body,
    ]);
  }
});

Deno.test("a 429 tells how long to wait, from its header or its body", async () => {
  const retry_after = { interval: 5, unit: "minute" };
  for (
    const [body, header, expected] of [
      [{ error: { retry_after } }, "7", 7000],
      [{ error: { retry_after } }, "soon", 300_000],
      [{ retry_after: { interval: 2, unit: "Seconds" } }, "", 2000],
      [{}, "Wed, 21 Oct 2015 07:28:00 GMT", 0],
      [{ retry_after: { interval: 2, unit: "moon" } }, "", undefined],
    ]
  ) {
    await using service = startService(() => status(429, body, { "retry-after": header }));
    assertEquals((await failure(() => scan(service.scan()))).retryAfterMs, expected);
  }
});

Deno.test("a reply that never ends is cut off at its limit", async () => {
  const chunk = new Uint8Array(2 ** 24);
  const endless = () =>
    Promise.resolve(new Response(new ReadableStream({ pull: (body) => body.enqueue(chunk) })));
  await using service = startService();
  await failure(() => scan(service.scan({ fetch: endless })), "over 256 MiB");
});

Deno.test("no redirect is followed, with a key, a token or a client secret", async () => {
  await using elsewhere = startService();
  const redirect = () => status(307, undefined, { location: `${elsewhere.url}/collect` });
  await using service = startService(redirect);
  await using issuer = startService(undefined, redirect);
  await failure(() => scan(service.scan()), "redirects are not followed");
  await failure(() => service.management().dlpProfiles.list(), "redirects are not followed");
  await failure(() => issuer.management().dlpProfiles.list(), "token endpoint answered 307");
  assertEquals(elsewhere.calls, []);
});

Deno.test("no credential shows in a client or an error, even when the service echoes it", async () => {
  const secrets = new RegExp(
    [API_KEY, ACCOUNT.clientSecret, "access-token", "scan-token", "target-key"].join("|"),
  );
  const echo = ({ headers, line, body }) =>
    status(422, { message: `${line} ${[...headers]}`, detail: [{ msg: "bad", input: body }] });
  await using service = startService(echo);
  await using issuer = startService(
    undefined,
    () => status(401, { error: ACCOUNT.clientSecret, error_description: ACCOUNT.clientSecret }),
  );
  const [scanner, management, redTeam] = [
    service.scan({ apiToken: "scan-token" }),
    service.management(),
    service.redTeam(),
  ];
  const oauth = new OAuthClient(service.account);
  await oauth.getToken();
  const invalidate = () =>
    management.oauth.invalidateToken("scan-token/+", { client_id: "c", customer_app: "a" }, {
      numRetries: 0,
    });

  const errors = [
    await failure(() => scan(scanner), "[redacted]"),
    await failure(invalidate, "token=[redacted]"),
    await failure(() =>
      redTeam.targets.create({ name: "t", auth_config: { auth_header: { key: "target-key" } } })
    ),
    await failure(() => issuer.management().dlpProfiles.list(), "401"),
  ];
  await service.close();
  errors.push(await failure(invalidate, "cannot be reached"));
  for (const value of [...errors, scanner, management, redTeam, service.modelSecurity(), oauth]) {
    assertNotMatch(everythingIn(value), secrets);
  }
});
