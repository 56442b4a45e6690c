// Fills lib/ with the package as JavaScript and declarations, for the npm tarball: Node and Deno run
// no TypeScript from node_modules. `npm pack` runs this, and needs standard output for itself.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, rmSync } from "node:fs";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL("../", import.meta.url));
const LIB = `${ROOT}lib/`;

rmSync(LIB, { recursive: true, force: true });
mkdirSync(LIB);
// Deno's own packer keeps the layout, and declares only what the entry points' types can reach.
const pack = ["pack", "--quiet", "--allow-dirty", "--no-source-maps", "--output=lib/packed.tgz"];
execFileSync(Deno.execPath(), pack, { cwd: ROOT });
execFileSync("tar", ["-xzf", "packed.tgz", "--strip-components=1"], { cwd: LIB });

const repeated = ["package.json", "gatehouse.schema.json", "README.md", "CHANGELOG.md", "LICENSE"];
for (const file of ["packed.tgz", ...repeated]) rmSync(LIB + file);
// runtime/version.ts imports it.
copyFileSync(`${ROOT}deno.json`, `${LIB}deno.json`);
