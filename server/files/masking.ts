// The guard's way through a text of any length. Other work gets its turn between the pieces.
import type { Masked } from "../../sdk/guard/masking/session.ts";
import { splice } from "../../sdk/guard/masking/splice.ts";
import type { FilePreview } from "../api/files.ts";
import { CARRIED_LENGTH, cutOf, maskPiece } from "../scanning/long_text.ts";
import { hiddenIn, type Masking } from "../scanning/masking.ts";
import type { Policy } from "../scanning/policy.ts";

/** A stretch of a file, masked. */
export interface MaskedPiece extends Masked {
  /** What the guard read to find its values: the stretch, and some of what surrounds it. */
  source: string;
}

/** Each value that a masking knows slows it down. Later ones are known only within their piece. */
const MAX_REMEMBERED = 2_000;

/** Masks a text piece by piece. `masking` learns its values, and hides them wherever they recur. */
export async function* maskPieces(
  pieces: AsyncIterable<string>,
  masking: Masking,
  policy: Policy,
): AsyncGenerator<MaskedPiece> {
  const remembered = new Set<string | undefined>();
  let [header, source] = ["", ""];

  /** Takes the start of `source`, or at the text's end all of it. */
  function take(isLast: boolean): MaskedPiece {
    const all = maskPiece({ header, text: source }, (text) => masking.mask(text)).findings;
    const next = isLast ? { cut: source.length, header } : cutOf({ header, text: source }, all);
    const { cut } = next;
    const findings = all.filter(({ end }) => end <= cut);
    for (const { placeholder } of findings) {
      if (remembered.size < MAX_REMEMBERED) remembered.add(placeholder);
    }
    const blocked = findings.some(({ action }) => action === "block");
    const piece = {
      source: header + source,
      text: splice(source, findings, 0, cut),
      findings,
      blocked,
    };
    [header, source] = [next.header, source.slice(cut)];
    if (remembered.size >= MAX_REMEMBERED && findings.length > 0) masking = policy.masking([]);
    return piece;
  }

  for await (const piece of pieces) {
    source += piece;
    if (source.length >= 2 * CARRIED_LENGTH) yield take(false);
  }
  yield take(true);
}

/** What the guard would do to a text. `signal` says when nobody waits for that any more. */
export async function previewPieces(
  pieces: AsyncIterable<MaskedPiece>,
  signal?: AbortSignal,
): Promise<FilePreview> {
  const [masked, blocking] = [new Map<string, number>(), new Map<string, number>()];
  for await (const piece of pieces) {
    if (signal?.aborted) break;
    const counts = piece.blocked ? blocking : masked;
    for (const { kind } of hiddenIn(piece)) counts.set(kind, (counts.get(kind) ?? 0) + 1);
  }
  const blocked = blocking.size > 0;
  return { blocked, hidden: Object.fromEntries(blocked ? blocking : masked) };
}

/** A file's name as a first line, and then its text: all of it that a model can be given. */
export async function* withName(name: string, text: AsyncIterable<string>): AsyncGenerator<string> {
  yield `${name}\n`;
  yield* text;
}
