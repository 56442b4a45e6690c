import type { Span } from "../rules/span.ts";

/** A stretch of a text, and what takes its place. Without a `placeholder` it stays as it is. */
export interface Hidden extends Span {
  placeholder?: string | undefined;
}

/** `text` from `from` to `to`, with placeholders put in. The spans are in order, and do not overlap. */
export function splice(text: string, spans: readonly Hidden[], from = 0, to = text.length): string {
  let spliced = "";
  for (const { start, end, placeholder } of spans) {
    if (placeholder === undefined) continue;
    spliced += text.slice(from, start) + placeholder;
    from = end;
  }
  return spliced + text.slice(from, to);
}

/** `text` with each value masked for good by its kind alone, as in `[SECRET]`. */
export function maskByKind(text: string, values: readonly (Span & { kind: string })[]): string {
  return splice(
    text,
    values.map(({ kind, start, end }) => ({ start, end, placeholder: `[${kind.toUpperCase()}]` })),
  );
}
