import * as v from "valibot";
import type { Environment } from "../../runtime/environment.ts";
import {
  httpUrl,
  readHeaderSecret,
  readSetting,
  SettingError,
  type SettingSchema,
  text,
} from "../../runtime/settings.ts";
import type { BackendConfig } from "../models/provider.ts";
import type { ModelConfig } from "../models/model.ts";
import { readClientCredentials } from "./client_credentials.ts";
import { readCount, readDuration, readFeature } from "./readers.ts";

const jsonObject: SettingSchema<Record<string, unknown>> = v.pipe(
  v.string(),
  v.startsWith("{", "must be a JSON object"),
  v.parseJson(undefined, "must be a JSON object"),
  v.record(v.string(), v.unknown()),
);

/** Whether the settings describe a provider, and not just defaults for those in the file. */
export function namesProvider(env: Environment): boolean {
  return ["BASE_URL", "MODEL", "API_KEY", "API_KEY_FILE", "TOKEN_URL", "PARAMETERS"]
    .some((name) => readSetting(env, `INFERENCE_${name}`, text));
}

/** Reads the provider that the settings describe, and how its models are asked. */
export function readInference(env: Environment): BackendConfig & ModelConfig {
  const baseUrl = readSetting(env, "INFERENCE_BASE_URL", httpUrl) ?? "http://127.0.0.1:11434/v1";
  const apiKey = readHeaderSecret(env, "INFERENCE_API_KEY");
  const clientCredentials = readFeature(
    env,
    "INFERENCE_TOKEN_URL",
    (env) => readClientCredentials(env, "INFERENCE"),
  );
  if (apiKey && clientCredentials) {
    throw new SettingError("Set INFERENCE_API_KEY or INFERENCE_TOKEN_URL, not both");
  }
  return {
    baseUrl,
    model: readSetting(env, "INFERENCE_MODEL", text),
    apiKey,
    clientCredentials,
    contextTokens: readCount(env, "INFERENCE_CONTEXT_TOKENS") ?? 16_384,
    firstTokenMs: readDuration(env, "INFERENCE_FIRST_TOKEN_SECONDS", 300),
    stallMs: readDuration(env, "INFERENCE_STALL_SECONDS", 120),
    parameters: readSetting(env, "INFERENCE_PARAMETERS", jsonObject),
  };
}
