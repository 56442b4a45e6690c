/** Whether `value` is a JSON object. */
export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The value in `text`, or `undefined` if that is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Parses JSON that will be written again, so that a 64-bit id or bound is not rounded. */
export function parseExactly(json: string): unknown {
  // A reviver makes parsing over ten times as slow, and most JSON comes back the same without one.
  const parsed: unknown = JSON.parse(json);
  if (JSON.stringify(parsed) === json) return parsed;
  const { rawJSON } = JSON as JSON & { rawJSON(text: string): unknown };
  return JSON.parse(
    json,
    (_name, value, context?: { source: string }) =>
      typeof value === "number" ? rawJSON(context!.source) : value,
  );
}
