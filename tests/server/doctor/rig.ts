// Runs the doctor's checks in this process, on settings and a file that a test gives.
import { assertEquals, assertStringIncludes } from "@std/assert";
import { startModel } from "../../../demo/stand_ins/model.ts";
import { systemClock } from "../../../runtime/clock.ts";
import { examine } from "../../../server/doctor/examine.ts";
import { readConfig } from "../../../server/mod.ts";
import { temporaryFolder } from "../../support/process.ts";

export const ORIGIN = "http://127.0.0.1:8000";

/** Gives the checks by subject, in order. Without a model or a database in `env`, it has its own. */
export async function checkUp({ file, ...env } = {}, run = {}) {
  using folder = temporaryFolder();
  await using model = startModel();
  const settings = {
    DATABASE_URL: `file:${folder.path}/chat.db`,
    INFERENCE_BASE_URL: file?.providers ? undefined : model.url,
    GATEHOUSE_CONFIG: file && `${folder.path}/gatehouse.yaml`,
    ...env,
  };
  if (file) Deno.writeTextFileSync(settings.GATEHOUSE_CONFIG, JSON.stringify(file));
  const { signal } = new AbortController();
  const checks = await Array.fromAsync(examine(
    readConfig((name) => settings[name], ORIGIN),
    { fetch, clock: systemClock, limitMs: 60_000, signal, ...run },
  ));
  return Object.fromEntries(checks.map((check) => [check.subject, check]));
}

/** Fails unless a check ended in `status`, and its detail and its fix hold these words. */
export function assertCheck(check, status, detail = "", fix = "") {
  assertEquals(check.status, status, JSON.stringify(check));
  assertStringIncludes(check.detail, detail);
  assertStringIncludes(check.fix ?? "", fix);
}

/** A `fetch` that fails for `origin` as a runtime does, with this code, and sends nothing there. */
export function failingAt(origin, code) {
  return (input, init) =>
    String(input.url ?? input).startsWith(origin)
      ? Promise.reject(Object.assign(new TypeError(`cannot fetch ${input}`), { code }))
      : fetch(input, init);
}
