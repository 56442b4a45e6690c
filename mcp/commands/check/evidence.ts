import type { LogFields } from "../../../runtime/log.ts";
import { describeFetchError } from "../../../runtime/outgoing/failures.ts";
import { followRedirects } from "../../../runtime/outgoing/redirects.ts";
import { requestIdIn } from "../../request_id.ts";
import { DocumentError } from "../../tokens/download.ts";

/** How long any one step may take. */
export const STEP_TIMEOUT_MS = 30_000;

/** What one step showed. It holds no secret and no output of a tool. */
export type StepResult = { check: string; result: "pass" | "fail" | "skipped" } & LogFields;

/** A step of the check failed. Its message is written here, and so is safe to print. */
export class StepFailure extends Error {
  override readonly name = "StepFailure";
}

/** Collects the results of steps, in the order in which they ran. */
export interface Evidence {
  steps: StepResult[];
  /** Runs `action`, which may add to `facts`. Gives its result, or `undefined` if it threw. */
  step<T>(check: string, action: (facts: LogFields) => Promise<T> | T): Promise<T | undefined>;
  /** Records a step that did not run, so that a reader does not take it for passed. */
  skip(check: string, reason: string): void;
}

/** Creates an empty collection of step results. */
export function createEvidence(): Evidence {
  const steps: StepResult[] = [];
  return {
    steps,
    async step(check, action) {
      const facts: LogFields = {};
      try {
        const outcome = await action(facts);
        steps.push({ check, result: "pass", ...facts });
        return outcome;
      } catch (error) {
        steps.push({ check, result: "fail", reason: describe(error, facts), ...facts });
      }
    },
    skip: (check, reason) => void steps.push({ check, result: "skipped", reason }),
  };
}

/** Sends a request, following redirects as the gateway does. Notes its status and id in `facts`. */
export async function fetchNoting(
  send: typeof fetch,
  facts: LogFields,
  url: string | URL,
  init: RequestInit,
): Promise<Response> {
  const signal = init.signal ?? AbortSignal.timeout(STEP_TIMEOUT_MS);
  const response = await followRedirects(send)(url, { ...init, signal }).catch((error) => {
    throw new StepFailure(`no answer from ${new URL(url).origin}: ${describeFetchError(error)}`);
  });
  facts.status = response.status;
  facts.requestId = requestIdIn(response.headers);
  return response;
}

/** Why a step failed. A library's own message is left out, because it may quote a credential. */
function describe(error: unknown, { status }: LogFields): string {
  if (error instanceof StepFailure) return error.message;
  if (error instanceof DocumentError) return `cannot read ${error.url}: ${error.message}`;
  if (Number(status) >= 300) return `answered ${status}`;
  const { name, code } = error as Error & { code?: unknown };
  return typeof code === "number" ? `JSON-RPC error ${code}` : `no usable answer (${name})`;
}
