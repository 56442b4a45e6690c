// The work that every installation has to do.
import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import manifest from "../../deno.json" with { type: "json" };
import { createGatewayKey } from "../../mcp/tokens/gateway_keys.ts";
import { createVisitors, launchBrowser, send, showsAnswers } from "../support/browser.ts";
import { createClient } from "../support/client.ts";
import { docx, paragraph, pdf, textCell, xlsx } from "../support/documents.ts";
import { attached, png, upload } from "../support/files.ts";
import { conversationOf } from "../support/turns.ts";
import { paused, startModel } from "../../demo/stand_ins/model.ts";
import { startRealm } from "../../demo/stand_ins/realm.ts";
import { startScanner } from "../../demo/stand_ins/scanner.ts";
import { registration, startToolServer, toolClient } from "../../demo/tools.ts";
import { printed } from "./commands.ts";

// Bun's own reader of .env would expand the second half to nothing.
const MODEL_KEY = "stand-in$model_key";

// CI has to have a browser: there, its absence is a failure.
const CAN_BROWSE = Deno.env.get("CI") === "true" ||
  await launchBrowser().then((browser) => browser.close()).then(() => true, () => false);

/**
 * Adds the job to the test `t`, as steps. `chat` and `gateway` are the commands of the two programs
 * in `shell`.
 */
export async function doTheJob(t, { shell, chat, gateway }) {
  await t.step("both programs answer --help and --version", async () => {
    for (const program of [chat, gateway]) {
      assertMatch((await shell.run([...program, "--help"])).stdout, /^Usage:/m);
      assertEquals(await shell.run([...program, "--version"]), printed(manifest.version));
    }
  });

  const client = toolClient();
  const key = createGatewayKey();
  await using scanner = startScanner();
  await using model = startModel();
  await using realm = await startRealm({ clients: [client] });
  await using toolServer = await startToolServer(realm);
  const route = await registration(realm, { upstream: `${toolServer.url}/mcp`, key });
  shell.write("gateway.json", JSON.stringify({ routes: [route] }));
  await using relay = await shell.with({ PORT: "0" }).serve([...gateway, "gateway.json"]);

  const settings = {
    PORT: 0,
    // Bun can wait out the whole drain for a connection that is only kept alive.
    DRAIN_SECONDS: 1,
    INFERENCE_BASE_URL: model.url,
    INFERENCE_API_KEY: MODEL_KEY,
    MCP_URL: `${relay.url}/ws-1/chat/mcp`,
    MCP_GATEWAY_API_KEY: key,
    MCP_TOKEN_URL: realm.tokenUrl,
    MCP_CLIENT_ID: client.id,
    MCP_CLIENT_SECRET: client.secret,
    ...scanner.env,
  };
  shell.write(".env", Object.entries(settings).map((pair) => `${pair.join("=")}\n`).join(""));
  await using server = await shell.serve(chat);
  const admin = createClient(server.url);
  assertEquals((await admin.logIn("admin", shell.read("data/admin-password").trim())).status, 200);

  await t.step("a turn calls a tool through the gateway, and is scanned", async () => {
    // With the guard off, it is the scanner that masks the card.
    await using unguarded = await shell.with({ GUARD: "off" }).serve(chat);
    const turn = await admin.at(unguarded.url).say("echo 4111 1111 1111 1111");
    assertEquals(turn.text, `The tool answered:\n\n${"X".repeat(19)}`);
    assertEquals(turn.events.at(-1), "done");
  });

  await t.step("with the guard, only a call that holds a hidden value needs approval", async () => {
    assertEquals((await admin.say("echo hello")).text, "The tool answered:\n\nhello");
    assertMatch((await admin.say("echo 4111 1111 1111 1111")).text, /needs an approval/);
  });

  await t.step("a worker reads each kind of file", async () => {
    const documents = [
      pdf(["Hi"]),
      await docx(paragraph("Hi")),
      await xlsx({ A: [[textCell("Hi")]] }),
    ];
    for (const document of documents) assert((await attached(admin, "a", document)).textBytes > 0);
    assertEquals((await upload(admin, "a", png())).status, 415);
  });

  await t.step("the model reads an uploaded PDF", async () => {
    const { id } = await attached(admin, "tides.pdf", pdf(["High water at Dover"]));
    await conversationOf(admin).turn({ text: "say Read", files: [id] });
    assertStringIncludes(JSON.stringify(model.requests.at(-1).messages), "High water at Dover");
  });

  await t.step("each program's health command finds it well", async () => {
    for (const [program, { url }] of [[chat, server], [gateway, relay]]) {
      const beside = shell.with({ HOST: "0.0.0.0", PORT: new URL(url).port });
      assertEquals(await beside.run([...program, "health"]), printed("Healthy"));
    }
  });

  await t.step("a $ in .env reaches the backend as written", () => {
    assertEquals(model.requests.at(-1).authorization, `Bearer ${MODEL_KEY}`);
  });

  await t.step("the page and all that it names are served", () => assertPageLoads(admin));

  await t.step({
    name: "the page starts in Chromium, and shows an answer",
    ignore: !CAN_BROWSE,
    async fn() {
      await using browser = await launchBrowser();
      await using visitors = createVisitors(browser, server);
      const page = await visitors.signedIn(admin);
      await send(page, "say **Installed**");
      await showsAnswers(page, "Installed");
      assertEquals(visitors.faults, []);
    },
  });

  await t.step("an answer streams while the model still writes", async () => {
    // A scanned answer is held back until its verdict.
    const unscanned = Object.fromEntries(Object.keys(scanner.env).map((name) => [name, ""]));
    await using replica = await shell.with(unscanned).serve(chat);
    model.reply = paused(["First"], [" and last"]);
    const turn = await admin.at(replica.url).begin("Hello");
    await turn.reach("First");
    model.reply.release();
    assertEquals((await turn.end()).text, "First and last");
  });

  await t.step("both stop cleanly, having printed only JSON", async () => {
    for (const program of [server, relay]) {
      const { code, stdout, stderr } = await program.stop();
      assertEquals({ code, stderr }, { code: 0, stderr: "" });
      const logs = stdout.trim().split("\n").map((line) => JSON.parse(line));
      assertEquals(logs.filter(({ level }) => level === "error"), []);
      assertEquals(logs.at(-1).message, "stopped");
    }
    assertStringIncludes((await relay.stop()).stdout, "tools/call");
  });
}

/** Follows the document's links, and the imports of each script. */
async function assertPageLoads(client) {
  const paths = new Set((await client.get("/")).match(/\/assets\/[^"]+/g));
  assert([...paths].some((path) => path.endsWith(".js")));
  for (const path of paths) {
    for (const [, relative] of (await client.get(path)).matchAll(/"(\.\/[\w-]+\.js)"/g)) {
      paths.add(new URL(relative, `file://${path}`).pathname);
    }
  }
}
