import { ExportResultCode } from "@opentelemetry/core";
import type { SpanExporter } from "@opentelemetry/sdk-trace";
import type { Log } from "../log.ts";
import type { TracingConfig } from "./settings.ts";

/** Creates the sender of spans. It logs when the collector stops taking them, and when it resumes. */
export async function createExporter(
  { url, protocol, headers, gzip, timeoutMillis, tls }: TracingConfig["exporter"],
  log: Log,
): Promise<SpanExporter> {
  const { OTLPTraceExporter } = protocol === "http/json"
    ? await import("@opentelemetry/exporter-trace-otlp-http")
    : await import("@opentelemetry/exporter-trace-otlp-proto");
  type Options = NonNullable<ConstructorParameters<typeof OTLPTraceExporter>[0]>;
  const exporter = new OTLPTraceExporter({
    url,
    headers,
    timeoutMillis,
    compression: (gzip ? "gzip" : "none") as Options["compression"],
    httpAgentOptions: { keepAlive: true, ...tls },
  });
  const collector = new URL(url).origin;
  let isFailing = false;

  return {
    export: (spans, done) =>
      exporter.export(spans, (result) => {
        const failed = result.code !== ExportResultCode.SUCCESS;
        if (failed && !isFailing) {
          log("warn", "cannot export traces", { collector, reason: reasonOf(result.error) });
        }
        if (!failed && isFailing) log("info", "exporting traces again", { collector });
        isFailing = failed;
        done(result);
      }),
    shutdown: () => exporter.shutdown(),
  };
}

/** The collector's own words are left out, as they may quote a header. */
function reasonOf(error: Error & { code?: number | string } | undefined): string | undefined {
  return typeof error?.code === "number" ? `status ${error.code}` : error?.code ?? error?.message;
}
