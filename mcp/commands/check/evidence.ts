import type { LogFields } from "../../../runtime/log.ts";
import { requestIdIn } from "../../exchange.ts";

/** How long any one step may take. */
export const STEP_TIMEOUT_MS = 30_000;

/** What one step showed. Like a log line, it holds no secret and no text of a tool's. */
export type Finding = { check: string; result: "pass" | "fail" | "skipped" } & LogFields;

/** A step did not go as it must. Unlike other errors' messages, this one's is safe to print. */
export class Failure extends Error {
  override readonly name = "Failure";
}

/** Collects findings, in the order of their steps. */
export interface Evidence {
  findings: Finding[];
  /** Runs `action`, which may add to `facts`. Gives its result, or `undefined` if it threw. */
  step<T>(check: string, action: (facts: LogFields) => Promise<T> | T): Promise<T | undefined>;
  /** Records that something was not checked, so that silence is never taken for a pass. */
  skip(check: string, reason: string): void;
}

/** Starts with no findings. */
export function createEvidence(): Evidence {
  const findings: Finding[] = [];
  return {
    findings,
    async step(check, action) {
      const facts: LogFields = {};
      try {
        const outcome = await action(facts);
        findings.push({ check, result: "pass", ...facts });
        return outcome;
      } catch (error) {
        findings.push({ check, result: "fail", reason: describe(error, facts), ...facts });
      }
    },
    skip: (check, reason) => void findings.push({ check, result: "skipped", reason }),
  };
}

/** A `fetch` that notes each answer's status and id in `facts`, and follows no redirect. */
export async function fetchNoting(
  facts: LogFields,
  url: string | URL,
  init: RequestInit,
): Promise<Response> {
  const signal = init.signal ?? AbortSignal.timeout(STEP_TIMEOUT_MS);
  const response = await fetch(url, { ...init, signal, redirect: "manual" }).catch(() => {
    throw new Failure(`no answer from ${new URL(url).origin}`);
  });
  facts.status = response.status;
  facts.requestId = requestIdIn(response.headers);
  return response;
}

/** A library's message may quote an answer, and an answer may quote a credential. */
function describe(error: unknown, { status }: LogFields): string {
  if (error instanceof Failure) return error.message;
  if (Number(status) >= 300) return `answered ${status}`;
  const { name, code } = error as Error & { code?: unknown };
  return typeof code === "number" ? `JSON-RPC error ${code}` : `no usable answer (${name})`;
}
