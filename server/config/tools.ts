import type { Environment } from "../../runtime/environment.ts";
import { allOrNone, httpUrl, readHeaderSecret, readSetting } from "../../runtime/settings.ts";
import {
  DEFAULT_TOOL_SERVER,
  type ToolLimits,
  type ToolsConfig,
  type ToolServerConfig,
} from "../tools/config.ts";
import { readClientCredentials } from "./client_credentials.ts";
import { readCount, readDuration, readFeature } from "./readers.ts";

/** Reads the `MCP_*` settings. The limits need a server, which may be one of a configuration file. */
export function readTools(env: Environment, hasFile: boolean): ToolsConfig {
  const server = readFeature(env, "MCP_URL", readServer);
  if (!server && !hasFile) readFeature(env, "MCP_URL", (watched) => void readLimits(watched));
  return { ...readLimits(env), server };
}

function readServer(env: Environment): ToolServerConfig | undefined {
  const given = allOrNone({
    MCP_URL: readSetting(env, "MCP_URL", httpUrl),
    MCP_TOKEN_URL: readClientCredentials(env, "MCP", "mcp.invoke"),
  });
  const gatewayKey = readHeaderSecret(env, "MCP_GATEWAY_API_KEY");
  return given && {
    name: DEFAULT_TOOL_SERVER,
    url: given.MCP_URL,
    auth: { kind: "client_credentials", client: given.MCP_TOKEN_URL, gatewayKey },
    approve: "destructive",
  };
}

function readLimits(env: Environment): ToolLimits {
  return {
    maxRounds: readCount(env, "MCP_MAX_ROUNDS", 100) ?? 8,
    timeoutMs: readDuration(env, "MCP_TIMEOUT_SECONDS", 60),
    maxResultLength: readCount(env, "MCP_MAX_RESULT_CHARACTERS", 250_000) ?? 16_000,
  };
}
