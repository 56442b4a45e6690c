import { assert, assertEquals } from "@std/assert";
import { listen } from "../../../demo/stand_ins/listen.ts";
import { delta, says, startModel } from "../../../demo/stand_ins/model.ts";
import { createAuthority } from "../../runtime/outgoing/certificates.ts";
import { createFakeClock } from "../../support/fake_clock.ts";
import { until } from "../../support/process.ts";
import { startToolServer } from "../../support/tools.ts";
import { assertCheck, checkUp, failingAt } from "./rig.ts";

const refuse = (status, message) => Response.json({ error: { message } }, { status });
const fileOf = ({ url }, ...models) => ({ providers: { p: { url } }, models });

Deno.test("each named model is asked once, with its own name and parameters", async () => {
  await using model = startModel(() => says("OK"));
  await using idle = startModel();
  model.names = ["a", "b:latest"];
  const checks = await checkUp({
    file: {
      providers: { p: { url: model.url }, idle: { url: idle.url } },
      models: [
        { id: "fast", provider: "p", name: "a", parameters: { temperature: 0 } },
        { id: "b", provider: "p", groups: ["research"] },
      ],
    },
  });
  assertEquals(
    Object.values(checks).slice(2).map(({ subject, status, tokens }) => [subject, status, tokens]),
    [
      ["provider p", "ok", 0],
      ["model fast", "ok", 12],
      ["model b", "ok", 12],
      ["provider idle", "skipped", 0],
    ],
  );
  assertEquals(
    model.requests.map(({ model, temperature, tools }) => [model, temperature, tools]).sort(),
    [["a", 0, undefined], ["b", undefined, undefined]],
  );
});

Deno.test("of a long list only five chat models are tried, and a long answer is cut off", async () => {
  await using model = startModel(async function* () {
    yield delta("word ".repeat(20));
    await new Promise(() => {});
  });
  model.names = ["nomic-embed-text", ..."abcdefg"];
  const checks = await checkUp({ INFERENCE_BASE_URL: model.url });
  assertCheck(checks["provider default"], "ok", "lists 7 chat models");
  assertCheck(checks["model e"], "ok");
  assertCheck(checks["other models of default"], "skipped", "2 more models", "models:");
  assertEquals(model.requests.map(({ model }) => model), [..."abcde"]);
  await until(() => model.requests.every(({ aborted }) => aborted), "the answers to be dropped");
});

Deno.test("a model that cannot answer fails, with the fix for its cause", async () => {
  const replies = {
    "gemma3:4d": () => refuse(404, "model 'gemma3:4d' not found"),
    "nomic-embed-text": () => refuse(400, '"nomic-embed-text" does not support chat'),
    crashes: () => refuse(500, "out of memory"),
    mute: () => says(),
    breaks: () => [delta("O")],
    unpaid: () => refuse(429, "insufficient_quota"),
    alias: () => says("OK"),
  };
  await using model = startModel((body) => replies[body.model]());
  model.names = ["llama3", "gemma3:4b", "nomic-embed-text", "crashes", "mute", "breaks", "unpaid"];
  const checks = await checkUp({
    file: fileOf(model, ...Object.keys(replies).map((id) => ({ id }))),
  });
  assertCheck(checks["provider p"], "ok");
  assertCheck(checks["model gemma3:4d"], "failed", "no such chat model", 'lists is "gemma3:4b"');
  assertCheck(checks["model nomic-embed-text"], "failed", "400", "for embedding");
  assertCheck(checks["model crashes"], "failed", "500", "own log");
  assertCheck(checks["model mute"], "failed", "empty");
  assertCheck(checks["model breaks"], "failed", "ended early");
  assertCheck(checks["model unpaid"], "failed", "no credit", "add credit");
  assertCheck(checks["model alias"], "warning", "another model may have answered");
});

Deno.test("where there are tool servers, a model that refuses tools gets a warning", async () => {
  await using tools = startToolServer({ read: {} });
  await using model = startModel((body) =>
    body.tools ? refuse(400, "it does not support tools") : says("OK")
  );
  model.names = ["a", "b"];
  const file = fileOf(model, { id: "a" }, { id: "b", tools: false });
  const checks = await checkUp({
    file: { ...file, tool_servers: [{ name: "t", url: tools.url }] },
  });
  assertCheck(checks["model a"], "warning", "only without tools", "tools: false");
  assertCheck(checks["model b"], "ok");
});

Deno.test("an address without /v1 is named as that, but only if /v1 is there", async () => {
  await using model = startModel();
  await using root = listen((request) => {
    const { pathname } = new URL(request.url);
    if (pathname !== "/v1/models") return new Response("404 page not found", { status: 404 });
    return fetch(new URL(pathname, model.url));
  });
  for (const INFERENCE_MODEL of [undefined, "stand-in"]) {
    const checks = await checkUp({ INFERENCE_BASE_URL: root.url, INFERENCE_MODEL });
    assertCheck(
      checks["provider default"],
      "failed",
      "404",
      "add /v1 to the end of INFERENCE_BASE_URL",
    );
  }
  for (const path of ["/v1/v1", "/v1/models/"]) {
    const checks = await checkUp({ INFERENCE_BASE_URL: root.url + path });
    assertCheck(checks["provider default"], "failed", "404", "remove what follows /v1 in");
  }
  const checks = await checkUp({ INFERENCE_BASE_URL: `${root.url}/other` });
  assertCheck(checks["provider default"], "failed", "404", "provider's url");
});

