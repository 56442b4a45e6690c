import type { LogFields } from "../../runtime/log.ts";
import type { EndStatus, Tokens } from "../api/messages.ts";
import type { Explanation } from "../generation/types.ts";
import type { Surroundings } from "../surroundings.ts";

/** How a turn on the page, or a call to `/v1`, has ended. */
export interface TurnReport extends Tokens {
  status: EndStatus;
  /** By the clock's `elapsed`. */
  startedAt: number;
  /** What tells the turn from others in the log. */
  fields: LogFields & { turnId: string };
  explanation: Explanation;
}

/** Counts a turn in the metrics, and logs it. */
export type Report = (report: TurnReport) => void;

/** Creates the one reporter of a server. */
export function createReport({ clock, log, metrics, monitor }: Surroundings): Report {
  const outcomes = metrics.counter("chat_turns_total", "Turns ended, by outcome.", ["outcome"]);
  const tokens = metrics.counter("chat_tokens_total", "Tokens used, by kind.", ["kind"]);

  return ({ status, promptTokens, completionTokens, startedAt, fields, explanation }) => {
    const outcome = ["stopped", "failed", "waiting"].includes(status) ? status : "done";
    monitor.ended(fields.turnId, { status, outcome });
    outcomes.add({ outcome });
    tokens.add({ kind: "prompt" }, promptTokens);
    tokens.add({ kind: "completion" }, completionTokens);
    log(outcome === "failed" ? "error" : "info", `turn ${outcome}`, {
      ...fields,
      status,
      durationMs: Math.round(clock.elapsed() - startedAt),
      ...(outcome === "failed" && explanation),
    });
  };
}
