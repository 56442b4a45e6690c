import { assertEquals } from "@std/assert";
import manifest from "../../package.json" with { type: "json" };
import { examplesIn, startTenant } from "../sdk/examples.ts";
import { temporaryFolder } from "../support/process.ts";
import { addAndDoTheJob } from "./bun.ts";
import { createShell } from "./commands.ts";
import { useTheLibraries } from "./libraries.ts";
import { assertOnlyProduct, copyCheckout } from "./source.ts";

// An expected error that does not come is an error, so this fails if the types are all `any`.
const MISUSE = `
import { createGuard } from "@gatehouse/stack/guard";
import { createVerifier } from "@gatehouse/stack/mcp";
import { Content } from "@gatehouse/stack/sdk";
// @ts-expect-error
createGuard({ card: "shred" });
// @ts-expect-error
createVerifier({ issuer: 1 });
// @ts-expect-error
new Content({ prompt: 1 });
`;

Deno.test("the tarball that npm packs in a fresh clone", async (t) => {
  using source = await copyCheckout();
  await source.shell.run(["npm", "pack"]);
  const tarball = `${source.path}/gatehouse-stack-${manifest.version}.tgz`;

  await t.step("leaves the clone as it was", async () => {
    assertEquals((await source.shell.run(["git", "status", "--porcelain"])).stdout, "");
  });

  await t.step("holds no tests, benchmarks or data", async () => {
    const { stdout } = await source.shell.run(["tar", "-tzf", tarball]);
    assertOnlyProduct(stdout.trim().replace(/^package\//gm, "").split("\n"));
  });

  await t.step("runs on Bun", (t) => addAndDoTheJob(t, tarball));

  using project = temporaryFolder();
  const shell = createShell(project.path);
  shell.write("package.json", '{ "type": "module" }');
  await shell.run(["npm", "install", "--no-audit", tarball, "typescript@7", "@types/node@24"]);

  await t.step("runs on Node", (t) => useTheLibraries(t, { shell, runScript: ["node"] }));

  for (const page of ["docs/sdk.md", "docs/guard-library.md"]) {
    for (const { heading, code, stdout } of examplesIn(page)) {
      await t.step(`runs the example "${heading}" of ${page} on Node`, async () => {
        await using tenant = startTenant();
        shell.write("example.js", code);
        const output = await shell.with(tenant.env).run(["node", "example.js"]);
        assertEquals(output, { code: 0, stdout, stderr: "" });
      });
    }
  }

  const runScript = [Deno.execPath(), "run", "-NRES", "--allow-ffi"];
  await t.step("runs on Deno", (t) => useTheLibraries(t, { shell, runScript }));

  const scripts = ["scan", "guard", "token", "verify", "all"];
  for (const name of scripts) shell.write(`${name}.ts`, shell.read(`${name}.js`));
  shell.write("misuse.ts", MISUSE);
  const files = [...scripts, "misuse"].map((name) => `${name}.ts`);
  for (const [module, resolution] of [["nodenext", "nodenext"], ["esnext", "bundler"]]) {
    await t.step(`passes tsc, with ${resolution} resolution`, async () => {
      const options = ["--module", module, "--moduleResolution", resolution, "--types", "node"];
      await shell.run(["node_modules/.bin/tsc", "--strict", "--noEmit", ...options, ...files]);
    });
  }
});
