import type { TextScanner } from "../../sdk/guard/judgement.ts";
import type { Check } from "../api/doctor.ts";
import type { ChatConfig } from "../config/config.ts";
import type { FileConfig } from "../config/config_file.ts";
import { customScanner } from "../scanning/scanners.ts";
import type { Database } from "../store/database/database.ts";
import { allToolServers } from "../tools/config.ts";
import { checkDatabase } from "./database.ts";
import { checkIssuer } from "./issuer.ts";
import { type Outcome, toCheck } from "./outcome.ts";
import { checkProvider } from "./providers.ts";
import { checkCustomScanner, checkService } from "./scanner.ts";
import { checkConfiguration } from "./configuration.ts";
import { attempt, type Run, type Trial } from "./trial.ts";

/** What a running server works with. Its file may be an earlier one than that on the disk. */
export interface InUse {
  file: FileConfig;
  database: Database;
  scanner: TextScanner | undefined;
}

/**
 * Tries all that a server with this configuration depends on, and changes nothing. The checks run
 * side by side, and come in a fixed order, each as soon as those before it have come.
 */
export async function* examine(config: ChatConfig, run: Run, inUse?: InUse): AsyncGenerator<Check> {
  const { file, ...configuration } = await checkConfiguration(config, inUse?.file);
  const { oidc, scan } = config;
  const baseUrl = new URL(config.baseUrl);
  const toolServers = allToolServers(config.tools, file?.toolServers);
  const custom = inUse?.scanner && customScanner(inUse.scanner);
  const one = async (subject: string, check: (trial: Trial) => Promise<Outcome>) => [
    toCheck(subject, await attempt(run, check)),
  ];

  const started = [
    one("database", (trial) => checkDatabase(config.database, inUse?.database, trial)),
    ...Object.keys(file?.catalogue.providers ?? {})
      .map((id) => checkProvider(id, file!.catalogue, toolServers.length > 0, run)),
    oidc && checkIssuer(oidc, baseUrl, run),
    // Imported only now, because the MCP client is large.
    ...toolServers.map(async (server) =>
      (await import("./tool_servers.ts")).checkToolServer(server, baseUrl, run)
    ),
    scan && one("scanner", (trial) => checkService(scan, trial)),
    custom && one("custom scanner", (trial) => checkCustomScanner(custom, trial)),
  ];
  yield toCheck("configuration", configuration);
  for (const checks of started) yield* await checks ?? [];
}
