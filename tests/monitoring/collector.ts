// A receiver of OTLP over HTTP: https://opentelemetry.io/docs/specs/otlp/#otlphttp
import { gunzipSync } from "node:zlib";
import { listen } from "../../demo/stand_ins/listen.ts";

const valuesOf = (attributes) =>
  Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]]));

/** Starts a collector. `reply` may be replaced, and `env` has a program send JSON there at once. */
export function startCollector() {
  const listener = listen(async (request) => {
    const bytes = await request.bytes();
    const isZipped = request.headers.get("content-encoding") === "gzip";
    const text = new TextDecoder().decode(isZipped ? gunzipSync(bytes) : bytes);
    const headers = Object.fromEntries(request.headers);
    collector.requests.push({ path: new URL(request.url).pathname, headers, text });
    return await collector.reply();
  });
  const collector = {
    ...listener,
    requests: [],
    reply: () => new Response(),
    env: {
      OTEL_EXPORTER_OTLP_ENDPOINT: listener.url,
      OTEL_EXPORTER_OTLP_PROTOCOL: "http/json",
      OTEL_BSP_SCHEDULE_DELAY: "10",
    },
    /** The spans that have come as JSON, each with its `service` and plain `attributes`. */
    spans: () =>
      collector.requests.flatMap(({ text }) => JSON.parse(text).resourceSpans)
        .flatMap(({ resource, scopeSpans }) =>
          scopeSpans.flatMap(({ spans }) => spans).map((span) => ({
            ...span,
            service: valuesOf(resource.attributes)["service.name"],
            attributes: valuesOf(span.attributes),
          }))
        ),
  };
  return collector;
}
