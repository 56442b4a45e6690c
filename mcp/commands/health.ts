import type { Environment } from "../../runtime/environment.ts";
import { checkHealth } from "../../runtime/health.ts";
import { writeStandardOutput } from "../../runtime/output.ts";
import { PROGRAM } from "./program.ts";

/** Runs `health`, which fails unless the gateway that has the same settings is serving. */
export async function health(environment: Environment): Promise<void> {
  await writeStandardOutput(`${await checkHealth(environment, PROGRAM)}\n`);
}
