// OTLP over HTTP: https://opentelemetry.io/docs/specs/otlp/#otlphttp
import { ExportResultCode } from "@opentelemetry/core";
import { JsonTraceSerializer, ProtobufTraceSerializer } from "@opentelemetry/otlp-transformer";
import type { ReadableSpan, SpanExporter } from "@opentelemetry/sdk-trace";
import type { Log } from "../log.ts";
import { describeFetchError } from "../outgoing/failures.ts";
import { delay } from "../timing.ts";
import type { ExporterConfig } from "./settings.ts";

const ENCODINGS = {
  "http/protobuf": { serializer: ProtobufTraceSerializer, type: "application/x-protobuf" },
  "http/json": { serializer: JsonTraceSerializer, type: "application/json" },
};
const RETRIED_STATUSES = [429, 502, 503, 504];
const RETRY_MS = 1_000;

/** Why a batch was not taken, and when it may be sent again. */
interface Miss {
  reason: string;
  retryInMs?: number | undefined;
}

/**
 * Creates the sender of spans. It logs when the collector stops taking them, and when it resumes.
 *
 * The library's own exporters do not take a `fetch`. They would send to this machine through a
 * proxy, and on Deno miss the certificates that `.env` names.
 */
export function createExporter(
  { url, protocol, gzip, timeoutMs, ...config }: ExporterConfig,
  fetch: typeof globalThis.fetch,
  log: Log,
): SpanExporter {
  const { serializer, type } = ENCODINGS[protocol];
  const headers = new Headers(config.headers);
  headers.set("content-type", type);
  if (gzip) headers.set("content-encoding", "gzip");
  const collector = new URL(url).origin;
  const underWay = new Set<Promise<unknown>>();
  let isFailing = false;

  async function post(body: Blob): Promise<Miss | undefined> {
    const signal = AbortSignal.timeout(timeoutMs);
    try {
      // A redirect is not followed, because the headers may hold a key.
      const reply = await fetch(url, { method: "POST", headers, body, signal, redirect: "manual" });
      await reply.body?.cancel();
      if (reply.ok) return undefined;
      const waitMs = Number(reply.headers.get("retry-after")) * 1000 || RETRY_MS;
      const mayRetry = RETRIED_STATUSES.includes(reply.status) && waitMs <= timeoutMs;
      return { reason: `status ${reply.status}`, retryInMs: mayRetry ? waitMs : undefined };
    } catch (error) {
      if (signal.aborted) return { reason: "no answer in time" };
      return { reason: describeFetchError(error), retryInMs: RETRY_MS };
    }
  }

  async function send(spans: ReadableSpan[]): Promise<ExportResultCode> {
    const plain = new Blob([serializer.serializeRequest(spans) as Uint8Array<ArrayBuffer>]);
    const body = gzip
      ? await new Response(plain.stream().pipeThrough(new CompressionStream("gzip"))).blob()
      : plain;
    let miss = await post(body);
    if (miss?.retryInMs) miss = await delay(miss.retryInMs).then(() => post(body));

    if (miss && !isFailing) log("warn", "cannot export traces", { collector, reason: miss.reason });
    if (!miss && isFailing) log("info", "exporting traces again", { collector });
    isFailing = miss !== undefined;
    return miss ? ExportResultCode.FAILED : ExportResultCode.SUCCESS;
  }

  return {
    export(spans, done) {
      const sending = send(spans).catch(() => ExportResultCode.FAILED).then((code) => {
        underWay.delete(sending);
        done({ code });
      });
      underWay.add(sending);
    },
    shutdown: async () => void await Promise.all(underWay),
  };
}
