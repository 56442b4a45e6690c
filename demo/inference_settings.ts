import { resolve } from "node:path";
import type { Environment } from "../runtime/environment.ts";
import { readInference } from "../server/config/inference.ts";

/** The settings of the caller's own backend, for a server in another folder; none if they have none. */
export function inferenceSettings(environment: Environment) {
  if (!environment("INFERENCE_BASE_URL")) return undefined;
  const settings: Record<string, string> = {};
  // The server's own reader says which settings there are.
  readInference((name) => {
    const value = environment(name)?.trim();
    if (value) settings[name] = name.endsWith("_FILE") ? resolve(value) : value;
    return value;
  });
  return settings;
}
