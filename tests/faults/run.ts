// Breaks the chat server in the ways that machines do, and checks that it loses nothing.
// The seed decides what users do and when faults strike; the scheduler adds chance of its own.
import { parseArgs } from "node:util";
import { BUN } from "../support/process.ts";
import { REPLAY, SEED } from "../support/properties.ts";
import { createRandom } from "./random.ts";
import { badBackend } from "./scenarios/backend.ts";
import { badBodies } from "./scenarios/bodies.ts";
import { crashes } from "./scenarios/crashes.ts";
import { fullDisk } from "./scenarios/full_disk.ts";
import { flickeringLock, longLock, shortLocks } from "./scenarios/locks.ts";
import { deafReaders } from "./scenarios/readers.ts";
import { soak } from "./scenarios/soak.ts";

const FAULTS = {
  crashes,
  "short-locks": shortLocks,
  "long-lock": longLock,
  "flickering-lock": flickeringLock,
  "full-disk": fullDisk,
  backend: badBackend,
  readers: deafReaders,
  bodies: badBodies,
};

const USAGE = `Usage: deno task test:faults [--quick] [--soak] [FAULT...]

Faults: ${Object.keys(FAULTS).join(", ")}. Default: all.
  --quick  Fewer and shorter faults, side by side
  --soak   Ten minutes of load, watching memory, in place of the faults
TEST_BUN names a Bun to run the server on, and TEST_SEED replays a run.`;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    quick: { type: "boolean" },
    soak: { type: "boolean" },
    help: { type: "boolean" },
  },
});
if (values.help || positionals.some((name) => !FAULTS[name])) {
  console.log(USAGE);
  Deno.exit(values.help ? 0 : 2);
}

async function attempt([name, scenario]) {
  const startedAt = Date.now();
  const report = (verdict, text) =>
    console.log(`${verdict} ${name} (${Math.round((Date.now() - startedAt) / 1000)} s): ${text}`);
  try {
    const result = await scenario(createRandom(SEED), values.quick);
    result.skipped ? report("skipped", result.skipped) : report("ok", result.join("; "));
  } catch (error) {
    report("FAILED", `${Deno.inspect(error)}\n${REPLAY}`);
    Deno.exitCode = 1;
  }
}

console.log(`Seed ${SEED}, on ${BUN ? "Bun" : "Deno"}`);
const chosen = Object.entries(values.soak ? { soak } : FAULTS)
  .filter(([name]) => values.soak || positionals.length === 0 || positionals.includes(name));
if (values.quick) await Promise.all(chosen.map(attempt));
else for (const scenario of chosen) await attempt(scenario);
Deno.exit();
