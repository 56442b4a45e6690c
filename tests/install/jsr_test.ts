import { temporaryFolder } from "../support/process.ts";
import { createShell } from "./commands.ts";
import { doTheJob } from "./job.ts";
import { useTheLibraries } from "./libraries.ts";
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
  // Without this flag, Deno warns when a program first watches for a caller who leaves.
  const run = [deno, "run", "--unstable-no-legacy-abort"];
  const chat = [...run, "-NRWES", "--allow-ffi", `${name}/server/main`];
  const gateway = [...run, "-NRE", `${name}/mcp/main`];
  await shell.run([...chat, "--version"]);
  await shell.run([...gateway, "--version"]);
  await shell.run([deno, "cache", name]);
  await useTheLibraries(t, { shell, runScript: [deno, "run", "-NRES", "--allow-ffi"], name });
  await doTheJob(t, { shell, chat, gateway });
});
