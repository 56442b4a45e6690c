import { mergeFindings } from "../../sdk/guard/finder.ts";
import { type Hidden, maskByKind, splice } from "../../sdk/guard/masking/splice.ts";
import type { Finding, Guard } from "../../sdk/guard/mod.ts";
import { type JsonText, textsIn } from "./json_texts.ts";

/** What came of guarding a JSON-RPC body. */
export interface MaskedJson {
  /** The body as it was written, but with `[KIND]` for each masked or blocked value. */
  json: string;
  /** The kind of each value that was found, and which message of a batch held it. */
  findings: { kind: string; message: number }[];
  /** What each changed text has become. */
  replacements: Map<string, string>;
  /** The texts that were read, as they came. */
  texts: JsonText[];
}

/** Texts laid out for the guard to read in one pass, as a call for each would cost far more. */
interface Page {
  text: string;
  placed: JsonText[];
  /** Where each of `placed` begins in `text`. */
  starts: number[];
  /** The texts that were altered to fit the page. A finding counts only if it covers one whole. */
  altered: Set<JsonText>;
}

/** The longest value that is read together with its name. The guard takes no more of one. */
const MAX_NAMED_LENGTH = 4096;
const NOT_IN_A_WORD = /[^\w.-]/;
const MASK = /\[[A-Z][A-Z\d_]*\]/g;

/** Masks the data in valid JSON. All else keeps its bytes. Gives `undefined` past `MAX_TEXTS`. */
export function maskJson(guard: Guard, json: string): MaskedJson | undefined {
  const texts = textsIn(json);
  if (!texts) return undefined;
  const found = new Map<JsonText, Finding[]>();
  for (const page of [inPlace(json, texts), onTheirOwn(texts)]) {
    if (page.placed.length > 0) assign(guard.find(page.text), page, found);
  }

  const findings: MaskedJson["findings"] = [];
  const replacements = new Map<string, string>();
  const hides = ({ kind }: Finding) => guard.actionOf(kind) !== "flag";
  const changed: Hidden[] = [];
  for (const text of found.size > 0 ? texts : []) {
    const all = found.get(text);
    if (!all) continue;
    const { start, end, value, message } = text;
    // Both pages may have found the same value.
    const hidden = mergeFindings(all.filter(hides), guard);
    const flagged = mergeFindings(all.filter((finding) => !hides(finding)), guard);
    for (const { kind } of hidden.concat(flagged)) findings.push({ kind, message });
    if (hidden.length === 0) continue;
    const masked = maskByKind(value, hidden);
    replacements.set(value, masked);
    changed.push({ start, end, placeholder: JSON.stringify(masked) });
  }
  return { json: splice(json, changed), findings, replacements, texts };
}

/** Short texts within the JSON around them, where a name such as `password` gives a value away. */
function inPlace(json: string, texts: JsonText[]): Page {
  const page: Page = { text: "", placed: [], starts: [], altered: new Set() };
  // Most of the JSON suits the page as it is written, so it is copied in long runs.
  let from = texts[0]?.start ?? 0;
  let to = from;
  function replace(start: number, end: number, text: string): void {
    page.text += json.slice(from, start) + text;
    from = end;
  }

  for (const source of texts) {
    const { start, end, value } = source;
    if (start - to > MAX_NAMED_LENGTH) replace(to, start, "\n");
    to = end;
    const quote = json[start] === '"' ? 1 : 0;
    if (value.length > MAX_NAMED_LENGTH) {
      replace(start + quote, end - quote, "");
      continue;
    }
    page.placed.push(source);
    page.starts.push(page.text.length + start + quote - from);
    const hasEscapes = value.length + 2 * quote < end - start;
    if (!hasEscapes) continue;
    // These characters would seem to end the value.
    const fitted = value.replace(/["\\\r\n]/g, "~");
    if (fitted !== value) page.altered.add(source);
    replace(start + quote, end - quote, fitted);
  }
  page.text += json.slice(from, to);
  return page;
}

/** Texts that may be prose, code or a file, each on lines of its own. */
function onTheirOwn(texts: JsonText[]): Page {
  const page: Page = { text: "", placed: [], starts: [], altered: new Set() };
  for (const source of texts) {
    if (source.value.length <= MAX_NAMED_LENGTH && !NOT_IN_A_WORD.test(source.value)) continue;
    page.placed.push(source);
    page.starts.push(page.text.length);
    page.text += `${source.value}\n\n`;
  }
  return page;
}

/** Adds each finding on a page to the texts that it covers, by its place within them. */
function assign(findings: Finding[], page: Page, found: Map<JsonText, Finding[]>): void {
  const { placed, starts, altered } = page;
  let first = 0;
  for (const { kind, start, end } of findings) {
    while ((starts[first + 1] ?? Infinity) <= start) first++;
    for (let i = first; (starts[i] ?? Infinity) < end; i++) {
      const [source, at] = [placed[i]!, starts[i]!];
      const { length } = source.value;
      const part = { kind, start: Math.max(start - at, 0), end: Math.min(end - at, length) };
      if (part.end - part.start < (altered.has(source) ? length : 1)) continue;
      if (!found.has(source)) found.set(source, []);
      found.get(source)!.push(part);
    }
  }
}

/** The first thing in a text that looks like one of this guard's own masks, such as `[SECRET]`. */
export function findMask(guard: Guard, text: string): string | undefined {
  if (!text.includes("[")) return undefined;
  return text.match(MASK)?.find((mask) =>
    ["mask", "block"].includes(guard.actionOf(mask.slice(1, -1).toLowerCase()))
  );
}
