import * as v from "valibot";
import { checkHeaderValue } from "../../../runtime/settings.ts";
import type { CatalogueConfig } from "../../models/catalogue.ts";
import type { ModelConfig } from "../../models/model.ts";
import {
  clientCredentials,
  count,
  described,
  type FileContext,
  headerName,
  mapping,
  type Path,
  readClientCredentialsField,
  readHeaderField,
  refuseField,
  secret,
  url,
} from "./fields.ts";

const SECRET_HEADER = /authorization|cookie|key$|token$|secret/i;

const provider = mapping({
  url: described(url, "The address that /chat/completions and /models are under."),
  api_key: v.optional(described(secret, "A static key.")),
  client_credentials: v.optional(
    described(clientCredentials, "An OAuth client, in place of a key."),
  ),
  headers: v.optional(described(
    v.record(
      headerName,
      v.union([v.string(), ...secret.options], "must be text, { env: NAME } or { file: PATH }"),
      "must be a mapping of names to values",
    ),
    "Further headers for each request.",
  )),
  first_token_seconds: v.optional(described(count(86_400), "How long the first token may take.")),
  stall_seconds: v.optional(described(count(86_400), "How long any later token may take.")),
});

/** The section `providers`. */
export const providersSchema = described(
  v.record(
    v.pipe(
      v.string(),
      v.regex(/^[A-Za-z][\w.-]{0,63}$/, "must be a letter, then letters, digits or . _ -"),
    ),
    provider,
    "must be a mapping of names to providers",
  ),
  "OpenAI-compatible servers, by a name of your choice.",
);

/** Reads the section. `defaults` holds what the `INFERENCE_*` settings say of every provider. */
export function readProviders(
  context: FileContext,
  section: v.InferOutput<typeof providersSchema>,
  defaults: ModelConfig,
): CatalogueConfig["providers"] {
  return Object.fromEntries(
    Object.entries(section).map(([name, written]) => {
      const at = (field: string): Path => ["providers", name, field];
      const { api_key: key, client_credentials: client } = written;
      if (key && client) refuseField(context, at("api_key"), "cannot go with client_credentials");
      return [name, {
        baseUrl: written.url,
        apiKey: key && readHeaderField(context, at("api_key"), key),
        clientCredentials: client &&
          readClientCredentialsField(context, at("client_credentials"), client),
        headers: readHeaders(context, at("headers"), written.headers),
        contextTokens: defaults.contextTokens,
        firstTokenMs: toMs(written.first_token_seconds) ?? defaults.firstTokenMs,
        stallMs: toMs(written.stall_seconds) ?? defaults.stallMs,
      }];
    }),
  );
}

function readHeaders(
  context: FileContext,
  path: Path,
  headers: v.InferOutput<typeof provider>["headers"] = {},
): Record<string, string> {
  return Object.fromEntries(
    Object.entries(headers).map(([name, written]) => {
      const field = [...path, name];
      const isLiteral = typeof written === "string";
      if (isLiteral && SECRET_HEADER.test(name)) {
        refuseField(context, field, "is a secret, so it must be { env: NAME } or { file: PATH }");
      }
      const value = isLiteral
        ? checkHeaderValue(written, context.nameOf(field))
        : readHeaderField(context, field, written);
      return [name.toLowerCase(), value];
    }),
  );
}

function toMs(seconds: number | undefined): number | undefined {
  return seconds && seconds * 1000;
}
