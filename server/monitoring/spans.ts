// Names follow OpenTelemetry's conventions for generative AI and MCP:
// https://github.com/open-telemetry/semantic-conventions-genai
import type { Clock } from "../../runtime/clock.ts";
import { traceRequest } from "../../runtime/tracing/http.ts";
import type { Tracer } from "../../runtime/tracing/tracer.ts";
import { InferenceError } from "../models/failure.ts";
import type { Monitor } from "./monitor.ts";

/** The page's files and the health check are not traced. */
const TRACED_URL = /^\w+:\/\/[^/]*\/(api|v1)\//;

/** Creates the monitor that gives each step a span. */
export function createSpans(tracer: Tracer, clock: Clock): Monitor {
  return {
    requests: (handler) => (request, peer) =>
      TRACED_URL.test(request.url)
        ? traceRequest(tracer, request, () => handler(request, peer))
        : handler(request, peer),

    answered(route, requestId) {
      const [, path] = route.split(" ");
      const attributes = { "http.route": path, "gatehouse.request.id": requestId };
      tracer.current()?.describe(attributes, path && route);
    },

    turn: ({ turnId, model, conversationId }, run) =>
      tracer.span({
        name: "invoke_agent",
        kind: "internal",
        attributes: {
          "gen_ai.operation.name": "invoke_agent",
          "gen_ai.request.model": model,
          "gen_ai.conversation.id": conversationId,
          "gatehouse.turn.id": turnId,
        },
      }, run),

    ended(_turnId, { status }) {
      const span = tracer.current();
      span?.describe({ "gatehouse.turn.status": status });
      if (status === "failed") span?.fail(status);
    },

    model: ({ id, name, provider }, reply, stream) =>
      tracer.span({
        name: `chat ${name}`,
        kind: "client",
        attributes: {
          "gen_ai.operation.name": "chat",
          "gen_ai.provider.name": provider.id,
          "gen_ai.request.model": name,
          "gatehouse.model.id": id,
        },
      }, async (span) => {
        const startedAt = clock.elapsed();
        try {
          await stream(() => {
            const seconds = (clock.elapsed() - startedAt) / 1000;
            span.describe({ "gen_ai.response.time_to_first_chunk": seconds });
          });
        } catch (error) {
          // Any other error is a stop or a block, and no failure of the provider's.
          if (error instanceof InferenceError) span.fail(String(error.status ?? error.kind));
          throw error;
        } finally {
          span.describe({
            "gen_ai.usage.input_tokens": reply.reported.prompt_tokens,
            "gen_ai.usage.output_tokens": reply.reported.completion_tokens,
          });
        }
      }),

    scan: ({ source, subject }, judge) =>
      tracer.span({
        name: `scan ${subject}`,
        kind: source === "scanner" ? "client" : "internal",
        attributes: { "gatehouse.scan.source": source, "gatehouse.scan.subject": subject },
      }, async (span) => {
        const result = await judge();
        const verdict = "verdict" in result ? String(result.verdict) : undefined;
        span.describe({ "gatehouse.scan.verdict": verdict });
        if (verdict === "failed") span.fail(verdict);
        return result;
      }),

    tool: ({ server, tool }, call) =>
      tracer.span({
        name: `tools/call ${tool}`,
        kind: "client",
        attributes: {
          "mcp.method.name": "tools/call",
          "gen_ai.operation.name": "execute_tool",
          "gen_ai.tool.name": tool,
          "gatehouse.tool.server": server,
        },
      }, async (span) => {
        const output = await call({ traceparent: span.traceparent() });
        if (output.failed) span.fail("tool_error");
        return output;
      }),
  };
}
