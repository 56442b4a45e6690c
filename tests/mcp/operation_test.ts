import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { createSigningKey, startRealm } from "../../demo/stand_ins/realm.ts";
import { startTools, toolClient } from "../../demo/tools.ts";
import { createGatewayKey, sha256 } from "../../mcp/tokens/gateway_keys.ts";
import { until } from "../support/process.ts";
import { beginRequest } from "../support/sockets.ts";
import { callOf, CHAT, eventStream, readerOf, rpc, startRig } from "./rig.ts";

const linesOf = (program, message) => program.logs().filter((line) => line.message === message);

async function reload(gateway, config) {
  const before = linesOf(gateway, "reloaded").length;
  gateway.reload(config);
  await until(() => linesOf(gateway, "reloaded").length > before, "the reload");
}

Deno.test("SIGHUP applies a good file, keeps streams and sessions, and refuses a bad file", async () => {
  await using rig = await startRig();
  const stream = eventStream({ "mcp-session-id": "1" });
  const answerPlainly = rig.answer;
  rig.answer = () => stream.response;
  const response = await rig.open({ method: "GET" });
  const headers = { "mcp-session-id": response.headers.get("mcp-session-id") };
  rig.answer = answerPlainly;

  rig.config.routes[0].tools = { allow: ["search"] };
  await reload(rig.gateway, rig.config);
  assertEquals(await rig.outcome({ message: callOf("drop") }), [403, "tool not allowed"]);

  rig.gateway.reload('{"routes": [');
  assertStringIncludes((await rig.gateway.logged("reload refused")).reason, "is not JSON");
  assertEquals(await rig.outcome({ message: callOf("drop") }), [403, "tool not allowed"]);
  assertEquals(await rig.outcome({ message: callOf("search"), headers }), [200]);

  const reader = readerOf(response);
  stream.write("data: still here\n\n");
  assertEquals(await reader.next(), "data: still here\n\n");
  await reader.cancel();
});

Deno.test("SIGTERM lets a call finish, and does not wait long for a stream", async () => {
  await using rig = await startRig({ env: { DRAIN_SECONDS: "1" } });
  rig.answer = () => eventStream().response;
  const stream = await rig.open({ method: "GET" });
  rig.answer = async () => {
    rig.gateway.signal("SIGTERM");
    await rig.gateway.logged("draining");
    return new Response("finished");
  };
  assertEquals((await rig.send()).text, "finished");
  assertEquals(await rig.gateway.exited, 0);
  await stream.body.cancel().catch(() => {});
});

Deno.test("a half-sent call is 499 if its caller leaves, and at SIGTERM goes on or is 503", async () => {
  await using rig = await startRig();
  const { gateway, keys, realm } = rig;
  async function sendHalf() {
    const headers = { "x-gateway-api-key": keys.chat, "x-auth-token": `Bearer ${realm.token}` };
    const call = await beginRequest(gateway.url, `POST ${CHAT}`, headers, 2);
    await call.send("{");
    // By the end of this later call, the gateway has admitted the first.
    await rig.send();
    return call;
  }

  (await sendHalf())[Symbol.dispose]();
  const refusal = await until(() => linesOf(gateway, "request").find(({ error }) => error));
  assertEquals(refusal.status, 499);

  using call = await sendHalf();
  gateway.signal("SIGTERM");
  await gateway.logged("draining");
  await call.send("}");
  const outcome = `${await call.status()} after ${rig.received.length - 2} calls`;
  assertMatch(outcome, /^(200 after 1|503 after 0) calls$/);
});

