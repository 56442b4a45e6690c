import { Counter, Gauge, Histogram, Registry } from "@prometheus-io/client";
import type { Metrics } from "./metrics.ts";
import { resourceUsage } from "./process.ts";

/** Metrics that Prometheus can scrape. */
export interface ServedMetrics extends Metrics {
  /** Answers a scrape. */
  respond(): Promise<Response>;
}

/** Creates the metrics of a process, with those that every process has. */
export function createProcessMetrics(droppedLines: () => number): ServedMetrics {
  const metrics = createMetrics();
  const cpu = () => resourceUsage().cpuSeconds;
  const memory = () => resourceUsage().residentBytes;
  metrics.observe("process_cpu_seconds_total", "counter", "CPU time used.", cpu);
  metrics.observe("process_resident_memory_bytes", "gauge", "Resident memory.", memory);
  metrics.observe("log_lines_dropped_total", "counter", "Log lines not written.", droppedLines);
  return metrics;
}

function createMetrics(): ServedMetrics {
  const registry = new Registry();
  const registers = [registry];

  return {
    counter(name, help, labelNames) {
      const counter = new Counter({ name, help, labelNames, registers });
      return { add: (labels = {}, amount = 1) => counter.inc(labels, amount) };
    },
    histogram(name, help, labelNames, buckets) {
      const histogram = new Histogram({ name, help, labelNames, buckets, registers });
      return { record: (labels, value) => histogram.observe(labels, value) };
    },
    observe(name, type, help, read) {
      function collect(): void {
        metric.reset();
        metric.inc(read());
      }
      const metric = new (type === "counter" ? Counter : Gauge)({ name, help, registers, collect });
    },
    respond: async () =>
      new Response(await registry.metrics(), { headers: { "content-type": registry.contentType } }),
  };
}
