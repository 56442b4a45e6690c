import { execSync } from "node:child_process";
import { residentMegabytes } from "../measure.ts";
import { bareRelay, gatehouse } from "./contestants.ts";
import { runWave, spread, type Wave } from "./load.ts";
import { type Rows, type Runtime, start } from "./stage.ts";

/** A stream takes two descriptors in each process, which needs a few of its own as well. */
const MOST_STREAMS = Math.min(10_000, (Number(execSync("ulimit -Hn")) - 200) / 2);

/** Each answer outlasts the time over which they begin, so all are open at once for some seconds. */
const WAVES: Wave[] = [
  { streams: 2_000, rate: 2, tokens: 20, spreadMs: 5_000 },
  { streams: 2_000, rate: 10, tokens: 100, spreadMs: 5_000 },
  { streams: 5_000, rate: 1, tokens: 18, spreadMs: 10_000 },
  { streams: MOST_STREAMS, rate: 0.5, tokens: 14, spreadMs: 20_000 },
];

/** A new server's memory, and how it answers `/api/me`, from the first stream to the last. */
export async function crowd(runtime: Runtime): Promise<Rows> {
  const rows = [];
  for (const wave of WAVES) {
    const server = await gatehouse(runtime, { users: wave.streams / 4 });
    const idle = residentMegabytes(server.pid).now;
    const settings = { URL: `${server.origin}/api/me`, COOKIE: server.cookies[0] };
    const probe = await start("Bun", "probe.ts", settings);
    const timings = await runWave(server, wave);
    const { peak } = residentMegabytes(server.pid);
    await probe.stop();
    await server.stop();
    rows.push({
      "Streams": wave.streams,
      "Tokens/s": wave.rate,
      "Idle, MB": idle.toFixed(0),
      "Peak, MB": peak.toFixed(0),
      ...runtime === "Bun" && { "Bare relay, MB": (await peakOfBareRelay(wave)).toFixed(0) },
      "/api/me, ms": spread(probe.output().trim().split("\n").map(Number)),
      "Later tokens, ms": spread(timings.flatMap(({ delays }) => delays)),
    });
  }
  return rows;
}

async function peakOfBareRelay(wave: Wave): Promise<number> {
  const relay = await bareRelay();
  await runWave(relay, wave);
  const { peak } = residentMegabytes(relay.pid);
  await relay.stop();
  return peak;
}
