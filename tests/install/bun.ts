// Installs the package with Bun.
import { delimiter } from "node:path";
import { assert } from "@std/assert";
import { BUN, temporaryFolder } from "../support/process.ts";
import { createShell } from "./commands.ts";
import { doTheJob } from "./job.ts";
import { useTheLibraries } from "./libraries.ts";

/** An empty folder, and a shell there that has `bun` and `bunx` and an empty package cache. */
export function createMachine() {
  assert(BUN, "Set TEST_BUN to the path of Bun, or run: deno task test:install");
  const root = temporaryFolder();
  const [bin, home, cache] = ["bin", "home", "cache"].map((name) => `${root.path}/${name}`);
  for (const folder of [bin, home]) Deno.mkdirSync(folder);
  for (const command of ["bun", "bunx"]) Deno.symlinkSync(BUN, `${bin}/${command}`);
  const PATH = bin + delimiter + Deno.env.get("PATH");
  return { ...root, shell: createShell(home, { PATH, BUN_INSTALL_CACHE_DIR: cache }) };
}

/** Adds the package from `specifier` to an empty project, and the job to the test `t`. */
export async function addAndDoTheJob(t, specifier) {
  using machine = createMachine();
  const { shell } = machine;
  shell.write("package.json", "{}");
  await shell.run(["bun", "add", specifier]);
  await t.step("the scan client bundles for a browser", async () => {
    shell.write("page.js", 'export * from "@gatehouse/stack/sdk";');
    await shell.run(["bun", "build", "--target=browser", "--outfile=bundle.js", "page.js"]);
  });
  // Without --no-install, a missing command would be fetched from npm, where the name is not ours.
  const chat = ["bunx", "--no-install", "gatehouse"];
  const gateway = ["bunx", "--no-install", "gatehouse-gateway"];
  await useTheLibraries(t, { shell, runScript: ["bun", "run"] });
  await doTheJob(t, { shell, chat, gateway });
}
