import { AsyncLocalStorage } from "node:async_hooks";
import * as api from "@opentelemetry/api";
import { parseTraceParent } from "@opentelemetry/core";
import { defaultResource, resourceFromAttributes } from "@opentelemetry/resources";
import {
  BatchSpanProcessor,
  ParentBasedSampler,
  TraceIdRatioBasedSampler,
  TracerProvider,
} from "@opentelemetry/sdk-trace";
import type { Log } from "../log.ts";
import { VERSION } from "../version.ts";
import { createExporter } from "./exporter.ts";
import type { TracingConfig } from "./settings.ts";
import type { SpanAttributes, SpanStart, Tracer, TraceSpan } from "./tracer.ts";

/** A tracer whose spans go to a collector. */
export interface Tracing extends Tracer {
  /** Sends the spans that are waiting. It never rejects. */
  close(): Promise<void>;
}

const KINDS = {
  server: api.SpanKind.SERVER,
  client: api.SpanKind.CLIENT,
  internal: api.SpanKind.INTERNAL,
};

/**
 * Starts to export spans, in batches from a queue of fixed size. Nothing is registered globally, so
 * no library can add spans of its own, which might hold text.
 */
export function startTracing(
  config: TracingConfig,
  fetch: typeof globalThis.fetch,
  log: Log,
): Tracing {
  const root = new TraceIdRatioBasedSampler(config.sampler.ratio);
  const exporter = createExporter(config.exporter, fetch, log);
  const provider = new TracerProvider({
    resource: defaultResource()
      .merge(resourceFromAttributes({ "service.version": VERSION, ...config.resource })),
    sampler: config.sampler.followsParent ? new ParentBasedSampler({ root }) : root,
    spanProcessors: [new BatchSpanProcessor({ exporter, ...config.batch })],
  });
  const tracer = provider.getTracer("gatehouse", VERSION);
  const storage = new AsyncLocalStorage<OpenSpan>();

  function parentOf({ kind, traceparent }: SpanStart): api.Context {
    const remote = traceparent && parseTraceParent(traceparent);
    const parent = kind === "server"
      ? remote && { ...remote, isRemote: true }
      : storage.getStore()?.inner.spanContext();
    return parent ? api.trace.setSpanContext(api.ROOT_CONTEXT, parent) : api.ROOT_CONTEXT;
  }

  return {
    async span(start, work) {
      const { name, kind, attributes } = start;
      const inner = tracer.startSpan(name, { kind: KINDS[kind], attributes }, parentOf(start));
      const span = new OpenSpan(inner);
      try {
        return await storage.run(span, work, span);
      } finally {
        inner.end();
      }
    },
    current: () => storage.getStore(),
    // The exporter has logged any failure.
    close: () => provider.shutdown().catch(() => {}),
  };
}

class OpenSpan implements TraceSpan {
  constructor(readonly inner: api.Span) {}

  traceparent(): string {
    const { traceId, spanId, traceFlags } = this.inner.spanContext();
    return `00-${traceId}-${spanId}-${traceFlags.toString(16).padStart(2, "0")}`;
  }

  describe(attributes: SpanAttributes, name?: string): void {
    this.inner.setAttributes(attributes);
    if (name) this.inner.updateName(name);
  }

  fail(type: string): void {
    this.inner.setAttribute("error.type", type).setStatus({ code: api.SpanStatusCode.ERROR });
  }
}
