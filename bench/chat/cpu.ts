import { setTimeout as sleep } from "node:timers/promises";
import { cpuSeconds } from "../measure.ts";
import { aiSdk, bareRelay, gatehouse, gatehouseV1, portkey, type Relay } from "./contestants.ts";
import { runWave, type Wave } from "./load.ts";
import type { Rows, Running, Runtime } from "./stage.ts";

const ROUNDS = 2;
const WARM_UP: Wave = { streams: 150, rate: 200, tokens: 40, spreadMs: 200 };
const WAVES: Wave[] = [
  { streams: 150, rate: 50, tokens: 100 },
  { streams: 150, rate: 50, tokens: 100, spreadMs: 1_000 },
  { streams: 200, rate: 15, tokens: 30, spreadMs: 500 },
  { streams: 30, rate: 200, tokens: 500, spreadMs: 200 },
  // With one token, the figure is the fixed cost of a turn.
  { streams: 450, rate: 50, tokens: 1, spreadMs: 3_000 },
];

/** The CPU time for a token that the page's API relays, beside its peers'. */
export async function cpuPerToken(runtime: Runtime): Promise<Rows> {
  return compare(runtime, { Gatehouse: await gatehouse(runtime), "AI SDK": await aiSdk(runtime) });
}

/** The same for `/v1`. */
export async function cpuPerV1Token(runtime: Runtime): Promise<Rows> {
  return compare(runtime, {
    "/v1": await gatehouseV1(runtime),
    ...runtime === "Bun" && { "Bare relay": await bareRelay() },
  });
}

/** Each server's CPU time for a token, over all its threads. Ours comes first, and Portkey last. */
async function compare(runtime: Runtime, given: Record<string, Running & Relay>): Promise<Rows> {
  const contestants = runtime === "Bun" ? { ...given, Portkey: await portkey() } : given;
  const servers = Object.values(contestants);
  for (const server of servers) for (let i = 0; i < 6; i++) await runWave(server, WARM_UP);

  const rows = [];
  for (const wave of WAVES) {
    // The servers take turns, and the clock of each runs until all are through. That counts what
    // it puts off until after its turn, such as indexing for search and collecting garbage.
    const before = servers.map(({ pid }) => cpuSeconds(pid));
    for (let round = 0; round < ROUNDS; round++) {
      for (const server of servers) await runWave(server, wave);
    }
    await sleep(200);
    const times = servers.map(({ pid }, index) =>
      (cpuSeconds(pid) - before[index]!) * 1e6 / (ROUNDS * wave.streams * wave.tokens)
    );
    const cells = Object.keys(contestants).map((name, index) => {
      const ratio = index > 0 ? ` (${(times[index]! / times[0]!).toFixed(2)}x)` : "";
      return [`${name}, µs`, times[index]!.toFixed(0) + ratio];
    });
    rows.push({
      "Streams": wave.streams,
      "Tokens/s": wave.rate,
      "Tokens": wave.tokens,
      "Begun": wave.spreadMs ? `over ${wave.spreadMs} ms` : "at once",
      ...Object.fromEntries(cells),
    });
  }
  await Promise.all(servers.map((server) => server.stop()));
  return rows;
}
