// Measures the gateway's CPU time per request beside HAProxy and Fastify, and prints a table.
// Needs Linux, with bun, deno, node, npm, haproxy and wrk on the PATH.
//
//   bun run bench/gateway/run.ts [--rounds 3] [--seconds 2] [--only REGEX] [--load REGEX]
import process from "node:process";
import { parseArgs } from "node:util";
import { markdownTable, median, residentMegabytes } from "../measure.ts";
import { installPeers } from "../peers.ts";
import { fileCall, proseCall, rowsCall, SMALL_CALL } from "./bodies.ts";
import { CONTESTANTS, proveChecks } from "./contestants.ts";
import { calls, type Load, streams } from "./loads.ts";
import { here } from "./stage.ts";

const WARM_UP_SECONDS = 2;

const LOADS: Record<string, () => Promise<Load>> = {
  "Small call, 200 tokens": () => calls(32, 200, SMALL_CALL),
  "Small call, 20,000 tokens": () => calls(32, 20_000, SMALL_CALL),
  // More than Gatehouse's cache holds, in turn: it has forgotten each when it comes again.
  "Small call, unseen token": () => calls(32, 50_000, SMALL_CALL),
  "1 MB each way, a file": () => calls(8, 8, fileCall()),
  "1 MB each way, prose": () => calls(8, 8, proseCall()),
  "1 MB each way, rows": () => calls(8, 8, rowsCall()),
  "Event on 1,000 streams": () => streams(1000),
};

const { values: options } = parseArgs({
  options: {
    rounds: { type: "string", default: "3" },
    seconds: { type: "string", default: "2" },
    only: { type: "string", default: "" },
    load: { type: "string", default: "" },
  },
});

/** Fresh processes for each load, which take turns, so that a busy machine slows them all alike. */
async function compare(title: string, load: Load) {
  const field = [];
  for (const [name, start] of Object.entries(CONTESTANTS)) {
    if (!name.match(options.only)) continue;
    const gateway = await start();
    await proveChecks(name, gateway);
    await load(gateway, WARM_UP_SECONDS);
    field.push({ name, gateway, microseconds: [] as number[] });
  }
  for (let round = 0; round < Number(options.rounds); round++) {
    for (const { gateway, microseconds } of field) {
      const { cpu, count } = await load(gateway, Number(options.seconds));
      microseconds.push(cpu * 1e6 / count);
    }
  }

  const baseline = median(field.find(({ name }) => name === "HAProxy")?.microseconds ?? []);
  const rows = field.map(({ name, gateway, microseconds }) => ({
    "Load": title,
    "Gateway": name,
    "CPU, µs": median(microseconds).toFixed(1),
    "Range": `${Math.min(...microseconds).toFixed(1)}-${Math.max(...microseconds).toFixed(1)}`,
    "Speed, HAProxy = 1": (baseline / median(microseconds)).toFixed(2),
    "Peak RSS, MB": residentMegabytes(gateway.pid).peak.toFixed(0),
  }));
  await Promise.all(field.map(({ gateway }) => gateway.stop()));
  return rows;
}

installPeers(here("peers"));

const rows = [];
for (const [title, prepare] of Object.entries(LOADS)) {
  if (!title.match(options.load)) continue;
  console.error(`Measuring: ${title}`);
  rows.push(...await compare(title, await prepare()));
}
console.log(markdownTable(rows));
process.exit();
