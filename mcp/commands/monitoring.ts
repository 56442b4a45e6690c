import { type Metrics, QUICK_SECONDS } from "../../runtime/metrics.ts";
import type { Handler } from "../../runtime/serve.ts";
import { traceRequest } from "../../runtime/tracing/http.ts";
import type { Tracer } from "../../runtime/tracing/tracer.ts";
import type { RequestRecord } from "../admission/context.ts";

type OnRequest = (record: RequestRecord) => void;

/** The methods that clients send. A caller can write any other, so those are not told apart. */
const METHODS = new Set([
  "completion/complete",
  "initialize",
  "logging/setLevel",
  "notifications/cancelled",
  "notifications/initialized",
  "ping",
  "prompts/get",
  "prompts/list",
  "resources/list",
  "resources/read",
  "resources/subscribe",
  "resources/templates/list",
  "resources/unsubscribe",
  "server/discover",
  "subscriptions/listen",
  "tools/call",
  "tools/list",
]);

/** Gives each request a span, but for the health check. */
export function traceRequests(handler: Handler, tracer: Tracer): Handler {
  return (request, peer) =>
    request.url.endsWith("/healthz")
      ? handler(request, peer)
      : traceRequest(tracer, request, () => handler(request, peer));
}

/** What counts a request and names its span; `undefined` if there are neither metrics nor traces. */
export function watchRequests(metrics?: Metrics, tracer?: Tracer): OnRequest | undefined {
  if (!metrics && !tracer) return undefined;
  const count = metrics && createRequestCounter(metrics);
  return (record) => {
    count?.(record);
    if (tracer) describeSpan(tracer, record);
  };
}

function createRequestCounter(metrics: Metrics): OnRequest {
  const requests = metrics.counter(
    "gateway_requests_total",
    "Requests, by route and status.",
    ["route", "status"],
  );
  const waits = metrics.counter("gateway_wait_seconds_total", "Time until answers began.", [
    "route",
  ]);
  const calls = metrics.histogram(
    "gateway_call_seconds",
    "Time until the answer to an MCP message began.",
    ["route", "method"],
    QUICK_SECONDS,
  );
  return ({ route = "", status, rpcMethod, durationMs }) => {
    const seconds = durationMs / 1000;
    requests.add({ route, status });
    if (seconds > 0) waits.add({ route }, seconds);
    if (rpcMethod) calls.record({ route, method: methodOf(rpcMethod) }, seconds);
  };
}

/** Names follow OpenTelemetry's conventions for MCP. */
function describeSpan(tracer: Tracer, record: RequestRecord): void {
  const method = record.rpcMethod && methodOf(record.rpcMethod);
  const tool = method === "tools/call" && !record.tool?.includes(",") ? record.tool : undefined;
  tracer.current()?.describe({
    "mcp.method.name": method,
    "gen_ai.operation.name": tool && "execute_tool",
    "gen_ai.tool.name": tool,
    "gatehouse.route": record.route,
    "gatehouse.request.id": record.requestId,
  }, tool ? `${method} ${tool}` : method);
}

function methodOf(written: string): string {
  return METHODS.has(written) ? written : "_OTHER";
}
