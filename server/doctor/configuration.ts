import { SettingError } from "../../runtime/settings.ts";
import { type ChatConfig, readFileConfig } from "../config/config.ts";
import type { FileConfig } from "../config/config_file.ts";
import { reasonOf } from "../errors.ts";
import { failed, ok, type Outcome, warning } from "./outcome.ts";

/** Reads the configuration file, and gives the one to try: that which is in use, if any is. */
export async function checkConfiguration(
  config: ChatConfig,
  inUse: FileConfig | undefined,
): Promise<Outcome & { file: FileConfig | undefined }> {
  try {
    const saved = await readFileConfig(config);
    const outcome = inUse && asText(inUse) !== asText(saved)
      ? warning(
        "the file has changed since the server read it",
        "send the server SIGHUP, and run the checks again",
      )
      : ok(
        config.readFile
          ? "the settings and the file are valid"
          : "the settings are valid, and there is no file",
      );
    return { ...outcome, file: inUse ?? saved };
  } catch (error) {
    const fix = inUse
      ? "correct that: the server keeps the file that it read last, but would not start again"
      : "correct that: until then the server does not start, and nothing in the file is tried";
    return { ...refused(error, fix), file: inUse };
  }
}

/** The outcome of settings or a file that the server would refuse. */
export function refused(error: unknown, fix: string): Outcome {
  return failed(error instanceof SettingError ? error.message : reasonOf(error), fix);
}

function asText(file: FileConfig): string {
  return JSON.stringify(file, (_key, value) => value instanceof Map ? [...value] : value);
}
