import type { Clock } from "../../runtime/clock.ts";
import { type Metrics, QUICK_SECONDS, SLOW_SECONDS } from "../../runtime/metrics.ts";
import type { Monitor } from "./monitor.ts";

/** Adds to `inner` the timing of each step, by model. */
export function withHistograms(inner: Monitor, metrics: Metrics, clock: Clock): Monitor {
  const firstTokens = metrics.histogram(
    "chat_first_token_seconds",
    "Time from a request to a model until its first token.",
    ["model"],
    SLOW_SECONDS,
  );
  const turns = metrics.histogram(
    "chat_turn_seconds",
    "Length of turns and of calls to /v1.",
    ["model", "outcome"],
    SLOW_SECONDS,
  );
  const scans = metrics.histogram(
    "chat_scan_seconds",
    "Length of scans.",
    ["model", "source", "subject"],
    QUICK_SECONDS,
  );
  const tools = metrics.histogram(
    "chat_tool_seconds",
    "Length of tool calls.",
    ["model", "server", "outcome"],
    QUICK_SECONDS,
  );

  /** The turns in progress, by id. Scans and tools know only that id, and find their model here. */
  const running = new Map<string, { model: string; startedAt: number }>();
  const modelOf = (turnId: string) => running.get(turnId)?.model ?? "";
  const secondsSince = (startedAt: number) => (clock.elapsed() - startedAt) / 1000;

  return {
    ...inner,
    turn(turn, run) {
      const { turnId, model } = turn;
      const entry = { model, startedAt: clock.elapsed() };
      running.set(turnId, entry);
      // A turn that goes on after approval has the same id, and may have taken the entry's place.
      const forget = () => running.get(turnId) === entry && running.delete(turnId);
      return inner.turn(turn, run).finally(forget);
    },
    ended(turnId, ending) {
      const turn = running.get(turnId);
      inner.ended(turnId, ending);
      if (!turn) return;
      turns.record({ model: turn.model, outcome: ending.outcome }, secondsSince(turn.startedAt));
    },
    model(model, reply, stream) {
      const startedAt = clock.elapsed();
      return inner.model(model, reply, (onFirstToken) =>
        stream(() => {
          firstTokens.record({ model: model.id }, secondsSince(startedAt));
          onFirstToken?.();
        }));
    },
    async scan(scan, judge) {
      const labels = { model: modelOf(scan.turnId), source: scan.source, subject: scan.subject };
      const startedAt = clock.elapsed();
      const result = await inner.scan(scan, judge);
      scans.record(labels, secondsSince(startedAt));
      return result;
    },
    async tool(tool, call) {
      const labels = { model: modelOf(tool.turnId), server: tool.server, outcome: "stopped" };
      const startedAt = clock.elapsed();
      try {
        const output = await inner.tool(tool, call);
        labels.outcome = output.failed ? "failed" : "done";
        return output;
      } finally {
        tools.record(labels, secondsSince(startedAt));
      }
    },
  };
}
