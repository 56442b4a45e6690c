import { residentMegabytes } from "../measure.ts";
import { gatehouse } from "./contestants.ts";
import { runWave, spread, type Wave } from "./load.ts";
import { type Rows, type Runtime, start } from "./stage.ts";

/** Each answer outlasts the time over which they begin, so all are open at once for some seconds. */
const WAVES: Wave[] = [
  { streams: 2_000, rate: 2, tokens: 20, spreadMs: 5_000 },
  { streams: 2_000, rate: 5, tokens: 50, spreadMs: 5_000 },
  { streams: 2_000, rate: 10, tokens: 100, spreadMs: 5_000 },
];

/** A new server's memory, and how it answers `/api/me`, from the first stream to the last. */
export async function crowd(runtime: Runtime): Promise<Rows> {
  const rows = [];
  for (const wave of WAVES) {
    const server = await gatehouse(runtime, { users: 500 });
    const idle = residentMegabytes(server.pid).now;
    const settings = { URL: `${server.origin}/api/me`, COOKIE: server.cookies[0] };
    const probe = await start("Bun", "probe.ts", settings);
    const timings = await runWave(server, wave);
    await probe.stop();
    rows.push({
      "Streams": wave.streams,
      "Tokens/s": wave.rate,
      "Idle, MB": idle.toFixed(0),
      "Peak, MB": residentMegabytes(server.pid).peak.toFixed(0),
      "/api/me, ms": spread(probe.output().trim().split("\n").map(Number)),
      "Later tokens, ms": spread(timings.flatMap(({ delays }) => delays)),
    });
    await server.stop();
  }
  return rows;
}
