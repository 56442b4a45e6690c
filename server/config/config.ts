import * as v from "valibot";
import type { Environment } from "../../runtime/environment.ts";
import {
  flag,
  httpUrl,
  integer,
  readSetting,
  SettingError,
  type SettingSchema,
  text,
} from "../../runtime/settings.ts";
import { isLoopback } from "../../runtime/urls.ts";
import type { OidcConfig } from "../auth/sso/config.ts";
import { MEGABYTE } from "../files/limits.ts";
import type { BackendConfig } from "../models/provider.ts";
import { DEFAULT_PROVIDER, type ModelConfig } from "../models/model.ts";
import type { ScanConfig } from "../scanning/scanners.ts";
import type { UserLimits } from "../turns/rules.ts";
import type { DatabaseConfig } from "../store/database/database.ts";
import type { ToolsConfig } from "../tools/config.ts";
import { type FileConfig, findConfigFile } from "./config_file.ts";
import { readDatabaseConfig } from "./database.ts";
import { readInference } from "./inference.ts";
import { readCount, readDuration, readFeature } from "./readers.ts";
import { readScan } from "./scanning.ts";
import { readOidc } from "./sso.ts";
import { readTools } from "./tools.ts";

/** What users may do, and how far one turn may go. */
export interface ChatLimits extends UserLimits {
  /** The longest answer, in characters. */
  answerLength: number;
  /** The longest turn. */
  turnMs: number;
  /** How much each user's files may take. */
  storageBytes: number;
}

/** Everything about a chat server that an operator decides. */
export interface ChatConfig {
  /** The origin that users reach it at. */
  baseUrl: string;
  /** How many proxies in front of it append to `X-Forwarded-For`. */
  trustedProxies: number;
  /** Where the data lives. */
  database: DatabaseConfig;
  /** Reads the configuration file, if there is one: at start-up, and at each reload. */
  readFile?: (() => Promise<FileConfig>) | undefined;
  /** The provider to use without a file, and how its models are asked. */
  inference: BackendConfig & ModelConfig;
  /** The `system` message of each new conversation. */
  systemPrompt: string;
  /** The limits. */
  limits: ChatLimits;
  /** How many days after its last message a conversation is erased. */
  retentionDays?: number | undefined;
  /** Whether users may share conversations, and open what was shared. Default: `true`. */
  sharing?: boolean | undefined;
  /** Single sign-on. */
  oidc?: OidcConfig | undefined;
  /** Tools. */
  tools: ToolsConfig;
  /** Whether the built-in guard is on. Default: `true`. */
  guard?: boolean | undefined;
  /** The scanning service. */
  scan?: ScanConfig | undefined;
}

/** The chat server's name in traces, and the default of `PORT`. */
export const PROGRAM = { name: "gatehouse", defaultPort: 8000 };

const origin: SettingSchema<string> = v.pipe(
  httpUrl,
  v.check((url) => URL.parse(url)?.href === `${URL.parse(url)?.origin}/`, "must have no path"),
  v.transform((url) => new URL(url).origin),
);

const money: SettingSchema<number> = v.pipe(
  v.string(),
  // Two decimals at most, so that 1.000 cannot be read as one where a thousand was meant.
  v.regex(/^\d{1,9}(\.\d\d?)?$/, "must be an amount such as 25 or 12.50"),
  v.transform(Number),
);

/**
 * Reads the settings. `listeningUrl` is the default of `BASE_URL`, if it is on loopback.
 *
 * Every setting is looked up, whatever the others say, so the caller can learn their names.
 */
export function readConfig(env: Environment, listeningUrl: string): ChatConfig {
  const listening = new URL(listeningUrl);
  const baseUrl = readSetting(env, "BASE_URL", origin) ??
    (isLoopback(listening.hostname) ? listening.origin : undefined);
  if (!baseUrl) {
    throw new SettingError("HOST is not loopback, so set BASE_URL to the address that users type");
  }
  const readFile = findConfigFile(env);
  return {
    baseUrl,
    // This server has no TLS of its own, so an https address means a proxy.
    trustedProxies: readSetting(env, "TRUSTED_PROXIES", integer(0, 10)) ??
      (baseUrl.startsWith("https:") ? 1 : 0),
    database: readDatabaseConfig(env),
    readFile,
    inference: readInference(env),
    systemPrompt: readSetting(env, "SYSTEM_PROMPT", text) ??
      "You are a helpful assistant. Answer clearly, and say so when you are not sure.",
    limits: {
      streams: readCount(env, "CHAT_MAX_STREAMS_PER_USER") ?? 8,
      turnsPerMinute: readCount(env, "CHAT_MAX_TURNS_PER_MINUTE") ?? 60,
      dailyTokens: readCount(env, "CHAT_DAILY_TOKENS"),
      monthlyBudget: readSetting(env, "CHAT_MONTHLY_BUDGET", money),
      answerLength: readCount(env, "CHAT_MAX_ANSWER_CHARACTERS", 4_000_000) ?? 262_144,
      turnMs: readDuration(env, "CHAT_MAX_TURN_SECONDS", 1800),
      storageBytes: (readCount(env, "CHAT_MAX_STORAGE_MB_PER_USER", 1e6) ?? 500) * MEGABYTE,
    },
    retentionDays: readCount(env, "CHAT_RETENTION_DAYS", 36_500),
    sharing: readSetting(env, "CHAT_SHARING", flag),
    oidc: readFeature(env, "OIDC_ISSUER", readOidc),
    tools: readTools(env, readFile !== undefined),
    guard: readSetting(env, "GUARD", flag),
    scan: readFeature(env, "SCAN_PROFILE_NAME", readScan),
  };
}

/** Reads the configuration file. Without one, the provider of the settings is all that there is. */
export async function readFileConfig({ readFile, inference }: ChatConfig): Promise<FileConfig> {
  return await readFile?.() ?? { catalogue: { providers: { [DEFAULT_PROVIDER]: inference } } };
}
