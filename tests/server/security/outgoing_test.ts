// What leaves the server: to which addresses, to the scanning service, and into the log.
import { assert, assertEquals, assertMatch, assertRejects, assertThrows } from "@std/assert";
import { listen } from "../../../demo/stand_ins/listen.ts";
import { startScanner } from "../../../demo/stand_ins/scanner.ts";
import { systemClock } from "../../../runtime/clock.ts";
import { SettingError } from "../../../runtime/settings.ts";
import { readConfig } from "../../../server/config/config.ts";
import { connectToTools } from "../../../server/tools/connection.ts";
import { createAuthorizationServer } from "../../../server/tools/credentials/authorization_server.ts";
import { startChatWithSso } from "../../support/chat.ts";
import { signInBySso } from "../../support/client.ts";
import { attached } from "../../support/files.ts";
import { createWorld } from "../../support/in_process.ts";
import { withKey } from "../../support/keys.ts";
import { run } from "../../support/process.ts";
import { conversationOf } from "../../support/turns.ts";
import { isSignedIn, startRig } from "../auth/rig.ts";

Deno.test("a service that is sent secrets must be https or on loopback, unless that is waived", () => {
  const client = (prefix) => ({ [`${prefix}_CLIENT_ID`]: "a", [`${prefix}_CLIENT_SECRET`]: "b" });
  const companions = {
    OIDC_ISSUER: { ...client("OIDC"), OIDC_ALLOW_ANYONE: "true" },
    INFERENCE_TOKEN_URL: client("INFERENCE"),
    MCP_TOKEN_URL: { ...client("MCP"), MCP_URL: "https://tools.example" },
    SVC_AI_SEC_API_ENDPOINT: { SCAN_PROFILE_NAME: "a", SVC_AI_SEC_API_KEY: "b" },
    DATABASE_URL: {},
  };
  for (const [name, others] of Object.entries(companions)) {
    const read = (url, more) =>
      readConfig((key) => ({ ...others, [name]: url, ...more })[key], "http://127.0.0.1:1");
    assertThrows(() => read("http://a.example"), SettingError, `${name} must be https`);
    read("https://a.example");
    read("http://127.0.0.1:1");
    read("http://a.example", { ALLOW_INSECURE_HTTP: "true" });
  }
});

Deno.test("an authorization server on plain HTTP is not contacted, whoever names it", async () => {
  const url = "https://tools.example/mcp";
  const asked = new Set();
  function fetch(address) {
    asked.add(new URL(address).origin);
    const metadata = { resource: url, authorization_servers: ["http://id.example"] };
    return Promise.resolve(Response.json(metadata));
  }
  const services = { fetch, baseUrl: new URL(url), clock: systemClock, record: {} };
  const server = createAuthorizationServer({ url }, { allowInsecureHttp: false }, services);
  await assertRejects(server.begin, Error, "is not https");
  assertEquals([...asked], ["https://tools.example"]);
});

Deno.test("a redirect to another origin", async (t) => {
  let arrivals = 0;
  await using elsewhere = listen(() => new Response(String(++arrivals), { status: 400 }));
  const redirect = () => Response.redirect(elsewhere.url, 307);
  await using redirecting = listen(redirect);

  await t.step("is not followed from a model", async () => {
    await using world = await createWorld();
    world.model.reply = redirect;
    assert((await (await (await world.start()).signIn()).say("Hi")).error);
    assertEquals(arrivals, 0);
  });

  await t.step("is not followed from a tool server", async () => {
    const authorize = (request) => request({ authorization: "Bearer secret" });
    const options = { authorize, fetch, signal: new AbortController().signal };
    await assertRejects(() => connectToTools(redirecting.url, options), Error, "redirect");
    assertEquals(arrivals, 0);
  });

  await t.step("is not followed from the identity provider's token endpoint", async () => {
    await using rig = await startRig({ ann: {} });
    rig.rewrite = (_, json) => ({ ...json, token_endpoint: redirecting.url });
    const client = rig.client().at(await rig.replica({ BASE_URL: rig.url }));
    await signInBySso(client, "ann");
    assertMatch(rig.logged("sign-in failed")[0].reason, /307/);
    assertEquals([await isSignedIn(client), arrivals], [false, 0]);
  });
});

Deno.test("a person's visit", async (t) => {
  await using scanner = startScanner();
  const person = { preferred_username: "quokka", name: "Quokka Q", email: "quokka@example.org" };
  await using chat = await startChatWithSso({ subject: person }, scanner.env);
  const user = chat.client();
  await signInBySso(user, "subject");
  const conversation = conversationOf(user);
  const file = await attached(user, "marmalade.txt", "marmalade");
  await conversation.turn({ text: "say marmalade", files: [file.id] });
  await user.call("PUT", "/api/me/instructions", { text: "marmalade" });
  const headers = { "user-agent": "marmalade", referer: "https://marmalade.example" };
  await user.call("GET", "/api/search?q=marmalade", undefined, { headers });
  await user.call("GET", "/api/marmalade");
  await user.call("POST", "/api/chat", undefined, { body: "marmalade" });
  const key = await withKey(user, chat.url);
  await key.ask();
  chat.model.reply = () => Response.json({ error: { message: "marmalade" } }, { status: 400 });
  await user.say("Fail");
  const { id } = await user.get("/api/me");
  await chat.server.stop("SIGTERM");

  await t.step("tells the scanning service an id, and no name or address", () => {
    const users = new Set(scanner.scans.map(({ body }) => body.metadata.app_user));
    assertEquals([...users], [id]);
    assertEquals(JSON.stringify(scanner.scans).match(/quokka|127\.0\.0\.1/i), null);
  });

  await t.step("logs no message, search, header, token or error text of a backend", () => {
    const output = chat.server.stdout + chat.server.stderr;
    assert(output.includes("GET /api/search"));
    const secrets = [key.key, user.cookies.get("chat_session"), scanner.env.SVC_AI_SEC_API_KEY];
    const forbidden = ["marmalade", "eyJ", chat.settings.OIDC_CLIENT_SECRET, ...secrets];
    assertEquals(forbidden.filter((text) => output.includes(text)), []);
  });
});

Deno.test("no command has an option that takes a secret itself", async () => {
  const options = [];
  for (const script of ["server/main.ts", "mcp/main.ts"]) {
    options.push(...(await run(script, { args: ["--help"] })).stdout.match(/--[\w-]+/g));
  }
  assert(options.includes("--client-secret-file"));
  assertEquals(options.filter((name) => /(secret|password|token|key)$/.test(name)), []);
});
