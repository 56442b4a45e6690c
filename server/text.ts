import { byteLength } from "../runtime/bytes.ts";

/** libSQL cuts text at NUL and cannot hold half a surrogate pair, so both become U+FFFD. */
export function storable(text: string): string {
  return text.toWellFormed().replaceAll("\0", "\uFFFD");
}

/** The form in which user names are compared. */
export function foldName(name: string): string {
  return name.normalize("NFKC").trim().toLowerCase();
}

/** `index`, or the one before it if a cut there would split a surrogate pair. */
export function characterBoundary(text: string, index: number): number {
  const before = text.charCodeAt(index - 1);
  return before >= 0xd800 && before <= 0xdbff ? index - 1 : index;
}

/** About how many tokens a text is. Bytes track tokens across scripts better than characters do. */
export function estimateTokens(text: string): number {
  return Math.ceil(byteLength(text) / 4);
}

/** Bytes as text that is safe in a cookie or a URL. */
export function toBase64Url(bytes: ArrayBuffer | Uint8Array): string {
  return new Uint8Array(bytes).toBase64({ alphabet: "base64url", omitPadding: true });
}
