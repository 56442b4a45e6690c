import { joinBytes } from "../../runtime/body.ts";

const [QUOTE, BACKSLASH, OPEN, CLOSE] = [0x22, 0x5c, 0x7b, 0x7d];
/** The depth of a call's `arguments`: an object in `params`, in a message. Arrays add no depth. */
const ARGUMENTS_DEPTH = 3;
/** A shorter object costs less to parse than to cut out. */
const MIN_CUT_BYTES = 1024;

/**
 * A JSON-RPC body with its long arguments emptied, which still says what it calls. Decoding and
 * parsing them would leave garbage of twice their size. What is cut out is not checked, so nothing
 * that must hold for the whole body can be judged by its outline.
 */
export function outlineOf(json: Uint8Array): Uint8Array {
  if (json.length < MIN_CUT_BYTES) return json;
  const kept: Uint8Array[] = [];
  let from = 0;
  let opening = 0;
  let depth = 0;

  for (let i = 0; i < json.length; i++) {
    const byte = json[i];
    if (byte === QUOTE) {
      i = closingQuote(json, i);
    } else if (byte === OPEN) {
      if (++depth === ARGUMENTS_DEPTH) opening = i;
    } else if (byte === CLOSE && depth-- === ARGUMENTS_DEPTH && i - opening >= MIN_CUT_BYTES) {
      kept.push(json.subarray(from, opening + 1));
      from = i;
    }
  }
  return kept.length === 0 ? json : joinBytes([...kept, json.subarray(from)]);
}

/** Where the string that opens at `opening` ends, or else the body does. */
function closingQuote(json: Uint8Array, opening: number): number {
  for (let quote = opening; (quote = json.indexOf(QUOTE, quote + 1)) >= 0;) {
    let backslashes = 0;
    while (json[quote - backslashes - 1] === BACKSLASH) backslashes++;
    if (backslashes % 2 === 0) return quote;
  }
  return json.length;
}
