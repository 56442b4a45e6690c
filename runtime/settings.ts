import * as v from "valibot";
import type { Environment } from "./environment.ts";
import { readTextFile } from "./files.ts";

/** A setting is wrong. The message names it and the fix, and never holds its value. */
export class SettingError extends Error {
  /** The name that stack traces show. */
  override readonly name = "SettingError";
}

/** Turns a setting's text into its value. Its messages complete the sentence "NAME ...". */
export type SettingSchema<T> = v.GenericSchema<string, T>;

/** Any text. */
export const text: SettingSchema<string> = v.string();

/** `true` or `false`, as people spell them. */
export const flag: SettingSchema<boolean> = v.pipe(
  v.string(),
  v.toLowerCase(),
  v.picklist(["true", "1", "yes", "on", "false", "0", "no", "off"], "must be true or false"),
  v.transform((word) => ["true", "1", "yes", "on"].includes(word)),
);

/** An `http:` or `https:` URL, kept as written. */
export const httpUrl: SettingSchema<string> = v.pipe(
  v.string(),
  v.check(
    (url) => /^https?:\/\//i.test(url) && URL.canParse(url),
    "must be a URL that starts with http:// or https://",
  ),
  v.check((url) => !URL.parse(url)?.password, "must not hold a password"),
);

/** Words separated by commas or spaces. */
export const list: SettingSchema<string[]> = v.pipe(
  v.string(),
  v.transform((words) => words.split(/[\s,]+/).filter(Boolean)),
);

/** A whole number from `min` to `max`. */
export function integer(min: number, max: number): SettingSchema<number> {
  const message = `must be a whole number from ${min} to ${max}`;
  return v.pipe(
    v.string(),
    v.digits(message),
    v.transform(Number),
    v.minValue(min, message),
    v.maxValue(max, message),
  );
}

/** Reads one setting. A blank one counts as unset. */
export function readSetting<T>(
  environment: Environment,
  name: string,
  schema: SettingSchema<T>,
): T | undefined {
  const written = environment(name)?.trim();
  if (!written) return undefined;
  const result = v.safeParse(schema, written);
  if (!result.success) throw new SettingError(`${name} ${result.issues[0].message}`);
  return result.output;
}

/** Reads a secret from `NAME`, or from the file that `NAME_FILE` names. */
export function readSecret(environment: Environment, name: string): string | undefined {
  const direct = readSetting(environment, name, text);
  const path = readSetting(environment, `${name}_FILE`, text);
  if (direct && path) throw new SettingError(`Set ${name} or ${name}_FILE, not both`);
  const secret = path ? readSecretFile(path, `${name}_FILE`) : direct;
  return secret && checkSecret(secret, name);
}

/** Reads a secret that is sent in a header as it is. */
export function readHeaderSecret(environment: Environment, name: string): string | undefined {
  const secret = readSecret(environment, name);
  return secret && checkHeaderValue(secret, name);
}

/** Refuses what would fail each request as if its peer were down, such as a key in curly quotes. */
export function checkHeaderValue(value: string, name: string): string {
  if (/[^ -~]/.test(value)) {
    throw new SettingError(`${name} must be one line of ASCII, as it goes in a header`);
  }
  return value;
}

/** Refuses a secret with invisible characters, because `Headers` would quote it in its error. */
export function checkSecret(secret: string, name: string): string {
  if (/[\p{Cc}\p{Cf}]/u.test(secret)) {
    throw new SettingError(`${name} must be one line of text, with no invisible characters`);
  }
  return secret;
}

/** Reads a file that holds one secret. `source` is the setting or option that named the file. */
export function readSecretFile(path: string, source: string): string {
  let secret: string;
  try {
    secret = readTextFile(path).trim();
  } catch (cause) {
    throw new SettingError(`${source} must name a readable UTF-8 file`, { cause });
  }
  if (!secret) throw new SettingError(`${source} names an empty file: put the secret in it`);
  return secret;
}

/** Settings that only work together: all of them, or `undefined` when none is set. */
export function allOrNone<T extends Record<string, unknown>>(
  group: T,
): { [K in keyof T]: NonNullable<T[K]> } | undefined {
  const names = Object.keys(group);
  const missing = names.filter((name) => group[name] === undefined);
  if (missing.length === names.length) return undefined;
  if (missing.length === 0) return group as { [K in keyof T]: NonNullable<T[K]> };
  const given = names.find((name) => group[name] !== undefined);
  throw new SettingError(`${given} is set, so also set ${missing.join(" and ")}`);
}
