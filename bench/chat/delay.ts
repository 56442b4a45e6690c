import { setTimeout as sleep } from "node:timers/promises";
import { median } from "../measure.ts";
import { startScanner } from "./backend.ts";
import { direct, gatehouse, type Relay } from "./contestants.ts";
import { ask, delaysDuring, milliseconds, runWave, spread, type Wave } from "./load.ts";
import { PASSWORD } from "./seed.ts";
import type { Rows, Runtime } from "./stage.ts";

const WARM_UP: Wave = { streams: 150, rate: 500, tokens: 20, spreadMs: 500 };
const WAVES: Wave[] = [
  { streams: 1, rate: 10, tokens: 20 },
  { streams: 1, rate: 50, tokens: 100 },
  { streams: 1, rate: 1_000, tokens: 2_000 },
  { streams: 150, rate: 50, tokens: 100, spreadMs: 1_000 },
];
const LOGINS = 50;

/** The time that an idle server adds before the first token. */
export async function firstToken(runtime: Runtime): Promise<Rows> {
  const server = await gatehouse(runtime);
  await runWave(server, WARM_UP);
  const alone = await firstTokenTimes(direct);
  const through = await firstTokenTimes(server);
  await server.stop();
  return [{
    "Model alone, ms": spread(alone),
    "Through Gatehouse, ms": spread(through),
    "Added at p50, ms": milliseconds(median(through) - median(alone)),
  }];
}

async function firstTokenTimes(relay: Relay): Promise<number[]> {
  const times = [];
  for (let user = 0; user < 50; user++) {
    await sleep(20);
    times.push((await ask(relay, { rate: 100, tokens: 2 }, user)).firstMs);
  }
  return times;
}

/** How long the later tokens take from the model to the reader. */
export async function laterTokens(runtime: Runtime): Promise<Rows> {
  const server = await gatehouse(runtime);
  await runWave(server, WARM_UP);
  const rows = [];
  for (const wave of WAVES) {
    const timings = await runWave(server, wave);
    rows.push({
      "Streams": wave.streams,
      "Tokens/s": wave.rate,
      "First token, ms": spread(timings.map(({ firstMs }) => firstMs)),
      "Later tokens, ms": spread(timings.flatMap(({ delays }) => delays)),
    });
  }
  await server.stop();
  return rows;
}

/** The delay of tokens while many people sign in at once. */
export async function loginBurst(runtime: Runtime): Promise<Rows> {
  const server = await gatehouse(runtime);
  await runWave(server, WARM_UP);
  async function logIn(user: number): Promise<void> {
    const body = JSON.stringify({ username: `user${user}`, password: PASSWORD });
    const response = await fetch(`${server.origin}/api/auth/local-login`, { method: "POST", body });
    if (!(await response.json()).ok) throw new Error(`A login gave ${response.status}`);
  }

  const quiet = await delaysDuring(server, () => sleep(1_000));
  let seconds = 0;
  const busy = await delaysDuring(server, async () => {
    const startedAt = performance.now();
    await Promise.all(Array.from({ length: LOGINS }, (_, user) => logIn(user)));
    seconds = (performance.now() - startedAt) / 1000;
  });
  await server.stop();
  return [{
    "Logins": LOGINS,
    "All done in, s": seconds.toFixed(1),
    "Tokens before, ms": spread(quiet),
    "Tokens meanwhile, ms": spread(busy),
  }];
}

/** The time until the first text shows, with and without scanning. */
export async function scanning(runtime: Runtime): Promise<Rows> {
  const rows = [];
  for (const latencyMs of [undefined, 0, 100]) {
    const settings = latencyMs === undefined ? {} : startScanner(latencyMs);
    const server = await gatehouse(runtime, { settings });
    await runWave(server, WARM_UP);
    const firstText = async (wave: Wave) =>
      milliseconds(median((await runWave(server, wave)).map(({ firstMs }) => firstMs)));
    rows.push({
      "Scanner": latencyMs === undefined ? "none" : `${latencyMs} ms`,
      "Answer of one token, ms": await firstText({
        streams: 15,
        rate: 50,
        tokens: 1,
        spreadMs: 750,
      }),
      "At 50 tokens/s, ms": await firstText({ streams: 15, rate: 50, tokens: 65, spreadMs: 750 }),
    });
    await server.stop();
  }
  return rows;
}
