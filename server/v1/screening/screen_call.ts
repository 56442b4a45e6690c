import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import type { Clock } from "../../../runtime/clock.ts";
import { digest } from "../../auth/tokens.ts";
import { Withheld } from "../../generation/screen.ts";
import type { Outcome } from "../../outcome.ts";
import type { Policy } from "../../scanning/policy.ts";
import type { ScanIds } from "../../scanning/scanners.ts";
import type { Report, Sample, Screening } from "../../scanning/screening.ts";
import type { NewFinding } from "../../store/findings.ts";
import type { ChunkSink } from "../chunks.ts";
import type { ChatRequest } from "../request.ts";
import { createFindingRecorder } from "./findings.ts";
import { guardRequest } from "./guard_request.ts";
import { ReplyGate } from "./reply_gate.ts";
import { textsOf, withTexts } from "./request_texts.ts";
import { restoringSink } from "./restoring.ts";

/** A call, as the screening stands between its caller and its model. */
export interface ScreenedCall {
  ids: ScanIds;
  /** The caller's request. */
  request: ChatRequest;
  /** Gets what the caller may see. */
  sink: ChunkSink;
  signal: AbortSignal;
  /** Asks the model, and gives its finish reason. */
  ask(request: ChatRequest, sink: ChunkSink, signal: AbortSignal): Promise<string>;
  record(findings: NewFinding[]): Promise<void>;
}

/**
 * Runs a call with its request and its reply screened. Gives the model's finish reason, or the
 * outcome of a block that has ended the reply. Throws when nothing may go on.
 */
export type ScreenCall = (call: ScreenedCall) => Promise<string | Outcome>;

const SCANS_AT_ONCE = 8;

/** Creates the step that applies the policy to a call. */
export function createScreenCall(policy: Policy, clock: Clock): ScreenCall {
  // Each call brings its whole history again, so texts that were allowed are known by their digest.
  const allowed = new LRUCache<string, true>({ max: 100_000, ttl: 600_000 });

  const recordFindings = createFindingRecorder(clock);
  const record = (call: ScreenedCall, reports: Report[]) =>
    recordFindings(call.ids.userId, reports, call.record);

  /** Has the scanners read the guarded request, and then the reply in windows. */
  async function askScanned(call: ScreenedCall, screening: Screening): Promise<string | Outcome> {
    const { ids, signal } = call;
    async function scan(sample: Sample): Promise<string> {
      const reports: Report[] = [];
      const judgement = await screening.scan(sample, signal, (report) => reports.push(report));
      await record(call, reports);
      if (judgement.text === undefined) throw new Withheld(sample.subject, judgement.verdict);
      return judgement.text;
    }

    const limit = pLimit(SCANS_AT_ONCE);
    const texts = await limit.map(textsOf(call.request), async ({ subject, tool, text }) => {
      const key = digest(`${ids.userId} ${subject} ${text}`);
      if (allowed.has(key)) return text;
      const cleared = await scan({ subject, tool, text });
      if (cleared === text) allowed.set(key, true);
      return cleared;
    }).finally(limit.clearQueue);

    const gate = new ReplyGate(scan, call.sink);
    try {
      const either = AbortSignal.any([signal, gate.failed]);
      const request = withTexts(call.request, texts);
      const finish = await call.ask(request, (chunk) => gate.push(chunk), either);
      await gate.finish();
      return finish;
    } catch (error) {
      if (!(error instanceof Withheld) || error.verdict !== "blocked") throw error;
      await gate.close();
      gate.endAsFiltered();
      return error.outcome;
    } finally {
      await gate.close();
    }
  }

  return async (call) => {
    const screening = policy.screening(call.ids, []);
    const guard = () => guardRequest(call.request, screening, call.signal);
    const { request, reports } = await screening.watch("guard", "prompt", guard);
    await record(call, reports);
    const block = reports.find(({ scan }) => scan.verdict === "blocked");
    if (block) throw new Withheld(block.scan.subject, "blocked");

    // With nothing to put back, chunks go on as they came.
    const sink = request === call.request
      ? call.sink
      : restoringSink(screening.masking, request, call.sink);
    return screening.hasScanners
      ? askScanned({ ...call, request, sink }, screening)
      : call.ask(request, sink, call.signal);
  };
}
