import { assertEquals, assertNotMatch } from "@std/assert";
import { createHmac } from "node:crypto";
import { runInNewContext } from "node:vm";
import { build, stop } from "esbuild";
import { delay } from "../../runtime/timing.ts";
import { BUN, ROOT, run } from "../support/process.ts";
import { ALLOWED, startService } from "./service.ts";

const PORTABLE = `${ROOT}tests/sdk/programs/portable.ts`;
const answer = () => ({ ...ALLOWED, custom_topics: [{}, {}] });

// esbuild's helper process outlives `stop()` by a moment.
const BUNDLING = { sanitizeOps: false, sanitizeResources: false };

async function bundle(options) {
  const { outputFiles } = await build({
    bundle: true,
    platform: "browser",
    write: false,
    logLevel: "error",
    ...options,
  }).finally(stop);
  return outputFiles[0].text;
}

Deno.test("all 128 operations work in a process of their own", async () => {
  const stdout = "scan 4\nmanagement 25\nmodelSecurity 24\nredTeam 75\n";
  assertEquals(await run("tests/sdk/operations/mod.ts"), { code: 0, stdout, stderr: "" });
});

Deno.test(
  "a call's wait for one of Bun's slots is not part of its time",
  { ignore: !BUN },
  async () => {
    await using service = startService(() => delay(1000).then(answer));
    const { stdout } = await run("tests/sdk/programs/crowd.ts", { env: service.env });
    assertEquals(stdout, "cancelled allow allow\n");
  },
);

Deno.test("Deno needs no permission but the network", async () => {
  await using service = startService(answer);
  const args = ["run", "--quiet", "--no-prompt", "--allow-net=127.0.0.1", PORTABLE, service.url];
  const { stdout, stderr } = await new Deno.Command(Deno.execPath(), { args, cwd: ROOT }).output();
  assertEquals([stdout, stderr].map((bytes) => new TextDecoder().decode(bytes)), ["allow 2\n", ""]);
});

Deno.test("a browser bundle works where there is nothing but Web APIs", BUNDLING, async () => {
  await using service = startService(answer);
  const code = await bundle({
    entryPoints: [PORTABLE],
    globalName: "program",
    define: { "import.meta.main": "false" },
  });
  const globals = {
    AbortController,
    AbortSignal,
    Blob,
    btoa,
    clearTimeout,
    crypto,
    fetch,
    FormData,
    Headers,
    performance,
    Request,
    setTimeout,
    TextDecoder,
    TextEncoder,
    URL,
    URLSearchParams,
  };
  assertEquals(await runInNewContext(`${code}; program`, globals).useBoth(service.url), "allow 2");
  const [{ headers, text }] = service.calls;
  assertEquals(
    headers.get("x-payload-hash"),
    createHmac("sha256", "portable").update(text).digest("hex"),
  );
});

Deno.test("a program that only scans bundles nothing of the other APIs", BUNDLING, async () => {
  const contents = 'export { Content, init, Scanner } from "./sdk/mod.ts";';
  const code = await bundle({ stdin: { contents, resolveDir: ROOT }, format: "esm" });
  assertEquals(code.match(/\/v1\/[\w/]+/g).filter((path) => !path.startsWith("/v1/scan/")), []);
  assertNotMatch(code, /client_credentials|HUGGING_FACE|security_group_uuid|topic_name/);
});
