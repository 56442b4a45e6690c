import { assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { createServer } from "node:http";
import { says } from "../../../demo/stand_ins/model.ts";
import { sql } from "../../../server/store/database/sql.ts";
import { startChat } from "../../support/chat.ts";
import { run } from "../../support/process.ts";
import { listenOn } from "../../support/sockets.ts";

Deno.test("the doctor command", async (test) => {
  await using chat = await startChat();
  chat.model.reply = () => says("OK");
  const doctor = (env, ...args) => chat.command(["doctor", ...args], "", env);
  const marks = ({ stdout }) =>
    stdout.match(/^\S+ +[^:]+/gm).map((line) => line.replace(/ +/, " "));

  await test.step("passes beside a running server, and adds nothing to the record", async () => {
    const entries = () => chat.database.read(sql`SELECT seq FROM record`);
    const before = await entries();
    const result = await doctor({ PORT: new URL(chat.url).port });
    assertEquals([result.code, result.stderr], [0, ""]);
    assertEquals(marks(result).slice(0, 4), [
      "ok configuration",
      "ok database",
      "ok provider default",
      "ok model stand-in",
    ]);
    assertStringIncludes(result.stdout, "\nOK: 4. Tokens used: 12.\n");
    assertEquals(await entries(), before);
  });

  await test.step("fails on a bad file, and still tries what is not in it", async () => {
    Deno.writeTextFileSync(`${chat.folder}/bad.yaml`, "models:\n  - id: a\n    lable: A\n");
    const result = await doctor({ GATEHOUSE_CONFIG: "bad.yaml" });
    assertEquals([result.code, marks(result)], [1, ["FAILED configuration", "ok database"]]);
    assertMatch(result.stdout, /bad\.yaml, line 3: .*\n +fix: /);
    assertStringIncludes(result.stderr, "Failed: 1.");
  });

  await test.step("fails on each setting that the server would refuse", async () => {
    for (const env of [{ CHAT_RETENTION_DAY: "3" }, { PORT: "http" }, { OIDC_CLIENT_ID: "a" }]) {
      const result = await doctor(env);
      assertEquals([result.code, marks(result)], [1, ["FAILED configuration"]]);
      assertStringIncludes(result.stdout, Object.keys(env)[0]);
    }
    assertStringIncludes((await doctor({}, "--timeout", "soon")).stderr, "--timeout must");
  });

  await test.step("names a proxy that is in the way", async () => {
    await using proxy = await listenOn(createServer((_, out) => out.writeHead(502).end()));
    const env = {
      ...chat.settings,
      INFERENCE_BASE_URL: "http://model.invalid/v1",
      HTTP_PROXY: proxy.url,
    };
    const { code, stdout } = await run("server/main.ts", {
      args: ["doctor"],
      env,
      cwd: chat.folder,
      anyHost: true,
    });
    assertEquals(code, 1);
    assertMatch(stdout, /answered 502.*\n.*HTTP_PROXY is set.*add model\.invalid to NO_PROXY/);
  });
});
