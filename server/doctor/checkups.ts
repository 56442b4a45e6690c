import { createRateLimit } from "../../runtime/rate_limit.ts";
import { type Checkup, tokensOf } from "../api/doctor.ts";
import type { ChatConfig } from "../config/config.ts";
import { reasonOf, Refusal } from "../errors.ts";
import { timestamp } from "../store/database/sql.ts";
import type { Acting } from "../store/record.ts";
import type { Surroundings } from "../surroundings.ts";
import type { InUse } from "./examine.ts";

/** The doctor of a running server. */
export interface Doctor {
  /** The last checkup that this process made. */
  last(): Checkup | null;
  /** Makes a checkup, and records it. While one is under way, it gives that one. */
  run(acting: Acting): Promise<Checkup>;
  /** Ends a checkup that is under way. */
  close(): Promise<void>;
}

/** How long one check may take, unless the command is told otherwise. */
export const CHECK_LIMIT_MS = 30_000;
/** With the wait for a locked record, the reply still comes before proxies give up at a minute. */
const CHECKUP_LIMIT_MS = 45_000;
const CHECKUPS_PER_MINUTE = 3;

/** Creates the doctor. The checks are loaded when they are first run. */
export function createDoctor(
  config: ChatConfig,
  inUse: () => InUse,
  { fetch, clock, log }: Surroundings,
): Doctor {
  const takeTurn = createRateLimit(CHECKUPS_PER_MINUTE);
  let last: Checkup | null = null;
  let underWay: { checkup: Promise<Checkup>; end: AbortController } | undefined;

  async function makeCheckup(acting: Acting, end: AbortController): Promise<Checkup> {
    const { examine } = await import("./examine.ts");
    const cancel = clock.after(CHECKUP_LIMIT_MS, () => end.abort());
    const run = { fetch, clock, limitMs: CHECK_LIMIT_MS, signal: end.signal };
    const checks = await Array.fromAsync(examine(config, run, inUse())).finally(cancel);
    const failed = checks.filter(({ status }) => status === "failed").map(({ subject }) => subject);
    // A database that takes no entry is one of the things to report, so it must not hide the report.
    await acting.write({ action: "doctor.ran", details: { failed, tokens: tokensOf(checks) } })
      .catch((error) => log("error", "cannot record a checkup", { reason: reasonOf(error) }));
    return last = { checkedAt: timestamp(clock), checks };
  }

  return {
    last: () => last,
    run(acting) {
      if (underWay) return underWay.checkup;
      const wait = takeTurn(clock.elapsed());
      if (wait > 0) {
        throw new Refusal(429, `the checks can be run ${CHECKUPS_PER_MINUTE} times a minute`, wait);
      }
      const end = new AbortController();
      underWay = { checkup: makeCheckup(acting, end).finally(() => underWay = undefined), end };
      return underWay.checkup;
    },
    async close() {
      underWay?.end.abort();
      await Promise.allSettled([underWay?.checkup]);
    },
  };
}
