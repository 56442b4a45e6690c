import type { Clock } from "../runtime/clock.ts";
import type { Log } from "../runtime/log.ts";
import type { Metrics } from "../runtime/metrics.ts";
import type { Monitor } from "./monitoring/monitor.ts";

/** All that the server's parts know of the world outside. Tests hand in their own. */
export interface Surroundings {
  fetch: typeof fetch;
  clock: Clock;
  log: Log;
  metrics: Metrics;
  monitor: Monitor;
}
