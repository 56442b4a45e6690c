import { createPause } from "../../../runtime/timing.ts";
import { maskLong } from "../../scanning/long_text.ts";
import type { Report, Screening } from "../../scanning/screening.ts";
import type { ChatRequest } from "../request.ts";
import { type RequestText, textsOf, withTexts } from "./request_texts.ts";

type Mask = (text: string) => Promise<string>;

const JSON_STRING = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"`;
/** A string or a number in JSON, with the name and the colon before it if it has them. */
const JSON_VALUE = new RegExp(
  String.raw`(?:(${JSON_STRING})(\s*:\s*)(?=["\d-]))?(${JSON_STRING}|-?\d[\d.eE+-]*)`,
  "g",
);
/** Only a value up to this length is read beside its name too. A longer one is a text of its own. */
const MAX_NAMED_LENGTH = 4_096;

/**
 * Masks a request's texts in order, so that a history keeps its placeholders as it grows. A request
 * with nothing to mask is given back itself. One may run to megabytes, so others work meanwhile.
 */
export async function guardRequest(
  request: ChatRequest,
  screening: Screening,
  signal: AbortSignal,
): Promise<{ request: ChatRequest; reports: Report[] }> {
  const pause = createPause();
  function maskText({ text, isJson }: RequestText, mask: Mask): Promise<string> {
    const maskAfterPause: Mask = async (text) => {
      await pause();
      signal.throwIfAborted();
      return mask(text);
    };
    return isJson ? maskJson(text, maskAfterPause) : maskAfterPause(text);
  }

  const texts = textsOf(request);
  const masked: string[] = [];
  const reports: Report[] = [];
  let lastWithFinding = 0;
  function report(found: Report): void {
    lastWithFinding = masked.length;
    reports.push(found);
  }
  for (const given of texts) {
    const { subject } = given;
    const mask: Mask = async (text) => (await screening.guard({ subject, text }, report)).text;
    masked.push(await maskText(given, mask));
  }

  // A value that a later text gives away by its name may stand in an earlier one without it.
  const maskAgain: Mask = async (text) =>
    (await maskLong(text, (piece) => screening.masking.maskAgain(piece))).text;
  for (let index = 0; index < lastWithFinding; index++) {
    masked[index] = await maskText({ ...texts[index]!, text: masked[index]! }, maskAgain);
  }
  const isChanged = texts.some(({ text }, index) => text !== masked[index]);
  return { request: isChanged ? withTexts(request, masked) : request, reports };
}

/**
 * Masks JSON value by value, so that it stays JSON, and a placeholder stands for a value as it is
 * meant and not as it is escaped. Text that is not JSON is masked as it is.
 */
async function maskJson(json: string, mask: Mask): Promise<string> {
  try {
    JSON.parse(json);
  } catch {
    return mask(json);
  }
  async function maskToken(token: string): Promise<string> {
    const value = valueOf(token);
    const masked = await mask(value);
    return masked === value ? token : JSON.stringify(masked);
  }
  let [masked, from] = ["", 0];
  for (const { 0: written, 1: name, 2: colon, 3: token = "", index } of json.matchAll(JSON_VALUE)) {
    masked += json.slice(from, index);
    from = index + written.length;
    // A password is known by its name, and once it is known it is masked wherever it stands.
    if (name && token.length <= MAX_NAMED_LENGTH) {
      const value = valueOf(token);
      await mask(name + colon + (value.includes('"') ? `'${value}'` : `"${value}"`));
    }
    if (name) masked += await maskToken(name) + colon;
    masked += await maskToken(token);
  }
  return masked + json.slice(from);
}

function valueOf(token: string): string {
  return token.startsWith('"') ? JSON.parse(token) : token;
}
