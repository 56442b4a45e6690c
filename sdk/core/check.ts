import * as v from "valibot";
import { invalidArgument } from "./errors.ts";
import type { JsonObject } from "./types.ts";

/**
 * Parses an argument, or throws an error that names the field at fault.
 *
 * @param action Completes "Cannot ...".
 * @param name What to call the argument as a whole.
 */
export function check<T>(
  schema: v.GenericSchema<unknown, T>,
  value: unknown,
  action: string,
  name = "options",
): T {
  const result = v.safeParse(schema, value, { abortEarly: true, message: describe });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const keys = issue.path?.map(({ key }) => key) ?? [];
  const field = (typeof keys[0] === "string" ? keys : [name, ...keys]).join(".");
  throw invalidArgument(`Cannot ${action}: ${field} ${issue.message}`);
}

/** Replaces valibot's messages, which quote the value. */
function describe({ input, expected }: v.BaseIssue<unknown>): string {
  if (expected === "never") return "is not a known field";
  return input === undefined ? "is required" : `must be of type ${expected}`;
}

/** Whether a value is an object with fields, rather than an array or a scalar. */
export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
