// Traces across HTTP, by OpenTelemetry's conventions: https://opentelemetry.io/docs/specs/semconv/http/
import type { Tracer } from "./tracer.ts";

const METHODS = new Set(["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"]);

/**
 * Runs `answer` in a server's span, which ends as the response begins. The span holds no part of
 * the URL and not the caller's `tracestate`, because callers can write anything there.
 */
export function traceRequest(
  tracer: Tracer,
  request: Request,
  answer: () => Response | Promise<Response>,
): Promise<Response> {
  const isKnown = METHODS.has(request.method);
  return tracer.span({
    name: isKnown ? request.method : "HTTP",
    kind: "server",
    attributes: { "http.request.method": isKnown ? request.method : "_OTHER" },
    traceparent: request.headers.get("traceparent"),
  }, async (span) => {
    const response = await answer();
    span.describe({ "http.response.status_code": response.status });
    if (response.status >= 500) span.fail(String(response.status));
    return response;
  });
}

/** Makes `send` name the current span in each request's `traceparent`. */
export function withTraceparent(send: typeof fetch, tracer: Tracer): typeof fetch {
  return (input, init) => {
    const span = tracer.current();
    if (!span) return send(input, init);
    const headers = new Headers(init?.headers ?? (input instanceof Request ? input.headers : {}));
    headers.set("traceparent", span.traceparent());
    return send(input, { ...init, headers });
  };
}
