import type { LogWriter } from "./log.ts";
import { resourceUsage } from "./process.ts";
import type { ServedMetrics } from "./prometheus.ts";
import type { TracingConfig } from "./tracing/settings.ts";
import type { Tracing } from "./tracing/start.ts";

/** Loads the library for metrics, and declares those that every process has. */
export async function loadMetrics({ droppedLines }: LogWriter): Promise<ServedMetrics> {
  const metrics = (await import("./prometheus.ts")).createMetrics();
  const cpu = () => resourceUsage().cpuSeconds;
  const memory = () => resourceUsage().residentBytes;
  metrics.observe("process_cpu_seconds_total", "counter", "CPU time used.", cpu);
  metrics.observe("process_resident_memory_bytes", "gauge", "Resident memory.", memory);
  metrics.observe("log_lines_dropped_total", "counter", "Log lines not written.", droppedLines);
  return metrics;
}

/** Loads the libraries for traces, and starts them. */
export async function loadTracing(config: TracingConfig, { log }: LogWriter): Promise<Tracing> {
  return (await import("./tracing/start.ts")).startTracing(config, log);
}
