// Prepares the npm tarball, because Node and Deno run no TypeScript from node_modules: fills lib/
// with JavaScript and declarations, and points package.json's exports there. `npm pack` runs this,
// and afterwards again with --undo, because a git install has no lib/ and needs the sources.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import deno from "../deno.json" with { type: "json" };
import npm from "../package.json" with { type: "json" };

const ROOT = fileURLToPath(new URL("../", import.meta.url));
const LIB = `${ROOT}lib/`;

function compile(): void {
  mkdirSync(LIB);
  // Deno's own packer keeps the layout, and declares only what the entry points' types can reach.
  const pack = ["pack", "--quiet", "--allow-dirty", "--no-source-maps", "--output=lib/packed.tgz"];
  execFileSync(Deno.execPath(), pack, { cwd: ROOT });
  execFileSync("tar", ["-xzf", "packed.tgz", "--strip-components=1"], { cwd: LIB });

  const repeated = [
    "package.json",
    "gatehouse.schema.json",
    "README.md",
    "CHANGELOG.md",
    "LICENSE",
  ];
  for (const file of ["packed.tgz", ...repeated]) rmSync(LIB + file);
  // runtime/version.ts imports it.
  copyFileSync(`${ROOT}deno.json`, `${LIB}deno.json`);
}

function pointExports(target: (source: string) => string): void {
  const exports = Object.fromEntries(
    Object.entries(deno.exports).map(([name, source]) => [name, target(source)]),
  );
  writeFileSync(`${ROOT}package.json`, `${JSON.stringify({ ...npm, exports }, null, 2)}\n`);
}

rmSync(LIB, { recursive: true, force: true });
if (Deno.args.includes("--undo")) {
  pointExports((source) => source);
} else {
  compile();
  pointExports((source) => source.replace(/^\.(.+)\.ts$/, "./lib$1.js"));
}
