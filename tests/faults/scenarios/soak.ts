import { assert } from "@std/assert";
import { createClient } from "../../support/client.ts";
import { sleep } from "../../../demo/stand_ins/model.ts";
import { BUN } from "../../support/process.ts";
import { audit } from "../audit.ts";
import { startLoad } from "../load.ts";
import { startRig } from "../rig.ts";

const USERS = 12;
const WARM_UP_PERIODS = 2;
const PERIODS = 10;
const PERIOD_MS = 60_000;
/** On Bun: how far above its level at rest the memory may be when it rests again. */
const TOLERANCE = 1.2;
/** On Deno, the database driver leaks with each query that gives rows. This is what a turn may. */
const MAX_LEAK_BYTES = 1_000;

const nextOrder = (random) => ({
  pieces: random.between(1, 40),
  paceMs: random.pick([5, 20, 40]),
  ending: random.chance(0.05) ? "close" : "finish",
});

/** Steady load for ten minutes, after a warm-up. Memory must not climb, but for a known leak. */
export async function soak(random) {
  await using rig = await startRig();

  async function work(periods) {
    await using _load = startLoad(rig, random, { users: USERS, pauseMs: 100, nextOrder });
    const samples = [];
    while (samples.length < periods) {
      await sleep(PERIOD_MS);
      const visitor = createClient(rig.server.url);
      await rig.logIn(visitor);
      await visitor.call("POST", "/api/auth/logout");
      rig.model.requests.length = 0;
      samples.push(await rig.megabytes());
    }
    return samples;
  }

  /** A runtime collects garbage, and gives pages back, some time after the work has ended. */
  async function rest() {
    await sleep(PERIOD_MS);
    return await rig.megabytes();
  }

  const atStart = await rig.megabytes();
  await work(WARM_UP_PERIODS);
  const before = await rest();
  const turnsBefore = rig.turns.length;
  const underLoad = await work(PERIODS);
  const turns = rig.turns.length - turnsBefore;
  const after = await rest();

  const memory = `MB resident: ${atStart} at the start, ${before} at rest after the warm-up, ` +
    `${underLoad.join(" ")} under load, ${after} at rest afterwards`;
  const results = [memory, await rig.assertNoLeak(USERS), await audit(rig)];
  const report = results.join("; ");
  if (BUN) assert(after <= before * TOLERANCE, `Memory did not return to its level: ${report}`);
  else {
    // Only levels under load compare: at rest, V8 gives back some 60 MB on some occasions only.
    const growth = Math.max(...underLoad.slice(-2)) - Math.max(...underLoad.slice(0, 2));
    assert(growth * 2 ** 20 <= turns * MAX_LEAK_BYTES, `Memory climbed: ${report}`);
  }
  return results;
}
