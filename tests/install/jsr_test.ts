import { temporaryFolder } from "../support/process.ts";
import { createShell } from "./commands.ts";
import { doTheJob } from "./job.ts";
import { startRegistry } from "./registry.ts";
import { assertOnlyProduct, copyCheckout } from "./source.ts";

const deno = Deno.execPath();
const name = "jsr:@gatehouse/stack";

Deno.test("Deno runs the published package, with an empty cache and no deno.json", async (t) => {
  await using registry = startRegistry();
  using source = await copyCheckout();
  using cache = temporaryFolder();
  using home = temporaryFolder();
  const env = { JSR_URL: registry.url, DENO_DIR: cache.path };
  await source.shell.with({ JSR_URL: registry.url })
    .run([deno, "publish", "--token=stand-in", "--no-provenance", "--no-check", "--allow-dirty"]);

  await t.step("it holds no tests, benchmarks or data", () => assertOnlyProduct(registry.paths));

  // No --quiet, which would hide warnings. The first run alone reports its downloads.
  const shell = createShell(home.path, env);
  const chat = [deno, "run", "-NRWES", "--allow-ffi", `${name}/server/main`];
  // Without that flag, Deno warns when the gateway first watches for a caller who leaves.
  const gateway = [deno, "run", "-NRE", "--unstable-no-legacy-abort", `${name}/mcp/main`];
  await shell.run([...chat, "--version"]);
  await shell.run([...gateway, "--version"]);
  await shell.run([deno, "cache", name]);
  await doTheJob(t, {
    shell,
    chat,
    gateway,
    runScript: [deno, "run", "-NRES", "--allow-ffi"],
    name,
  });
});
