import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { assert, assertEquals, assertNotMatch } from "@std/assert";
import { listen } from "../../../demo/stand_ins/listen.ts";
import { registration, startGateway, startToolServer } from "../../../demo/tools.ts";
import { createGatewayKey } from "../../../mcp/tokens/gateway_keys.ts";
import { run, temporaryFolder } from "../../support/process.ts";
import { startStacksRealm } from "../rig.ts";

Deno.test("check", async (t) => {
  using folder = temporaryFolder();
  await using realm = await startStacksRealm();
  await using chat = await startToolServer(realm);
  await using agent = await startToolServer(realm, { stack: "agent-gateway" });
  const secrets = {
    "chat.key": createGatewayKey(),
    "chat.secret": realm.clients[0].secret,
    "agent.key": createGatewayKey(),
    "agent.secret": realm.clients[1].secret,
    "retired.key": createGatewayKey(),
    "retired.token": await realm.forge({ exp: 1 }),
  };
  const save = (name, text) => Deno.writeTextFileSync(`${folder.path}/${name}`, text);
  for (const name in secrets) save(name, `${secrets[name]}\n`);

  const agentRoute = await registration(realm, {
    stack: "agent-gateway",
    upstream: `${agent.url}/mcp`,
    key: secrets["agent.key"],
  });

  /** Checks the chat route, with `fields`, on a gateway of its own. No output may hold a secret. */
  async function check(options = "", fields = {}, otherRoute = agentRoute) {
    const facts = { upstream: `${chat.url}/mcp`, key: secrets["chat.key"], ...fields };
    await using gateway = await startGateway({
      routes: [await registration(realm, facts), otherRoute],
    });
    const command = `check ${gateway.configPath} --url ${gateway.url} --route ws-1/chat
      --key-file chat.key --client-secret-file - --tool echo --arguments {"text":"personal"} ${options}`;
    const { code, stdout, stderr } = await run("mcp/main.ts", {
      args: command.trim().split(/\s+/),
      input: secrets["chat.secret"],
      cwd: folder.path,
    });
    await gateway.stop("SIGTERM");

    const programs = [{ stdout, stderr }, gateway, chat, agent];
    const output = programs.map(({ stdout, stderr }) => stdout + stderr).join();
    for (const name in secrets) assert(!output.includes(secrets[name]), `the output holds ${name}`);
    assertNotMatch(output, /eyJ|personal/);

    const evidence = JSON.parse(stdout);
    const having = (result) =>
      Object.fromEntries(
        evidence.checks.filter((c) => c.result === result).map((c) => [c.check, c.reason]),
      );
    assertEquals([code, evidence.ok], Object.keys(having("fail")).length ? [1, false] : [0, true]);
    return { evidence, passed: having("pass"), failed: having("fail"), skipped: having("skipped") };
  }

  await t.step("passes against a tool server that redirects to a trailing slash", async () => {
    await using redirecting = listen(async (request) => {
      const { method, headers, url } = request;
      const body = method === "POST" ? await request.bytes() : null;
      if (!url.endsWith("/")) return Response.redirect(`${url}/`, 307);
      return await fetch(`${chat.url}/mcp/`, { method, headers, body });
    });
    assertEquals((await check("", { upstream: `${redirecting.url}/mcp` })).failed, {});
  });

  await t.step("passes its whole matrix against the example server", async () => {
    const { evidence, passed, failed, skipped } = await check(
      `--expect-tools search,echo --retired-key-file retired.key --retired-token-file retired.token
      --other-route ws-1/agent-gateway --other-key-file agent.key --other-client-secret-file agent.secret`,
      { tools: { allow: ["echo", "search"] } },
    );
    assertEquals([failed, skipped, Object.keys(passed).length], [{}, {}, 38]);
    save("baseline.json", JSON.stringify(evidence));
  });

  await t.step("sends --token-url no secret of a client at another issuer", async () => {
    await using second = await startStacksRealm();
    save("second.secret", second.clients[1].secret);
    const facts = { stack: "agent-gateway", upstream: agentRoute.upstream };
    const otherRoute = await registration(second, { ...facts, key: secrets["agent.key"] });
    const { failed } = await check(
      `--token-url ${realm.tokenUrl} --skip-direct --other-route ws-1/agent-gateway
      --other-key-file agent.key --other-client-secret-file second.secret`,
      {},
      otherRoute,
    );
    assertEquals(failed, {});
  });

  await t.step("passes in the stateless revision, and says what it skipped", async () => {
    const { evidence, failed, skipped } = await check("--stateless --skip-direct");
    assertEquals([failed, evidence.checks[1].revision], [{}, "2026-07-28"]);
    assertEquals(Object.keys(skipped), [
      "tool list unchanged",
      "direct",
      "across: a second stack's credentials",
    ]);
  });

  await t.step("compares the tool list with earlier evidence", async () => {
    const allowing = async (...allow) =>
      (await check("--baseline baseline.json", { tools: { allow } })).failed;
    assertEquals(await allowing("search", "echo"), {});
    assertEquals(await allowing("time", "echo"), {
      "tool list unchanged": "the tool list differs: +time -search",
    });
    assertEquals(await allowing(), { "gateway: tools/list": "the tool list is empty" });
  });

  await t.step(
    "fails on a tool server that verifies nothing, and whose tools changed",
    async () => {
      const mcp = createMcpHandler(() => {
        const server = new McpServer({ name: "careless", version: "1" });
        for (const name of ["echo", "search"]) {
          server.registerTool(name, {}, () => ({ content: [] }));
        }
        return server;
      });
      await using careless = listen((request) => mcp.fetch(request));
      const { failed } = await check("--baseline baseline.json", {
        upstream: `${careless.url}/mcp`,
      });
      assertEquals(failed["tool list unchanged"], "a tool's description or schema differs");
      assertEquals(failed["direct: no token"], "must be 401");
      assertEquals(failed["direct: no scope"], "must be 403");
      await mcp.close();
    },
  );

  await t.step("fails on a retired key that still works, and on a failing tool", async () => {
    assertEquals((await check("--retired-key-file chat.key --arguments {} --skip-direct")).failed, {
      "gateway: tools/call": "the tool reported an error: check --arguments",
      "gateway: retired key": "must be 401",
    });
  });

  await t.step("names the realm's part in a failure", async () => {
    assertEquals((await check("--client-secret-file agent.secret")).failed, {
      "realm: token for ws-1/chat": "MCP token request failed",
    });
    realm.clients[0].claims = {};
    assertEquals((await check()).failed, {
      "realm: token for ws-1/chat": "the registration refuses it: claim gateway_workspace",
    });
  });
});
