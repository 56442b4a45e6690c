/** The text of a document. */
export interface Extracted {
  type: string;
  text: string;
  /** What the text leaves out, as a sentence for the user. */
  note?: string | undefined;
}

/** A file cannot be used. The message tells its owner the cause, and `code` is the HTTP status. */
export class Unreadable extends Error {
  override readonly name = "Unreadable";

  constructor(message: string, readonly code: 413 | 415 | 422 = 422) {
    super(message);
  }
}

/** The most text that a document may hold, in UTF-16 units. */
const MAX_TEXT_LENGTH = 30_000_000;

/** The refusal of a file that is not what its first bytes promise. */
export function damaged(): Unreadable {
  return new Unreadable("this file is damaged or incomplete; save it again, and attach the copy");
}

/** The refusal of a file that needs a password. */
export function locked(): Unreadable {
  return new Unreadable("this file is locked with a password; attach a copy that has none");
}

/** The refusal of a kind of file that is not read, such as "a ZIP archive". */
export function otherKind(what: string): Unreadable {
  const taken = "text, code, CSV, PDF, Word (.docx), Excel (.xlsx), PNG, JPEG, WebP or GIF";
  return new Unreadable(`this is ${what}; attach ${taken}`, 415);
}

/** Gives a function that counts the texts which it is handed, and refuses the file at the limit. */
export function createTextCounter(): (text: string) => string {
  let length = 0;
  return (text) => {
    if ((length += text.length) <= MAX_TEXT_LENGTH) return text;
    throw new Unreadable("this file holds over 30 million characters; attach a part of it", 413);
  };
}

/** Some of `bytes`, with a character for each. */
export function latin1(bytes: Uint8Array, start: number, end: number): string {
  return String.fromCharCode(...bytes.subarray(start, end));
}
