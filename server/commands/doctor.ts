import { systemClock } from "../../runtime/clock.ts";
import { createProgramFetch } from "../../runtime/outgoing/settings.ts";
import { writeStandardOutput } from "../../runtime/output.ts";
import { parseArgs } from "../../runtime/process.ts";
import { loadEnvironment } from "../../runtime/program_environment.ts";
import { readServiceSettings } from "../../runtime/service.ts";
import { integer, readSetting } from "../../runtime/settings.ts";
import { httpOrigin } from "../../runtime/urls.ts";
import { type Check, summarize } from "../api/doctor.ts";
import { type ChatConfig, PROGRAM, readConfig } from "../config/config.ts";
import { CHECK_LIMIT_MS } from "../doctor/checkups.ts";
import { refused } from "../doctor/configuration.ts";
import { examine } from "../doctor/examine.ts";
import { toCheck } from "../doctor/outcome.ts";

/** Runs `doctor`. It prints each line as it comes, and gives the summary, or throws it on a failure. */
export async function doctorCommand(args: string[]): Promise<string> {
  const { values } = parseArgs({ args, options: { timeout: { type: "string" } } });
  const seconds = readSetting(() => values.timeout, "--timeout", integer(1, 3600));
  const checks: Check[] = [];
  for await (const check of examineProgram(seconds ? seconds * 1000 : CHECK_LIMIT_MS)) {
    checks.push(check);
    await writeStandardOutput(format(check));
  }
  if (checks.some(({ status }) => status === "failed")) throw new Error(summarize(checks));
  return summarize(checks);
}

async function* examineProgram(limitMs: number): AsyncGenerator<Check> {
  let program;
  try {
    program = await readSettings();
  } catch (error) {
    const fix = "correct that: until then the server does not start, and nothing else is tried";
    return yield toCheck("configuration", refused(error, fix));
  }
  const { config, fetch } = program;
  yield* examine(config, {
    fetch,
    clock: systemClock,
    limitMs,
    signal: new AbortController().signal,
  });
}

/** Reads the settings as the server does when it starts. */
async function readSettings(): Promise<{ config: ChatConfig; fetch: typeof fetch }> {
  const environment = loadEnvironment();
  const fetch = createProgramFetch(environment);
  const { host, port } = readServiceSettings(environment, PROGRAM);
  const config = readConfig(environment, httpOrigin(host, port));
  // Only the file says which other variables are settings. A bad one is for the checks to report.
  const [file] = await Promise.allSettled([config.readFile?.()]);
  if (file.status === "fulfilled") environment.refuseMisspellings();
  return { config, fetch };
}

function format({ status, subject, detail, fix }: Check): string {
  const mark = (status === "failed" ? "FAILED" : status).padEnd(9);
  return `${mark}${subject}: ${detail}\n${fix ? `${" ".repeat(mark.length)}fix: ${fix}\n` : ""}`;
}
