import { assert, assertEquals } from "@std/assert";
import { registerChat, ssoSettings } from "../../../demo/sso.ts";
import { listen } from "../../../demo/stand_ins/listen.ts";
import { startRealm } from "../../../demo/stand_ins/realm.ts";
import { startScanner } from "../../../demo/stand_ins/scanner.ts";
import { startWiki } from "../../../demo/stand_ins/wiki.ts";
import { startToolServer } from "../../support/tools.ts";
import { assertCheck, checkUp, failingAt, ORIGIN } from "./rig.ts";

const GONE = "https://gone.invalid";
const run = { fetch: failingAt(GONE, "ECONNREFUSED") };

Deno.test("a tool server is listed with its key, its rules are compared, and nothing is called", async () => {
  await using server = startToolServer({ search: {}, delete_page: {} });
  const { url } = server;
  const tool_servers = [
    { name: "right", url, auth: { header: "X-Key", value: { env: "KEY" } } },
    { name: "open", url, tools: { delete_pgae: { groups: ["editors"] } } },
    { name: "idle", url, tools: { serach: { approve: "never" } } },
  ];
  const checks = await checkUp({ file: { tool_servers }, KEY: "hush" });
  assertCheck(checks["tool server right"], "ok", "lists 2 tools");
  assertCheck(checks["tool server open"], "failed", '"delete_pgae"', '"delete_page"');
  assertCheck(checks["tool server idle"], "warning", '"serach"', '"search"');
  assert(server.headers.some((headers) => headers.get("x-key") === "hush"));
  assertEquals(server.calls, []);
});

Deno.test("a tool server that cannot be listed fails, with the fix for its cause", async () => {
  await using server = listen(({ url }) =>
    new Response("<p>hush</p>", {
      status: Number(url.slice(-3)),
      headers: { "content-type": "text/html" },
    })
  );
  const at = (status) => `${server.url}/hush/${status}`;
  const key = { header: "X-Key", value: { env: "KEY" } };
  const cases = {
    gone: [{ url: `${GONE}/hush` }, "connection refused", "start it"],
    bare: [{ url: at(401) }, "answered 401", "give it an auth"],
    keyed: [{ url: at(403), auth: key }, "answered 403", "correct its key"],
    path: [{ url: at(404) }, "answered 404", "/mcp"],
    page: [{ url: at(200) }, "gave no tools", "/mcp"],
    moved: [{ url: at(301) }, "answered 301", "redirects to"],
    broken: [{ url: at(500) }, "answered 500", "own log"],
  };
  const tool_servers = Object.entries(cases).map(([name, [server]]) => ({ name, ...server }));
  const checks = await checkUp({ file: { tool_servers }, KEY: "hush" }, run);
  for (const [name, [, ...words]] of Object.entries(cases)) {
    assertCheck(checks[`tool server ${name}`], "failed", ...words);
  }
  assert(!JSON.stringify(checks).includes("hush"));
});

Deno.test("a tool server's client credentials are tried at the token endpoint", async () => {
  await using realm = await startRealm({ clients: [{ id: "tools", secret: "right" }] });
  await using server = startToolServer({ search: {} });
  const env = { MCP_URL: server.url, MCP_TOKEN_URL: realm.tokenUrl, MCP_CLIENT_ID: "tools" };
  const check = async (MCP_CLIENT_SECRET) =>
    (await checkUp({ ...env, MCP_CLIENT_SECRET }))["tool server default"];
  assertCheck(await check("right"), "ok", "lists 1 tool");
  assertCheck(await check("wrong"), "failed", "token endpoint answered 401", "secret");
});

Deno.test("a server that acts for people is tried up to the sign-in, and no client is registered", async () => {
  await using open = await startRealm({ registration: true });
  await using closed = await startRealm();
  await using wiki = startWiki(open);
  await using closedWiki = startWiki(closed);
  registerChat(closed, ORIGIN);
  const tool_servers = [
    { name: "own", url: wiki.url, auth: "oauth" },
    { name: "unregistered", url: closedWiki.url, auth: "oauth" },
    { name: "registered", url: closedWiki.url, auth: { oauth: { client_id: "chat" } } },
    { name: "exchanged", url: closedWiki.url, auth: { exchange: { audience: "wiki-mcp" } } },
    { name: "gone", url: GONE, auth: "oauth" },
  ];
  const checks = await checkUp({ ...ssoSettings(closed), file: { tool_servers } }, run);
  assertCheck(checks["tool server own"], "ok", open.issuer);
  assertCheck(checks["tools of own"], "skipped", "a person's own sign-in", "connect it");
  assertCheck(checks["tool server unregistered"], "failed", "needs a client_id");
  assertCheck(
    checks["tools of registered"],
    "skipped",
    "",
    `register ${ORIGIN}/api/tools/callback`,
  );
  assertCheck(checks["tool server exchanged"], "ok", "asks for a token");
  assertCheck(checks["tools of exchanged"], "skipped");
  assertCheck(checks["tool server gone"], "failed", "connection refused");
  assertEquals(open.requests.filter((path) => !path.includes(".well-known")), []);
});

Deno.test("the scanner judges one harmless question, and each refusal has its fix", async () => {
  await using scanner = startScanner();
  const check = async (env) => (await checkUp({ ...scanner.env, ...env }, run)).scanner;
  assertCheck(await check(), "ok", '"stand-in" allowed');
  assertEquals(scanner.scans.length, 1);
  assertCheck(await check({ SVC_AI_SEC_API_KEY: "wrong" }), "failed", "401", "SVC_AI_SEC_API_KEY");
  assertCheck(await check({ SVC_AI_SEC_API_ENDPOINT: GONE }), "failed", "connection refused");
  scanner.judge = () => Response.json({ error: { message: "no such profile" } }, { status: 400 });
  assertCheck(await check(), "failed", "400", "SCAN_PROFILE_NAME");
  scanner.judge = () => ({ error: true });
  assertCheck(await check(), "failed", "a detector failed");
  scanner.judge = () => ({ action: "block" });
  assertCheck(await check(), "warning", "blocked a harmless question");
});