Deno.test("a signing key and a gateway key rotate under load, and no good call fails", async (t) => {
  await using realm = await startRealm({ clients: [toolClient()] });
  await using tools = await startTools(realm);
  const old = { key: tools.key, token: await realm.mint("chat-client") };
  const current = { ...old };

  async function call({ key, token }) {
    const response = await fetch(tools.url, {
      method: "POST",
      headers: {
        "content-type": "application/json",
        "accept": "application/json, text/event-stream",
        "x-gateway-api-key": key,
        "x-auth-token": `Bearer ${token}`,
      },
      body: JSON.stringify(rpc("tools/call", { name: "echo", arguments: { text: "rotating" } })),
    });
    return (await response.text()).includes("rotating") ? "echoed" : response.status;
  }

  const outcomes = [];
  const inFlight = new Set();
  let running = true;
  const callers = Array.from({ length: 16 }, async () => {
    while (running) {
      const pending = call(current);
      inFlight.add(pending);
      outcomes.push(await pending.catch(String));
      inFlight.delete(pending);
    }
  });
  /** Lets calls with earlier credentials end, and a hundred more pass. */
  async function overlap() {
    await Promise.allSettled(inFlight);
    const goal = outcomes.length + 100;
    await until(() => outcomes.length >= goal, "more calls");
  }

  await t.step("the signing key", async () => {
    await overlap();
    realm.keys.unshift(await createSigningKey());
    realm.reload();
    current.token = await realm.mint("chat-client");
    await overlap();
    assertEquals(await call(old), "echoed");

    realm.keys.pop();
    realm.reload();
    // Spares the test the wait for the key cache.
    tools.config.routes[0].jwt_validation.cacheMaxAge = 299;
    await reload(tools.gateway, tools.config);
    await overlap();
    assertEquals(await call({ ...current, token: old.token }), 401);
  });

  await t.step("the gateway key", async () => {
    const { api_keys } = tools.config.routes[0];
    const key = createGatewayKey();
    api_keys.push({ name: "next", sha256: await sha256(key) });
    await reload(tools.gateway, tools.config);
    current.key = key;
    await overlap();

    api_keys.shift();
    await reload(tools.gateway, tools.config);
    await overlap();
    assertEquals(await call({ ...current, key: old.key }), 401);
  });

  running = false;
  await Promise.all(callers);
  assertEquals(outcomes.filter((outcome) => outcome !== "echoed"), []);
});

Deno.test("each request has one line in the log, and no output holds a secret", async () => {
  const sessionSecret = crypto.randomUUID();
  await using rig = await startRig({
    env: { GATEWAY_SESSION_SECRET: sessionSecret, METRICS_PORT: "0" },
  });
  const { realm, keys, gateway } = rig;
  const personal = await realm.forge({ sub: "personal-subject", email: "personal@example.com" });
  const wrong = await realm.forge({ azp: "personal-client" }, { kid: "personal-kid" });
  const unknownKey = createGatewayKey();
  const call = rpc("tools/call", { name: "search", arguments: { query: "personal-query" } });

  const requests = [
    { token: personal, message: [call, rpc("ping")], headers: { cookie: "personal-cookie" } },
    { token: wrong },
    { key: unknownKey },
    { key: keys.agent },
    { key: realm.token, token: keys.chat },
    { token: keys.chat },
    { path: `/${keys.chat}/chat/mcp?token=${realm.token}` },
    { headers: { "x-request-id": keys.chat, "mcp-session-id": "personal-session" } },
    { headers: { origin: `https://${keys.chat}.example` } },
    { body: "personal-nonsense" },
    { message: callOf('personal-name"\n{"level":"forged"}') },
    { message: callOf(keys.chat) },
  ];
  const answers = [];
  for (const request of requests) answers.push(await rig.send(request));
  await rig.upstream.close();
  answers.push(await rig.send());
  gateway.reload(keys.chat);
  await gateway.logged("reload refused");
  const metrics = await (await fetch(gateway.metricsUrl)).text();
  await gateway.stop("SIGTERM");

  const lines = linesOf(gateway, "request");
  assertEquals(
    lines.map(({ requestId, status }) => [requestId, status]),
    answers.map(({ headers, status }) => [headers.get("x-request-id"), status]),
  );
  const { time, requestId: _, durationMs, ...first } = lines[0];
  assertMatch(`${time} ${durationMs}`, /^\d{4}-.+Z \d+$/);
  assertEquals(first, {
    level: "info",
    message: "request",
    method: "POST",
    route: "ws-1/chat",
    status: 200,
    key: "chat-app",
    clientId: "chat-client",
    rpcMethod: "tools/call,ping",
    tool: "search",
  });
  assertEquals([lines[1].error, lines[1].reason], ["invalid token", "unknown signing key"]);
  assertStringIncludes(metrics, 'gateway_requests_total{route="ws-1/chat",status="401"} 5\n');

  const output = [gateway.stdout, gateway.stderr, metrics, ...answers.map(({ text }) => text)]
    .join();
  const secrets = [keys.chat, keys.agent, unknownKey, sessionSecret, realm.token, personal, wrong];
  for (const part of [...secrets.flatMap((secret) => secret.split(".")), "personal"]) {
    assert(!output.includes(part.slice(0, 10)), `the output holds ${part}`);
  }
});
