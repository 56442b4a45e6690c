import type { Judgement, Sample, TextScanner } from "../../sdk/guard/judgement.ts";
import type { Masked } from "../../sdk/guard/masking/session.ts";
import { wrap } from "../../sdk/guard/service/content.ts";
import { OVERLAP } from "../../sdk/guard/windows.ts";
import type { RestrictedDetail, Scan, ScanSource } from "../api/messages.ts";
import { characterBoundary, CUT_MARK, storable } from "../text.ts";
import { maskLong } from "./long_text.ts";
import { hiddenIn, type Masking, type Placeholder } from "./masking.ts";

export type { Sample };

/** One verdict: what its owner may be told of it, and what only administrators are. */
export interface Report {
  scan: Scan;
  detail: RestrictedDetail;
}

/** Gets each verdict as it comes. */
export type Reporter = (report: Report) => void;

/** Runs one step of a screening, the guard or a scanner, for it to be timed and traced. */
export type Watch = <T extends object>(
  source: ScanSource,
  subject: Sample["subject"],
  judge: () => T | Promise<T>,
) => T | Promise<T>;

/** How a sample is judged. */
export interface JudgeOptions {
  signal: AbortSignal;
  report: Reporter;
  /** Gets the placeholders that are new, whatever becomes of the text. */
  keep(placeholders: Placeholder[]): void;
  /** The length to cut the text to. It is cut after it is judged, so that no value slips by in part. */
  maxLength?: number | undefined;
}

/** Judges the texts of one turn or request. */
export class Screening {
  constructor(
    readonly masking: Masking,
    private readonly scanners: { source: ScanSource; scanner: TextScanner }[],
    private readonly observe: (report: Report) => Report,
    readonly watch: Watch,
  ) {}

  /** Whether any scanner follows the guard. Without one, an answer need not be judged. */
  get hasScanners(): boolean {
    return this.scanners.length > 0;
  }

  /** Has the guard and then the scanners judge a sample. It throws only when it is aborted. */
  async judge(sample: Sample, options: JudgeOptions): Promise<Judgement> {
    const { signal, report, keep, maxLength = Infinity } = options;
    // The guard protects what goes to a model, so it leaves alone what comes from one.
    const isForModel = sample.subject === "prompt" || sample.subject === "tool_result";
    const guarded = isForModel
      ? await this.watch("guard", sample.subject, () => this.guard(sample, report))
      : { ...sample, blocked: false };

    // Scanners limit their input, so they read only as far past the cut as a window overlaps.
    const text = guarded.text.slice(0, characterBoundary(guarded.text, maxLength + OVERLAP));
    keep(this.masking.takeNew(text));
    if (guarded.blocked) return { verdict: "blocked" };
    const judgement = await this.scan({ ...sample, text }, signal, report);
    if (judgement.text === undefined) return judgement;

    const passed = withoutEnd(judgement.text, text.length - maxLength);
    return { verdict: passed === sample.text ? "allowed" : "masked", text: passed };
  }

  /** The guard's step alone. It reports only when it has found something. */
  async guard({ subject, tool, text }: Sample, report: Reporter): Promise<Masked> {
    const masked = await maskLong(text, (piece) => this.masking.mask(piece));
    const { findings, blocked } = masked;
    if (findings.length === 0) return masked;
    const hidden = hiddenIn(masked);
    const verdict = blocked ? "blocked" : hidden.length > 0 ? "masked" : "allowed";
    const causes = [...new Set(findings.map(({ kind }) => kind))];
    report(this.observe({
      scan: { kind: "scan", subject, verdict, ...subject === "prompt" && { hidden } },
      detail: { source: "guard", causes, tool },
    }));
    return masked;
  }

  /** The scanners' step alone, for a guarded text. Each reads what the one before let through. */
  async scan(sample: Sample, signal: AbortSignal, report: Reporter): Promise<Judgement> {
    const { subject, tool } = sample;
    let { text } = sample;
    for (const { source, scanner } of this.scanners) {
      const judge = () => scanner.scan({ ...sample, text }, signal);
      const judgement = await this.watch(source, subject, judge);
      const { verdict, text: passed, causes, scanId, reportId, category, reason } = judgement;
      const grounds = { scanId, reportId, category, reason, ...causes?.length && { causes } };
      const withheld = passed === undefined && { text: wrap({ ...sample, text }), tool };
      report(this.observe({
        scan: { kind: "scan", subject, verdict },
        detail: { ...grounds, ...withheld, source },
      }));
      if (passed === undefined) return judgement;
      if (passed !== text) text = storable(passed);
    }
    return { verdict: text === sample.text ? "allowed" : "masked", text };
  }
}

/** `text` without its last `excess` characters, and with a mark that says so. */
function withoutEnd(text: string, excess: number): string {
  if (excess <= 0) return text;
  return text.slice(0, characterBoundary(text, Math.max(0, text.length - excess))) + CUT_MARK;
}
