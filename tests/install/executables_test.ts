import { cpSync } from "node:fs";
import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { listen } from "../../demo/stand_ins/listen.ts";
import { startModel } from "../../demo/stand_ins/model.ts";
import { startRealm } from "../../demo/stand_ins/realm.ts";
import { startToolServer, toolClient } from "../../demo/tools.ts";
import { assertRepliesAsBefore, FORMAT_1, signInAll } from "../server/upgrade/as_before.ts";
import { PASSWORD } from "../support/chat.ts";
import { createClient } from "../support/client.ts";
import { startHrana } from "../support/hrana.ts";
import { BUN, temporaryFolder } from "../support/process.ts";
import { createShell, printed } from "./commands.ts";
import { doTheJob } from "./job.ts";
import { copyCheckout } from "./source.ts";

/** Builds in a copy of the checkout and deletes that, so that the executables can find no source. */
async function build() {
  assert(BUN, "Set TEST_BUN to the path of Bun, or run: deno task test:install");
  const output = temporaryFolder();
  using source = await copyCheckout();
  await source.shell.run([Deno.execPath(), "install", "--frozen"]);
  await source.shell.run([BUN, "run", "scripts/build_executables.ts", output.path]);
  return output;
}

Deno.test("the executables, with no source, packages or runtime", async (t) => {
  using bin = await build();
  const [chat, gateway] = [`${bin.path}/gatehouse`, `${bin.path}/gatehouse-gateway`];

  /** A step in an empty folder, with a model of its own and nothing else on the PATH. */
  const step = (name, work) =>
    t.step(name, async (t) => {
      using home = temporaryFolder();
      await using model = startModel();
      const bare = createShell(home.path, { PATH: bin.path, HOME: home.path, TMPDIR: home.path });
      const shell = bare.with({ PORT: "0", DRAIN_SECONDS: "1", INFERENCE_BASE_URL: model.url });
      await work({ t, bare, shell, model, path: home.path });
    });

  await step(
    "do the job",
    ({ t, bare }) => doTheJob(t, { shell: bare, chat: [chat], gateway: [gateway] }),
  );

  await step("open a data folder of format 1 whole", async ({ shell, path }) => {
    cpSync(FORMAT_1, `${path}/data/chat.db`);
    await using server = await shell.serve([chat]);
    await assertRepliesAsBefore(await signInAll(server.url));
  });

  await step("manage users, back up, restore and check the record", async ({ shell }) => {
    await shell.run([chat, "user", "add", "ann"], PASSWORD);
    await shell.run([chat, "backup", "copy.db"]);
    const elsewhere = shell.with({ DATABASE_URL: "file:restored/chat.db" });
    await elsewhere.run([chat, "restore", "copy.db"]);
    assertMatch((await elsewhere.run([chat, "user", "list"])).stdout, /\bann\b/);
    await elsewhere.run([chat, "audit", "verify"]);
    assertMatch((await shell.run([chat, "guard"], "4111 1111 1111 1111")).stdout, /card/);
  });

  await step("use a libSQL server", async ({ shell, path }) => {
    await using database = await startHrana(`file:${path}/remote.db`);
    const remote = shell.with({ DATABASE_URL: database.url });
    await remote.run([chat, "user", "add", "ann"], PASSWORD);
    assertMatch((await remote.run([chat, "user", "list"])).stdout, /\bann\b/);
  });

  await step("reload the chat's file at SIGHUP", async ({ shell, model }) => {
    const offer = (id) =>
      shell.write(
        "gatehouse.yaml",
        `providers: { p: { url: "${model.url}" } }\nmodels: [{ id: ${id}, provider: p, name: m }]`,
      );
    offer("old");
    await shell.run([chat, "user", "add", "ann"], PASSWORD);
    await using server = await shell.with({ INFERENCE_BASE_URL: "" }).serve([chat]);
    offer("new");
    Deno.kill(server.pid, "SIGHUP");
    await server.logged("reloaded");
    const ann = createClient(server.url);
    await ann.logIn("ann", PASSWORD);
    assertEquals((await ann.get("/api/models")).map(({ id }) => id), ["new"]);
  });

  await step("run the doctor", async ({ shell }) => {
    await shell.run([chat, "user", "add", "ann", "--admin"], PASSWORD);
    assertMatch((await shell.run([chat, "doctor"])).stdout, /^ok +model/m);
  });

  await step("serve metrics and send traces", async ({ shell }) => {
    const senders = [];
    await using collector = listen(async (request) => {
      senders.push(/gatehouse(-gateway)?/.exec(await request.text())?.[0]);
      return new Response();
    });
    const watched = shell.with({ METRICS_PORT: "0", OTEL_EXPORTER_OTLP_ENDPOINT: collector.url });
    const issuer = ["--issuer", collector.url, "--jwks-uri", collector.url];
    await shell.run([gateway, "init", ...issuer, "--workspace", "w", "--upstream", collector.url]);
    senders.length = 0;
    for (const [program, path] of [[chat, "/api/me"], [gateway, "/w/chat/mcp"]]) {
      await using server = await watched.serve([program]);
      await (await fetch(server.url + path, { method: "POST" })).bytes();
      const metrics = await (await fetch(`${server.metricsUrl}/metrics`)).text();
      assertMatch(metrics, /^(chat|gateway)_requests_total\{/m);
    }
    assertEquals([...new Set(senders)], ["gatehouse", "gatehouse-gateway"]);
  });

  await step("add a route to a serving gateway, and check it", async ({ shell }) => {
    const client = toolClient();
    await using realm = await startRealm({ clients: [client] });
    await using tools = await startToolServer(realm);
    const route = ["--issuer", realm.issuer, "--upstream", `${tools.url}/mcp`];
    const init = (workspace, ...more) =>
      shell.run([gateway, "init", "routes.json", "--workspace", workspace, ...route, ...more]);
    await init("ws-0", "--stack", "other");
    await using relay = await shell.serve([gateway, "routes.json"]);
    await init("ws-1");
    Deno.kill(relay.pid, "SIGHUP");
    await relay.logged("reloaded");
    const target = ["routes.json", "--url", relay.url, "--route", "ws-1/chat"];
    const secrets = ["--key-file", "ws-1-chat.key", "--client-secret-file", "-"];
    const call = ["--tool", "echo", "--arguments", '{"text":"hello"}'];
    await shell.run([gateway, "check", ...target, ...secrets, ...call], client.secret);
    assertMatch((await shell.run([gateway, "key"])).stdout, /^gwk_/);
  });

  if (Deno.build.os === "linux") {
    await step("start again with Bun's settings and the same arguments", async ({ shell }) => {
      await using server = await shell.serve([chat]);
      const list = (name) => shell.run(["/bin/cat", `/proc/${server.pid}/${name}`]);
      assertEquals((await list("cmdline")).stdout, `${Deno.realPathSync(chat)}\0`);
      assertStringIncludes((await list("environ")).stdout, "BUN_CONFIG_MAX_HTTP_REQUESTS=65535");
    });
  }

  await step("take no code or settings from the files that Bun would read", async ({ shell }) => {
    shell.write("bunfig.toml", 'preload = ["./intruder.js"]');
    shell.write("intruder.js", 'console.log("preloaded");');
    shell.write(".env", "BUN_OPTIONS=--preload ./intruder.js");
    shell.write(".env.local", "DATABASE_URL=wrong\nHOST=wrong");
    shell.write("empty.txt", "");
    assertEquals(await shell.run([chat, "guard", "empty.txt"]), printed("Nothing found"));
    await using server = await shell.serve([chat]);
    assertEquals((await server.stop()).stdout.includes("preloaded"), false);
  });

  await step("fail a health check once the server is unwell or gone", async ({ shell, path }) => {
    await using server = await shell.serve([chat]);
    const beside = shell.with({ PORT: new URL(server.url).port });
    Deno.removeSync(`${path}/data/chat.db`);
    assertMatch(await beside.fail([chat, "health"]), /answers 503/);
    await server.stop();
    assertMatch(await beside.fail([gateway, "health"]), /does not answer/);
  });

  await t.step("come with the licences of what they hold", () => {
    const held = [[chat, ["libsql", "unpdf", "preact"]], [gateway, ["jose", "valibot"]]];
    for (const [program, names] of held) {
      const text = Deno.readTextFileSync(`${program}.LICENSES.txt`);
      for (const name of [...names, "The executable holds Bun"]) {
        assertMatch(text, new RegExp(`^${name} \\d`, "m"));
      }
    }
  });
});
