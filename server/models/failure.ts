import { Failure } from "../errors.ts";
import { DEFAULT_PROVIDER } from "./model.ts";
import { type Diagnosis, type FailureKind, type Objection, objectionsTo } from "./quirks.ts";

/** What is known of a failure. Without a `diagnosis`, the status and the words decide. */
export interface FailureDetail {
  /** The provider's name, which says whether a fix is made in the file or in the settings. */
  provider?: string;
  status?: number | undefined;
  /** The provider's own account. */
  said?: string | undefined;
  retryAfterMs?: number | undefined;
  diagnosis?: Diagnosis;
}

/** A provider says what is wrong at the start. What follows may quote the whole prompt. */
const READ_LENGTH = 4_096;

/** A provider did not give a whole answer. The message and `fix` are safe to log. */
export class InferenceError extends Failure {
  override readonly name = "InferenceError";
  readonly kind: FailureKind;
  /** What the operator can change. */
  readonly fix: string | undefined;
  /** The provider's HTTP status, if it turned the request down. */
  readonly status: number | undefined;
  /** How long the provider asked to be left alone. */
  readonly retryAfterMs: number | undefined;
  /** The known objections that it may be, the likeliest first. */
  readonly objections: Objection[];
  readonly #said: string;

  constructor(what: string, detail: FailureDetail = {}) {
    const { provider, status, said = "", retryAfterMs, diagnosis } = detail;
    const matches = (diagnosis ? [] : objectionsTo(status, said.slice(0, READ_LENGTH)))
      .map((objection) => wordFor(provider, objection));
    const { kind = "model", meaning, fix } = diagnosis
      ? wordFor(provider, diagnosis)
      : matches[0] ?? {};
    super(meaning ? `${what}: ${meaning}` : what);
    this.kind = kind;
    this.fix = fix;
    this.status = status;
    this.retryAfterMs = retryAfterMs;
    // The loose rows at the table's end must not offer a cure for what an earlier row has explained.
    this.objections = kind === "refused" ? matches : matches.slice(0, 1);
    this.#said = said;
  }

  /** The provider's own account. It can quote the prompt or a key, so it must never be logged. */
  get said(): string {
    return this.#said;
  }

  /** Whether another model may be asked instead. A provider's filter is not to be got round. */
  get allowsFallback(): boolean {
    return this.kind !== "prompt_filter";
  }
}

/** Adds the `INFERENCE_*` settings to a fix, only for the provider that they describe. */
function wordFor<T extends Diagnosis>(provider: string | undefined, diagnosis: T): T {
  const { fix, settings } = diagnosis;
  if (provider !== DEFAULT_PROVIDER || !settings) return diagnosis;
  return { ...diagnosis, fix: `${fix} (${settings})` };
}
