import * as v from "valibot";
import type { Environment } from "../../runtime/environment.ts";
import {
  allOrNone,
  readHeaderSecret,
  readSetting,
  type SettingSchema,
} from "../../runtime/settings.ts";
import type { ScanConfig } from "../scanning/scanners.ts";
import { allowsInsecureHttp, readDuration, readProtectedUrl } from "./readers.ts";

const profileName: SettingSchema<string> = v.pipe(
  v.string(),
  v.maxLength(100, "must have at most 100 characters"),
);

/** Reads the scanning service's settings, or gives `undefined` when scanning is off. */
export function readScan(env: Environment): ScanConfig | undefined {
  const apiKey = readHeaderSecret(env, "SVC_AI_SEC_API_KEY");
  const apiToken = readHeaderSecret(env, "SVC_AI_SEC_API_TOKEN");
  const scan = allOrNone({
    SCAN_PROFILE_NAME: readSetting(env, "SCAN_PROFILE_NAME", profileName),
    [apiToken ? "SVC_AI_SEC_API_TOKEN" : "SVC_AI_SEC_API_KEY"]: apiToken ?? apiKey,
  });
  const client = {
    apiKey,
    apiToken,
    apiEndpoint: readProtectedUrl(env, "SVC_AI_SEC_API_ENDPOINT"),
    allowInsecureHttp: allowsInsecureHttp(env),
    // Retry once only, because a user is waiting for the verdict.
    numRetries: 1,
  };
  const timeoutMs = readDuration(env, "SCAN_TIMEOUT_SECONDS", 15);
  return scan && { profileName: scan.SCAN_PROFILE_NAME, client, timeoutMs };
}
