import type { Environment } from "./environment.ts";
import { createLog, type Log } from "./log.ts";
import type { Metrics } from "./metrics.ts";
import { openStandardOutput } from "./output.ts";
import { type Address, type Handler, type Listener, serve } from "./serve.ts";
import { integer, readSetting, SettingError, text } from "./settings.ts";
import type { Signals } from "./signals.ts";
import { finishesWithin } from "./timing.ts";
import { readTracingConfig, type TracingConfig } from "./tracing/settings.ts";
import type { Tracer } from "./tracing/tracer.ts";

/** What a process serves. */
export interface Service {
  fetch: Handler;
  /** Reads the service's configuration again, at SIGHUP. */
  reload?(): void;
  /** Resolves when the work that outlives its request is over. The drain waits for that too. */
  drain?(): Promise<void>;
  /** Ends what is still running once the drain is over, and releases what the service holds. */
  close?(): void | Promise<void>;
}

/** What tells one program's settings from another's. */
export interface Program {
  /** Its name in traces. */
  name: string;
  defaultPort: number;
}

/** The settings that every serving process has. */
export interface ServiceSettings extends Address {
  metricsPort: number | undefined;
  drainSeconds: number;
  tracingConfig: TracingConfig | undefined;
}

/** What a process hands to its service. */
export interface ServiceContext {
  /** The origin that the process listens on. */
  url: string;
  log: Log;
  /** Set if `METRICS_PORT` is. */
  metrics: Metrics | undefined;
  /** Set if the `OTEL_*` settings ask for traces. */
  tracer: Tracer | undefined;
  /** Aborted when the process has been told to stop, and the drain begins. */
  draining: AbortSignal;
}

/** How long a process that is told to stop waits for its start-up to finish. */
const START_GRACE_MS = 3_000;
/** How long the last bytes of the answers that `close` ends may take to reach their callers. */
const CLOSE_GRACE_MS = 500;
/** How long a process that is about to exit waits for the reader of its log. */
const LOG_GRACE_MS = 5_000;
/** How long it waits for the collector to take its last spans. */
const TRACE_GRACE_MS = 3_000;

/** Serves on `HOST` and `PORT` until SIGTERM or SIGINT, then drains for up to `DRAIN_SECONDS`. */
export async function runService(
  environment: Environment,
  signals: Signals,
  program: Program & { fetch: typeof fetch },
  start: (context: ServiceContext) => Service | Promise<Service>,
): Promise<void> {
  const { host, port, metricsPort, drainSeconds, tracingConfig } = readServiceSettings(
    environment,
    program,
  );
  const { log, flush, droppedLines } = createLog(openStandardOutput());
  const metrics = metricsPort === undefined
    ? undefined
    : (await import("./prometheus.ts")).createProcessMetrics(droppedLines);
  const tracer = tracingConfig &&
    (await import("./tracing/start.ts")).startTracing(tracingConfig, program.fetch, log);

  if (signals.stop.aborted) return;
  const stopRequested = new Promise((resolve) => signals.stop.addEventListener("abort", resolve));

  // The port is taken first: with PORT=0, only the listener knows the service's own address.
  let handler: Handler = () => Response.json({ error: "starting" }, { status: 503 });
  const listener = listen((request, peer) => handler(request, peer), { host, port }, "PORT");
  const scraper = metrics && listen(metrics.respond, { host, port: metricsPort! }, "METRICS_PORT");

  try {
    const starting = Promise.try(start, {
      url: listener.url,
      log,
      metrics,
      tracer,
      draining: signals.stop,
    });
    await Promise.race([starting, stopRequested]);
    if (!await finishesWithin(starting, START_GRACE_MS)) return log("warn", "stopped in start-up");
    const service = await starting;
    handler = service.fetch;
    log("info", "listening", { url: listener.url, metricsUrl: scraper?.url });
    flush();
    signals.onReload(service.reload ?? (() => log("warn", "SIGHUP ignored: restart instead")));

    await stopRequested;
    log("info", "draining");
    const drained = listener.drain().then(() => service.drain?.());
    await finishesWithin(drained, drainSeconds * 1000);
    await service.close?.();
    await finishesWithin(drained, CLOSE_GRACE_MS);
    if (tracer) await finishesWithin(tracer.close(), TRACE_GRACE_MS);
    log("info", "stopped");
  } finally {
    await finishesWithin(flush(), LOG_GRACE_MS);
  }
}

/** Reads those settings, without acting on any. */
export function readServiceSettings(
  environment: Environment,
  { name, defaultPort }: Program,
): ServiceSettings {
  const host = readSetting(environment, "HOST", text) ?? "127.0.0.1";
  const port = readSetting(environment, "PORT", integer(0, 65535)) ?? defaultPort;
  // Kubernetes sets METRICS_PORT to a tcp:// address wherever a service is named "metrics".
  const metricsPort = environment("METRICS_PORT")?.startsWith("tcp://")
    ? undefined
    : readSetting(environment, "METRICS_PORT", integer(0, 65535));
  if (metricsPort && metricsPort === port) {
    throw new SettingError("METRICS_PORT must differ from PORT");
  }
  const drainSeconds = readSetting(environment, "DRAIN_SECONDS", integer(0, 3600)) ?? 20;
  const tracingConfig = readTracingConfig(environment, name);
  return { host, port, metricsPort, drainSeconds, tracingConfig };
}

function listen(handler: Handler, address: Address, setting: string): Listener {
  try {
    return serve(handler, address);
  } catch (cause) {
    const reason = cause instanceof Error ? cause.message : cause;
    throw new SettingError(
      `Cannot listen on ${address.host}:${address.port} (${reason}): change HOST or ${setting}`,
      { cause },
    );
  }
}
