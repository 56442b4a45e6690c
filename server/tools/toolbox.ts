import type { Monitor } from "../monitoring/monitor.ts";
import type { Caller } from "../store/logins.ts";
import { allToolServers, type ToolsConfig, type ToolServerConfig } from "./config.ts";
import { mayUseServer } from "./rules.ts";
import type { ToolServer, ToolServices } from "./server.ts";
import type { SessionOptions, ToolSession } from "./session.ts";

/** All the tool servers. */
export interface Toolbox {
  /** The servers that a caller may use. */
  serversFor(caller: Caller): ToolServer[];
  /** Opens a session that lasts until its signal aborts. */
  open(options: SessionOptions): Promise<ToolSession>;
  /** Takes the servers of the configuration file. Lists, tokens and verdicts are got anew. */
  replace(fromFile?: ToolServerConfig[]): Promise<void>;
  close(): Promise<void>;
}

/** Creates the toolbox, still empty. The MCP client is large, so it is loaded with the first server. */
export function createToolbox(
  config: ToolsConfig,
  services: ToolServices & { monitor: Monitor },
): Toolbox {
  let servers: ToolServer[] = [];
  const context = { ...services, limits: config, servers: () => servers };

  return {
    serversFor: (caller) => servers.filter(({ config }) => mayUseServer(config, caller)),
    open: async (options) => (await import("./session.ts")).openSession(context, options),
    async replace(fromFile) {
      const configs = allToolServers(config, fromFile);
      servers = await Promise.all(
        configs.map(async (each) => (await import("./server.ts")).createToolServer(each, services)),
      );
    },
    close: async () => void await Promise.all(servers.map((server) => server.close())),
  };
}
