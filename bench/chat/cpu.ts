import { setTimeout as sleep } from "node:timers/promises";
import { cpuSeconds } from "../measure.ts";
import { aiSdk, gatehouse, portkey } from "./contestants.ts";
import { runWave, type Wave } from "./load.ts";
import type { Rows, Runtime } from "./stage.ts";

const ROUNDS = 2;
const WARM_UP: Wave = { streams: 150, rate: 200, tokens: 40, spreadMs: 200 };
const WAVES: Wave[] = [
  { streams: 150, rate: 50, tokens: 100 },
  { streams: 150, rate: 50, tokens: 100, spreadMs: 1_000 },
  { streams: 200, rate: 15, tokens: 30, spreadMs: 500 },
  { streams: 30, rate: 200, tokens: 500, spreadMs: 200 },
];

/** Each server's CPU time for a token, over all its threads. */
export async function cpuPerToken(runtime: Runtime): Promise<Rows> {
  const servers = [await gatehouse(runtime), await aiSdk(runtime)];
  if (runtime === "Bun") servers.push(await portkey());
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
    const [ours, ...peers] = servers.map(({ pid }, index) =>
      (cpuSeconds(pid) - before[index]!) * 1e6 / (ROUNDS * wave.streams * wave.tokens)
    );
    const beside = (peer?: number) =>
      peer ? `${peer.toFixed(0)} (${(peer / ours!).toFixed(2)}x)` : "";
    rows.push({
      "Streams": wave.streams,
      "Tokens/s": wave.rate,
      "Tokens": wave.tokens,
      "Begun": wave.spreadMs ? `over ${wave.spreadMs} ms` : "at once",
      "Gatehouse, µs": ours!.toFixed(0),
      "AI SDK, µs": beside(peers[0]),
      "Portkey, µs": beside(peers[1]),
    });
  }
  await Promise.all(servers.map((server) => server.stop()));
  return rows;
}
