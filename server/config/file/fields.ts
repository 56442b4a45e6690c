// The kinds of field that the sections of the configuration file share. A schema's message
// completes the sentence "FIELD ...", and never holds the value, which may be a misplaced secret.
import * as v from "valibot";
import type { Environment } from "../../../runtime/environment.ts";
import { groupsIn } from "../../../runtime/groups.ts";
import { readSecretSource } from "../../../runtime/secret_source.ts";
import { checkHeaderValue, httpUrl, SettingError } from "../../../runtime/settings.ts";
import type { TokenSourceOptions } from "../../../sdk/token_source.ts";
import { allowsInsecureHttp, requireProtection } from "../readers.ts";

/** The way to a field, such as `["models", 0, "id"]`. */
export type Path = (string | number)[];

/** What a section's reader works with. */
export interface FileContext {
  env: Environment;
  /** Where the file is. */
  file: string;
  /** A field as a message names it, with its file and line. */
  nameOf(path: Path): string;
}

/** Refuses the file because of one field. `problem` completes the sentence "FIELD ...". */
export function refuseField({ nameOf }: FileContext, path: Path, problem: string): never {
  throw new SettingError(`${nameOf(path)} ${problem}`);
}

/** A mapping with just these fields. */
export function mapping<const Entries extends v.ObjectEntries>(entries: Entries) {
  const names = Object.keys(entries).join(", ");
  return v.strictObject(entries, ({ expected }) => {
    if (expected === "never") return `is not a field here: use ${names}`;
    return expected !== "Object" ? "is missing" : `must be a mapping, whose fields can be ${names}`;
  });
}

/** `schema`, with the words that an editor shows for it. */
export function described<Schema extends v.GenericSchema>(schema: Schema, description: string) {
  return v.pipe(schema, v.description(description));
}

/** Any text. YAML takes some words for other things, such as 3.5 or true. */
export const text = v.string("must be text: put it in quotes");

/** A name, on one line. */
export const name = v.pipe(
  text,
  v.regex(/^\S(.*\S)?$/, "must be one line of text, with no space at its ends"),
  v.check((name) => !/\p{Cc}/u.test(name), "must have no tab or other control character"),
  v.maxLength(256, "must have at most 256 characters"),
);

export const flag = v.boolean("must be true or false");

export const headerName = v.pipe(text, v.regex(/^[A-Za-z][\w-]*$/, "is not a header's name"));

export const url = v.pipe(v.string("must be a URL"), v.trim(), httpUrl);

/** A whole number from 1 to `max`. */
export function count(max: number) {
  const message = `must be a whole number from 1 to ${max}, without quotes`;
  return v.pipe(
    v.number(message),
    v.integer(message),
    v.minValue(1, message),
    v.maxValue(max, message),
  );
}

export const groups = described(
  v.pipe(
    v.array(name, "must be a list, such as [staff]"),
    v.minLength(1, "must name a group; leave it out to mean everyone"),
  ),
  "The groups whose members may use it. Default: everyone.",
);

/** The groups of a field, in the form in which users have them. */
export function readGroups(names: string[] | undefined): string[] | undefined {
  return names && groupsIn(names);
}

const VARIABLE_HINT = "must be the name of a variable, in capitals";

export const secret = v.union(
  [
    mapping({ env: v.pipe(text, v.regex(/^[A-Z_][A-Z\d_]*$/, VARIABLE_HINT)) }),
    mapping({ file: name }),
  ],
  "must be { env: NAME } or { file: PATH }, as no secret belongs in this file",
);

/** The value of a secret. The path of its file starts at the configuration file's folder. */
export function readSecretField(
  context: FileContext,
  path: Path,
  source: v.InferOutput<typeof secret>,
): string {
  return readSecretSource(source, context.nameOf(path), context);
}

/** Reads a field's secret that is sent in a header as it is. */
export function readHeaderField(
  context: FileContext,
  path: Path,
  source: v.InferOutput<typeof secret>,
): string {
  return checkHeaderValue(readSecretField(context, path, source), context.nameOf(path));
}

export const scope = v.optional(described(text, "The scopes to ask for, separated by spaces."));

export const clientCredentials = mapping({
  token_url: url,
  client_id: name,
  client_secret: secret,
  scope,
  client_auth: v.optional(v.picklist(["post", "basic"], "must be post or basic")),
});

/** The OAuth client of a field. */
export function readClientCredentialsField(
  context: FileContext,
  path: Path,
  client: v.InferOutput<typeof clientCredentials>,
): TokenSourceOptions {
  requireProtection(context.env, context.nameOf([...path, "token_url"]), client.token_url);
  return {
    tokenEndpoint: client.token_url,
    clientId: client.client_id,
    clientSecret: readSecretField(context, [...path, "client_secret"], client.client_secret),
    scope: client.scope,
    clientAuthentication: client.client_auth,
    allowInsecureHttp: allowsInsecureHttp(context.env),
  };
}
