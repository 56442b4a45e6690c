// The guard runs on the serving thread, so it reads a long text in pieces, and others work between.
import { delay } from "../../runtime/timing.ts";
import type { Finding } from "../../sdk/guard/finder.ts";
import type { Masked } from "../../sdk/guard/masking/session.ts";
import { findNamedSecrets } from "../../sdk/guard/rules/named_secrets.ts";
import { findNationalIds } from "../../sdk/guard/rules/national_ids.ts";
import { MAX_QUESTION_LENGTH } from "../conversations/parts.ts";
import { characterBoundary } from "../text.ts";

/** The end of each piece is read again with the next, since a private key has many lines. */
export const CARRIED_LENGTH = 8_192;
const PIECE_LENGTH = 65_536;
/** A text up to this length is read whole, so that any question is masked just as its preview said. */
export const WHOLE_LENGTH = 2 * MAX_QUESTION_LENGTH;

type Mask = (text: string) => Masked;

/** A stretch of a long text. */
export interface Piece {
  /**
   * Lines that tell the guard what the piece begins in: the names of lists of identity numbers, and
   * the header of a table with passwords.
   */
  header: string;
  text: string;
}

/** Masks a piece. Its header is no part of the result. */
export function maskPiece(piece: Piece, mask: Mask): Masked {
  const { header } = piece;
  const masked = mask(header + piece.text);
  if (!header) return masked;
  const findings = masked.findings.map((found) => moved(found, -header.length))
    .filter(({ start }) => start >= 0);
  const text = masked.text.split("\n").slice(header.split("\n").length - 1).join("\n");
  return { ...masked, text, findings };
}

/**
 * Where a piece's end is cut off to begin the next, and the header of that. The cut is at a row, a
 * line or a word if it can be, and in none of the piece's `findings`.
 */
export function cutOf(
  { header, text }: Piece,
  findings: Finding[],
): { cut: number; header: string } {
  const limit = text.length - CARRIED_LENGTH;
  const wanted = ["\n", " "].map((mark) => text.lastIndexOf(mark, limit) + 1)
    .find((at) => at > limit - CARRIED_LENGTH) ?? characterBoundary(text, limit);

  let next = { cut: wanted, header: "" };
  const [whole, at] = [header + text, header.length + wanted];
  findNamedSecrets(whole, (row, { start, end }) => {
    if (next.header || start >= at || row.end < at || row.start <= header.length) return;
    next = { cut: row.start - header.length, header: `${whole.slice(start, end)}\n` };
  });
  findNationalIds(whole, (list, name) => {
    if (list.at(-1)!.end > at) next.header = `${name}\n${next.header}`;
  });
  const across = findings.find(({ start, end }) => start < next.cut && end > next.cut);
  return across ? { ...next, cut: across.start || across.end } : next;
}

/** Gives what `mask` would make of the whole text. `mask` must remember the values that it finds. */
export async function maskLong(text: string, mask: Mask): Promise<Masked> {
  if (text.length <= WHOLE_LENGTH) return mask(text);

  // The first reading learns the values, since one may stand bare long before a rule finds it.
  const pieces: Piece[] = [];
  let isClean = true;
  for (let from = 0, header = ""; from < text.length;) {
    const piece = { header, text: text.slice(from, from + PIECE_LENGTH) };
    const { text: masked, findings } = maskPiece(piece, mask);
    isClean &&= findings.length === 0 && masked === piece.text;
    const isLast = from + PIECE_LENGTH >= text.length;
    const next = isLast ? { cut: PIECE_LENGTH, header } : cutOf(piece, findings);
    pieces.push({ header, text: piece.text.slice(0, next.cut) });
    [from, header] = [from + next.cut, next.header];
    await delay(0);
  }
  if (isClean) return { text, findings: [], blocked: false };

  const whole: Masked = { text: "", findings: [], blocked: false };
  let from = 0;
  for (const piece of pieces) {
    const { text, findings, blocked } = maskPiece(piece, mask);
    whole.text += text;
    whole.blocked ||= blocked;
    for (const found of findings) whole.findings.push(moved(found, from));
    from += piece.text.length;
    await delay(0);
  }
  return whole;
}

function moved<Found extends Finding>(found: Found, by: number): Found {
  return { ...found, start: found.start + by, end: found.end + by };
}
