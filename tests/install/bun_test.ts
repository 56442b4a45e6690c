import { delimiter } from "node:path";
import { assert } from "@std/assert";
import { BUN, temporaryFolder } from "../support/process.ts";
import { createShell } from "./commands.ts";
import { doTheJob } from "./job.ts";
import { useTheLibraries } from "./libraries.ts";
import { assertOnlyProduct, copyCheckout } from "./source.ts";

const name = "@gatehouse/stack";

/** An empty folder, and a shell there that has `bun` and `bunx` and an empty package cache. */
function createMachine() {
  assert(BUN, "Set TEST_BUN to the path of Bun, or run: deno task test:install");
  const root = temporaryFolder();
  const [bin, home, cache] = ["bin", "home", "cache"].map((name) => `${root.path}/${name}`);
  for (const folder of [bin, home]) Deno.mkdirSync(folder);
  for (const command of ["bun", "bunx"]) Deno.symlinkSync(BUN, `${bin}/${command}`);
  const PATH = bin + delimiter + Deno.env.get("PATH");
  return { ...root, shell: createShell(home, { PATH, BUN_INSTALL_CACHE_DIR: cache }) };
}

async function addAndDoTheJob(t, specifier) {
  using machine = createMachine();
  const { shell } = machine;
  shell.write("package.json", "{}");
  await shell.run(["bun", "add", specifier]);
  // Without --no-install, a missing command would be fetched from npm, where the name is not ours.
  const chat = ["bunx", "--no-install", "gatehouse"];
  const gateway = ["bunx", "--no-install", "gatehouse-gateway"];
  await useTheLibraries(t, { shell, runScript: ["bun", "run"], name });
  await doTheJob(t, { shell, chat, gateway });
}

Deno.test("Bun runs the tarball", async (t) => {
  using source = await copyCheckout();
  const [{ filename, files }] = JSON.parse(
    (await source.shell.run(["npm", "pack", "--json"])).stdout,
  );
  const paths = files.map(({ path }) => path);
  await t.step("it holds no tests, benchmarks or data", () => assertOnlyProduct(paths));
  await addAndDoTheJob(t, `${source.path}/${filename}`);
});

Deno.test("Bun runs the package from a git URL", async (t) => {
  using source = await copyCheckout();
  await addAndDoTheJob(t, `git+file://${source.path}`);
});

Deno.test("Bun runs a fresh clone", async (t) => {
  using source = await copyCheckout();
  using machine = createMachine();
  const { shell } = machine;
  await shell.run(["git", "clone", source.path, "."]);
  await shell.run(["bun", "install"]);
  const [chat, gateway] = ["server", "mcp"].map((part) => ["bun", "run", `${part}/main.ts`]);
  await useTheLibraries(t, { shell, runScript: ["bun", "run"], name });
  await doTheJob(t, { shell, chat, gateway });
});
