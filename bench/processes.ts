// The servers that a benchmark starts, and their scratch folder. Both go when it ends.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, openSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { setTimeout as sleep } from "node:timers/promises";
import { serve } from "../runtime/serve.ts";

/** A server that the benchmark started. */
export interface Running {
  pid: number;
  origin: string;
  /** What it has printed so far. */
  output(): string;
  stop(): Promise<unknown>;
}

const folder = mkdtempSync(join(tmpdir(), "gatehouse-bench-"));
const children = new Set<ReturnType<typeof spawn>>();
process.on("exit", () => {
  for (const child of children) child.kill("SIGKILL");
  rmSync(folder, { recursive: true });
});
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

/** The path of a scratch file: a new one, unless it is named. */
export function scratch(name: string = crypto.randomUUID()): string {
  return join(folder, name);
}

/** Runs a command on a free `PORT`, with its log going to a file, and waits until it answers. */
export async function start([program, ...args]: string[], settings = {}): Promise<Running> {
  const probe = serve(() => new Response(), { host: "127.0.0.1", port: 0 });
  await probe.close();
  const { origin, port } = new URL(probe.url);
  const logPath = scratch();
  const log = openSync(logPath, "w");
  const output = () => readFileSync(logPath, "utf8");

  const { PATH, HOME } = process.env;
  const env = { PATH, HOME, PORT: port, ...settings };
  const child = spawn(program!, args, { env, cwd: folder, stdio: ["ignore", log, log] });
  const exited = once(child, "exit");
  children.add(child);

  const isUp = async (answer: Response) => (await answer.arrayBuffer(), answer.status !== 503);
  while (!await fetch(origin).then(isUp, () => false)) {
    if (child.exitCode !== null) throw new Error(`${program}: ${output()}`);
    await sleep(50);
  }
  return { pid: child.pid!, origin, output, stop: () => (child.kill("SIGKILL"), exited) };
}
