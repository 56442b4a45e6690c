// Measures the chat server through its HTTP API, and prints Markdown tables.
// Needs Linux, with bun, deno, npm and curl on the PATH.
//
//   bun run bench/chat/run.ts [PART...] [--runtime Bun|Deno]
//
// Three figures in a cell are the median, the 99th percentile and the greatest. A run takes about
// half an hour. The first takes longer, to seed 1.7 GB of databases under peers/node_modules.
import { execFileSync } from "node:child_process";
import process from "node:process";
import { parseArgs } from "node:util";
import { tuneBunForServing } from "../../runtime/bun_settings.ts";
import { markdownTable } from "../measure.ts";

// First, as this starts the process again, and the parts open files and ports as they load.
tuneBunForServing();
const { here } = await import("./stage.ts");
const { cpuPerToken, cpuPerV1Token } = await import("./cpu.ts");
const { crowd } = await import("./crowd.ts");
const { firstToken, laterTokens, loginBurst, scanning } = await import("./delay.ts");
const { files } = await import("./files.ts");
const { guardCost } = await import("./guard.ts");
const { longReaders } = await import("./readers.ts");
const { recordAtScale } = await import("./record.ts");
const { longJobs, views } = await import("./scale.ts");
const { toolTurns } = await import("./tools.ts");

const PARTS = {
  cpu: ["CPU time per token", cpuPerToken],
  v1: ["CPU time per token at /v1", cpuPerV1Token],
  guard: ["The guard's CPU time per token", guardCost],
  first: ["The first token, when idle", firstToken],
  later: ["The delay of tokens", laterTokens],
  scanning: ["The first text, with scanning", scanning],
  tools: ["Turns with tools", toolTurns],
  logins: ["A burst of logins", loginBurst],
  crowd: ["Thousands of streams", crowd],
  readers: ["16 readers of a 40 MB conversation", longReaders],
  files: ["Files", files],
  views: ["Views of 100,000 conversations and 1,000,000 messages", views],
  jobs: ["Streams during long jobs, at that size", longJobs],
  record: ["A record of 1,000,000 entries, and 1,000,000 findings", recordAtScale],
} as const;

const { values, positionals } = parseArgs({
  options: { runtime: { type: "string", default: "" } },
  allowPositionals: true,
});
const runtimes = (["Bun", "Deno"] as const).filter((name) =>
  name.toLowerCase().includes(values.runtime.toLowerCase())
);
if (runtimes.length === 0 || !positionals.every((name) => name in PARTS)) {
  console.error(`Usage: run.ts [${Object.keys(PARTS).join("|")}]... [--runtime Bun|Deno]`);
  process.exit(2);
}

// Portkey's install script only applies patches, and its package holds none.
execFileSync("npm", ["install", "--no-package-lock", "--ignore-scripts", "--silent"], {
  cwd: here("peers"),
});

for (const [name, [title, measure]] of Object.entries(PARTS)) {
  if (positionals.length > 0 && !positionals.includes(name)) continue;
  for (const runtime of runtimes) {
    console.log(`### ${title}, on ${runtime}\n\n${markdownTable(await measure(runtime))}\n`);
  }
}
process.exit();
