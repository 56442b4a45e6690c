import * as v from "valibot";
import type { Environment } from "../../runtime/environment.ts";
import {
  readHeaderSecret,
  readSetting,
  SettingError,
  type SettingSchema,
} from "../../runtime/settings.ts";
import type { DatabaseConfig } from "../store/database/database.ts";
import { requireProtection } from "./readers.ts";

const databaseUrl: SettingSchema<string> = v.pipe(
  v.string(),
  v.regex(/^(file|libsql|https?):./i, "must start with file:, libsql:// or https://"),
);

/** Reads where the data lives. The operator's commands need no other settings. */
export function readDatabaseConfig(env: Environment): DatabaseConfig {
  const url = readSetting(env, "DATABASE_URL", databaseUrl);
  const authToken = readHeaderSecret(env, "DATABASE_AUTH_TOKEN");
  if (!url) {
    if (authToken) throw new SettingError("DATABASE_AUTH_TOKEN is set, so also set DATABASE_URL");
    return { url: "file:data/chat.db" };
  }
  // The libSQL client speaks plain HTTP to a libsql: address with `tls=0`.
  const address = /[?&]tls=0\b/.test(url) ? url.replace(/^libsql:/i, "http:") : url;
  if (/^http:/i.test(address)) requireProtection(env, "DATABASE_URL", address);
  return { url, authToken };
}
