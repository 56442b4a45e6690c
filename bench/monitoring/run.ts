// Measures what metrics and traces add to a turn and to a call through the gateway.
// Needs Linux, with bun and wrk on the PATH.
//
//   bun run bench/monitoring/run.ts
import process from "node:process";
import { tuneBunForServing } from "../../runtime/bun_settings.ts";
import { serve } from "../../runtime/serve.ts";
import { SMALL_CALL } from "../gateway/bodies.ts";
import { cpuSeconds, markdownTable, median, residentMegabytes } from "../measure.ts";
import type { Running } from "../processes.ts";

// First, as this starts the process again, and the parts open files and ports as they load.
tuneBunForServing();
const { gatehouse } = await import("../chat/contestants.ts");
const { runWave } = await import("../chat/load.ts");
const { calls } = await import("../gateway/loads.ts");
const { gatehouse: startGateway } = await import("../gateway/contestants.ts");

const WARM_UP_ROUNDS = 2;
const ROUNDS = 5;
/** Short answers, because monitoring costs the same for a turn of any length. */
const WAVE = { streams: 150, rate: 200, tokens: 5, spreadMs: 100 };
const WAVES_PER_ROUND = 3;

const collector = serve(
  async (request) => (await request.bytes(), new Response()),
  { host: "127.0.0.1", port: 0 },
);
const traces = { OTEL_EXPORTER_OTLP_ENDPOINT: collector.url };
const SETTINGS = {
  "Neither": {},
  "Metrics": { METRICS_PORT: "0" },
  "Traces": traces,
  "One trace in a hundred": {
    ...traces,
    OTEL_TRACES_SAMPLER: "traceidratio",
    OTEL_TRACES_SAMPLER_ARG: "0.01",
  },
};

/** Starts a server with each of the settings. They take turns at `load`, which gives its count. */
async function compare<T extends Running>(
  title: string,
  begin: (settings: Record<string, string>) => Promise<T>,
  load: (server: T) => Promise<number>,
) {
  const field = [];
  for (const [name, settings] of Object.entries(SETTINGS)) {
    field.push({ name, server: await begin(settings), microseconds: [] as number[] });
  }
  for (let round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
    for (const { server, microseconds } of field) {
      const before = cpuSeconds(server.pid);
      const count = await load(server);
      if (round >= 0) microseconds.push((cpuSeconds(server.pid) - before) * 1e6 / count);
    }
  }
  const rows = field.map(({ name, server, microseconds }) => ({
    "Load": title,
    "With": name,
    "CPU, µs": median(microseconds).toFixed(1),
    "Range": `${Math.min(...microseconds).toFixed(1)}-${Math.max(...microseconds).toFixed(1)}`,
    "Peak RSS, MB": residentMegabytes(server.pid).peak.toFixed(0),
  }));
  await Promise.all(field.map(({ server }) => server.stop()));
  return rows;
}

const turns = await compare("Turn", (settings) => gatehouse("Bun", { settings }), async (chat) => {
  for (let wave = 0; wave < WAVES_PER_ROUND; wave++) await runWave(chat, WAVE);
  return WAVES_PER_ROUND * WAVE.streams;
});

const smallCalls = await calls(32, 200, SMALL_CALL);
const relayed = await compare(
  "Gateway call",
  (settings) => startGateway({ settings }),
  async (gateway) => (await smallCalls(gateway, 1)).count,
);

console.log(markdownTable([...turns, ...relayed]));
process.exit();
