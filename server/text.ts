import { characterBoundary } from "../runtime/characters.ts";

export { characterBoundary };

/** Tells a model that it has been given only the start of a text. */
export const CUT_MARK = "\n[the rest was cut]";

/** libSQL cuts text at NUL and cannot hold half a surrogate pair, so both become U+FFFD. */
export function storable(text: string): string {
  return text.toWellFormed().replaceAll("\0", "\uFFFD");
}

/** The form in which user names are compared. */
export function foldName(name: string): string {
  return name.normalize("NFKC").trim().toLowerCase();
}

/** The first `count` code points of `text`. */
export function startOf(text: string, count: number): string {
  return text.length <= count ? text : [...text.slice(0, 2 * count)].slice(0, count).join("");
}

/** The start of `text` that has at most `bytes` as UTF-8. */
export function startWithin(text: string, bytes: number): string {
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(bytes)).read);
}

/** `text`, cut to `maxLength` with a mark that says so. */
export function clip(text: string, maxLength: number): string {
  return text.length <= maxLength
    ? text
    : text.slice(0, characterBoundary(text, maxLength)) + CUT_MARK;
}

/** Bytes as text that is safe in a cookie or a URL. */
export function toBase64Url(bytes: ArrayBuffer | Uint8Array): string {
  return new Uint8Array(bytes).toBase64({ alphabet: "base64url", omitPadding: true });
}
