// Compares the executables in dist/ with the source on Bun: the time until each listens, and its
// memory at rest. Needs Linux, with bun on the PATH, after `deno task build:executables`.
//
//   deno run -A bench/executables.ts
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { ROOT, temporaryFolder } from "../demo/programs.ts";
import { startModel } from "../demo/stand_ins/model.ts";
import { delay } from "../runtime/timing.ts";
import { markdownTable, median } from "./measure.ts";

const ROUNDS = 5;
const REST_MS = 2_000;
const GATEWAY = `${ROOT}dist/gatehouse-gateway`;
const COMMANDS: Record<string, string[]> = {
  "Chat, executable": [`${ROOT}dist/gatehouse`],
  "Chat, source": ["bun", "--no-env-file", `${ROOT}server/main.ts`],
  "Gateway, executable": [GATEWAY],
  "Gateway, source": ["bun", "--no-env-file", `${ROOT}mcp/main.ts`],
};

await using model = startModel();
using folder = temporaryFolder();
const options = {
  cwd: folder.path,
  env: { ...Deno.env.toObject(), PORT: "0", INFERENCE_BASE_URL: model.url },
};

/** Milliseconds until it listens, then its resident memory and the anonymous part of that, in MB. */
async function measure([program, ...args]: string[]): Promise<number[]> {
  const began = performance.now();
  const child = spawn(program!, args, { ...options, stdio: ["ignore", "pipe", "inherit"] });
  await new Promise((resolve, reject) => {
    child.stdout.on("data", (lines) => String(lines).includes('"listening"') && resolve(lines));
    child.on("close", () => reject(new Error(`${program} did not start`)));
  });
  const startUp = performance.now() - began;
  await delay(REST_MS);
  const status = readFileSync(`/proc/${child.pid}/status`, "utf8");
  const megabytes = (name: string) => parseInt(status.split(`${name}:`)[1]!) * 1024 / 1e6;
  child.kill();
  await once(child, "close");
  return [startUp, megabytes("VmRSS"), megabytes("RssAnon")];
}

const addresses = ["--issuer", "--jwks-uri", "--upstream"].flatMap((name) => [name, model.url]);
execFileSync(GATEWAY, ["init", "--workspace", "bench", ...addresses], options);

const samples = new Map(Object.keys(COMMANDS).map((name) => [name, [] as number[][]]));
for (let round = 0; round < ROUNDS; round++) {
  for (const [name, runs] of samples) runs.push(await measure(COMMANDS[name]!));
}
console.log(markdownTable([...samples].map(([name, runs]) => {
  const [startUp, resident, anonymous] = [0, 1, 2]
    .map((index) => median(runs.map((run) => run[index]!)).toFixed(0));
  return {
    Program: name,
    "Start-up, ms": startUp!,
    "Resident, MB": resident!,
    "Not backed by a file, MB": anonymous!,
  };
})));
