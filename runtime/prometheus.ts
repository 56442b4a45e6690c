import { Counter, Gauge, Histogram, Registry } from "@prometheus-io/client";
import type { Metrics } from "./metrics.ts";

/** Metrics that Prometheus can scrape. */
export interface ServedMetrics extends Metrics {
  /** Answers a scrape. */
  respond(): Promise<Response>;
}

/** Creates an empty set of metrics. */
export function createMetrics(): ServedMetrics {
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
