/**
 * The labels of one series. Take their values from fixed sets, such as route patterns, so that
 * series stay few.
 */
export type Labels = Record<string, string | number>;

/** A total that only grows. */
export interface Counter {
  /** Adds `amount`, 1 by default, to the series with these labels. */
  add(labels?: Labels, amount?: number): void;
}

/** How often values fall under each of some bounds. */
export interface Histogram {
  /** Adds `value` to the series with these labels. */
  record(labels: Labels, value: number): void;
}

/** Where measurements go. */
export interface Metrics {
  /** Declares a counter. */
  counter(name: string, help: string, labelNames: string[]): Counter;
  /** Declares a histogram. `bounds` are the upper ends of its buckets, in rising order. */
  histogram(name: string, help: string, labelNames: string[], bounds: number[]): Histogram;
  /** Declares a value that is read at each scrape. */
  observe(name: string, type: "counter" | "gauge", help: string, read: () => number): void;
}

/** Metrics that nobody reads. */
export const NO_METRICS: Metrics = {
  counter: () => ({ add() {} }),
  histogram: () => ({ record() {} }),
  observe() {},
};

/** Bounds in seconds for work that may be over at once, such as a scan or a tool call. */
export const QUICK_SECONDS = [0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60];

/** Bounds in seconds for work that waits for a model. */
export const SLOW_SECONDS = [0.05, 0.1, 0.25, 0.5, 1, 2, 4, 8, 15, 30, 60, 120, 300, 600];
