import process from "node:process";
import { FETCH_LIMIT } from "./fetch_slots.ts";

declare const Bun: { isStandaloneExecutable: boolean };

/**
 * From 16 GiB of memory up, Bun's engine lets about twice as much garbage pile up. Telling it that
 * there is at most this much paces collection, and limits nothing.
 */
const ASSUMED_MEMORY_BYTES = 15 * 2 ** 30;

/**
 * Gives Bun the settings of a server. Above all, `fetch` must hold as many requests open as there
 * are callers: Bun queues all but 256, so a few hundred streams would stall every later request.
 * Bun reads its settings only as it starts, so this replaces the process with itself, under the same
 * id: call it before anything else is done. An operator who sets the fetch limit gets no tuning.
 *
 * @param options.spareMemory Collects garbage sooner, which costs CPU time with large bodies.
 */
export function tuneBunForServing({ spareMemory = false }: { spareMemory?: boolean } = {}): void {
  if (!process.versions.bun || process.env[FETCH_LIMIT] || process.platform === "win32") return;
  // An executable holds its script and Bun's options, and would take them for its own arguments.
  const script = Bun.isStandaloneExecutable ? [] : [...process.execArgv, process.argv[1]!];
  const command = [process.execPath, ...script, ...process.argv.slice(2)];
  const isLarge = process.constrainedMemory() > ASSUMED_MEMORY_BYTES;
  process.execve?.(process.execPath, command, {
    ...spareMemory && isLarge && { BUN_JSC_forceRAMSize: String(ASSUMED_MEMORY_BYTES) },
    ...process.env,
    [FETCH_LIMIT]: "65535",
  });
}
