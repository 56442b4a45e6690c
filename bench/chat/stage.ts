// What every part is given: a scratch folder, and a way to run a server on either runtime.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, openSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { serve } from "../../runtime/serve.ts";

/** A server that the benchmark started. */
export interface Running {
  pid: number;
  origin: string;
  /** What it has printed so far. */
  output(): string;
  stop(): Promise<unknown>;
}

/** The rows of a table. */
export type Rows = Record<string, string | number>[];

const COMMANDS = {
  Bun: ["bun", "run", "--no-env-file"],
  Deno: ["deno", "run", "-RWES", "--allow-ffi", "--allow-net=127.0.0.1"],
};

/** What a server can run on. */
export type Runtime = keyof typeof COMMANDS;

/** The absolute form of a path from this folder. */
export function here(path: string): string {
  return fileURLToPath(new URL(path, import.meta.url));
}

const folder = mkdtempSync(join(tmpdir(), "gatehouse-bench-"));
const children = new Set<ReturnType<typeof spawn>>();
process.on("exit", () => {
  for (const child of children) child.kill("SIGKILL");
  rmSync(folder, { recursive: true });
});
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

/** A new path for a scratch file. */
export function scratch(): string {
  return join(folder, crypto.randomUUID());
}

/** Runs a script on a free `PORT`, with its log going to a file, and waits until it answers. */
export async function start(runtime: Runtime, script: string, settings = {}): Promise<Running> {
  const probe = serve(() => new Response(), { host: "127.0.0.1", port: 0 });
  await probe.close();
  const { origin, port } = new URL(probe.url);
  const logPath = scratch();
  const log = openSync(logPath, "w");
  const output = () => readFileSync(logPath, "utf8");

  const { PATH, HOME } = process.env;
  const env = { PATH, HOME, NODE_ENV: "production", PORT: port, ...settings };
  const [program, ...args] = [...COMMANDS[runtime], here(script)];
  const child = spawn(program!, args, { env, cwd: folder, stdio: ["ignore", log, log] });
  const exited = once(child, "exit");
  children.add(child);

  const isUp = async (answer: Response) => (await answer.arrayBuffer(), answer.status !== 503);
  while (!await fetch(origin).then(isUp, () => false)) {
    if (child.exitCode !== null) throw new Error(`${script}: ${output()}`);
    await sleep(50);
  }
  return { pid: child.pid!, origin, output, stop: () => (child.kill("SIGKILL"), exited) };
}