Deno.test("a provider without a list passes if its models are named, and not otherwise", async () => {
  await using model = startModel(() => says("OK"));
  const fetchNoList = (url, init) =>
    url.endsWith("/models") ? Promise.resolve(refuse(403, "")) : fetch(url, init);
  const env = { INFERENCE_BASE_URL: model.url };
  const named = await checkUp({ ...env, INFERENCE_MODEL: "a" }, { fetch: fetchNoList });
  assertCheck(named["provider default"], "ok", "gives no list");
  assertCheck((await checkUp(env, { fetch: fetchNoList }))["provider default"], "failed", "403");
  model.names = ["nomic-embed-text"];
  assertCheck((await checkUp(env))["provider default"], "failed", "lists no chat model");
});

Deno.test("a wrong key fails, and no line holds a key, whoever repeats it", async () => {
  await using provider = listen((request) =>
    refuse(401, `bad key ${request.headers.get("authorization")} at ${request.url}`)
  );
  const checks = await checkUp({
    INFERENCE_BASE_URL: `${provider.url}/hush-path/v1?key=hush-query`,
    INFERENCE_API_KEY: "hush-key",
    INFERENCE_MODEL: "a",
  });
  assertCheck(checks["provider default"], "failed", "credentials are wrong", "INFERENCE_API_KEY");
  assertCheck(checks["model a"], "failed", "401");
  assert(!JSON.stringify(checks).includes("hush"));
});

Deno.test("a fix names the INFERENCE_* settings only for the provider that they describe", async () => {
  const replies = [
    () => refuse(401, "bad key"),
    () => refuse(404, "not here"),
    () => refuse(400, "unsupported parameter"),
    () => refuse(400, "the prompt is too long"),
    () => new Response(null, { status: 307, headers: { location: "/elsewhere" } }),
    () => new Response("<html>"),
    () => Response.json({ data: [] }),
  ];
  for (const reply of replies) {
    await using provider = listen(reply);
    const url = `${provider.url}/v1`;
    const checks = await checkUp({ INFERENCE_BASE_URL: url, file: { providers: { p: { url } } } });
    const [inFile, inSettings] = [checks["provider p"].fix, checks["provider default"].fix];
    assert(!inFile.includes("INFERENCE_"), inFile);
    assert(inSettings.startsWith(`${inFile} (INFERENCE_`), inSettings);
  }
});

Deno.test("each failure of the network has its own fix", async () => {
  using authority = createAuthority();
  await using secure = await authority.startServer();
  const url = "https://models.invalid";
  const fixes = [
    [secure.url, undefined, "NODE_EXTRA_CA_CERTS", "PEM"],
    [url, "ECONNREFUSED", "connection refused", "start it"],
    [url, "ENOTFOUND", "unknown host", "correct the host in providers.p.url"],
    [url, "CERT_HAS_EXPIRED", "has expired", "renew"],
    [url, "ERR_PROXY_TUNNEL", "proxy refused", "have the proxy allow"],
  ];
  for (const [origin, code, detail, fix] of fixes) {
    const file = fileOf({ url: `${origin}/v1?key=hush` }, { id: "a" });
    const checks = await checkUp({ file }, { fetch: failingAt(url, code) });
    assertCheck(checks["provider p"], "failed", detail, fix);
    assertCheck(checks["model a"], "skipped", "its provider failed");
    assert(!JSON.stringify(checks).includes("hush"));
  }
});

Deno.test("models that hang are waited for side by side, and keep their places", async () => {
  await using model = startModel(async function* () {
    yield ": waiting\n\n";
    await new Promise(() => {});
  });
  const clock = createFakeClock();
  const checking = checkUp({ file: fileOf(model, { id: "z" }, { id: "a" }) }, {
    clock,
    limitMs: 30_000,
  });
  await until(() => model.requests.length === 2, "both requests");
  clock.advance(30_000);
  const checks = await checking;
  assertEquals(Object.keys(checks).slice(3), ["model z", "model a"]);
  assertCheck(checks["model z"], "failed", "no answer came in 30 s", "--timeout");
  await until(() => model.requests.every(({ aborted }) => aborted), "the requests to be dropped");
});

Deno.test("a model fails as soon as the server itself would give up on it", async () => {
  const silence = Promise.withResolvers();
  await using model = startModel(() => silence.promise);
  const clock = createFakeClock();
  const checking = checkUp({ INFERENCE_BASE_URL: model.url, INFERENCE_FIRST_TOKEN_SECONDS: "5" }, {
    clock,
  });
  await until(() => model.requests.length === 1, "the request");
  clock.advance(5_000);
  assertCheck((await checking)["model stand-in"], "failed", "no first token in time", "longer");
  silence.resolve([]);
});

Deno.test("a listed name cannot steer the terminal, add a line or fill the screen", async () => {
  await using model = startModel(() => says("OK"));
  model.names = ["a\x1b[2J\nok\u202e\x9b", "x".repeat(100_000)];
  const subjects = Object.keys(await checkUp({ INFERENCE_BASE_URL: model.url })).slice(3);
  assertEquals(subjects, [
    String.raw`model a\u{1b}[2J\u{a}ok\u{202e}\u{9b}`,
    `model ${"x".repeat(194)}`,
  ]);
});
