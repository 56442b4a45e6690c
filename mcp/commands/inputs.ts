import type { Environment } from "../../runtime/environment.ts";
import { fileSize, readTextFile } from "../../runtime/files.ts";
import { readStandardInput } from "../../runtime/process.ts";
import { flag, readSecretFile, readSetting, SettingError } from "../../runtime/settings.ts";
import { parseConfig } from "../config/parse.ts";
import type { GatewayConfig } from "../config/types.ts";
import { loadGuard } from "../guard/load.ts";
import { membersOf } from "../json/members.ts";

const MAX_FILE_BYTES = 16 * 1024 * 1024;
const MAX_NESTING = 16;

/** Whether the operator accepts a realm that is reached over plain HTTP. */
export function allowsInsecureHttp(environment: Environment): boolean {
  return readSetting(environment, "ALLOW_INSECURE_HTTP", flag) ?? false;
}

/** The one file that a command works on. */
export function configPath(positionals: string[]): string {
  if (positionals.length > 1) throw new SettingError("Name one file: --help shows the usage");
  return positionals[0] ?? "gateway.json";
}

/** Reads and checks a gateway's configuration, the patterns of its guards included. */
export async function readConfig(path: string, environment: Environment): Promise<GatewayConfig> {
  if (fileSize(path) === undefined) {
    throw new SettingError(`${path} does not exist: the init command writes one (see --help)`);
  }
  const input = readJsonFile(path);
  try {
    const config = parseConfig(input, allowsInsecureHttp(environment));
    for (const { guard } of config.routes) if (guard) await loadGuard(guard);
    return config;
  } catch (cause) {
    throw new SettingError(`${path}: ${(cause as Error).message}`, { cause });
  }
}

/** Reads a JSON file in which no object names a field twice. */
export function readJsonFile(path: string): unknown {
  if ((fileSize(path) ?? 0) > MAX_FILE_BYTES) {
    throw new SettingError(`${path} is over ${MAX_FILE_BYTES} bytes`);
  }
  let json: string;
  let parsed: unknown;
  try {
    json = readTextFile(path);
  } catch (cause) {
    throw new SettingError(`Cannot read ${path}: it must be a readable UTF-8 file`, { cause });
  }
  if (!json.trim()) throw new SettingError(`${path} is empty`);
  try {
    parsed = JSON.parse(json);
  } catch (error) {
    // The parser quotes the text, which is a secret if the wrong file was named.
    const reason = (error as Error).message.replace(/(\.\.\.)?"[^]*"(\.\.\.)?/, "…");
    throw new SettingError(
      `${path} is not JSON (${reason}): look for a comment, a stray comma or a curly quote`,
    );
  }
  for (const { name, repeated } of membersOf(json, MAX_NESTING)) {
    if (repeated) throw new SettingError(`${path} has ${JSON.stringify(name)} twice in one object`);
  }
  return parsed;
}

/** Reads the secret in the file that `option` names, or on standard input when that is `-`. */
export async function readSecretOption(path: string, option: string): Promise<string> {
  const secret = path === "-" ? (await readStandardInput()).trim() : readSecretFile(path, option);
  if (!secret) throw new SettingError(`${option} is -, but standard input is empty`);
  if (!/^[ -~]+$/.test(secret)) {
    throw new SettingError(
      `${option} must hold the secret alone: one line of ASCII, saved as UTF-8`,
    );
  }
  return secret;
}

/** The value of an option that has no default. */
export function required(value: string | undefined, option: string): string {
  if (!value?.trim()) throw new SettingError(`${option} is required: --help shows the usage`);
  return value.trim();
}

/** The names in an option that may be repeated, or hold several with commas between. */
export function namesIn(values: string[]): string[] {
  return values.flatMap((value) => value.split(",")).map((name) => name.trim()).filter(Boolean);
}
