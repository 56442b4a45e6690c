import type { Environment } from "../../runtime/environment.ts";
import type { Log } from "../../runtime/log.ts";
import type { Metrics } from "../../runtime/metrics.ts";
import { onSignal, parseArgs } from "../../runtime/process.ts";
import { runService } from "../../runtime/service.ts";
import { readSecret } from "../../runtime/settings.ts";
import type { GatewayConfig } from "../config.ts";
import type { RequestRecord } from "../exchange.ts";
import { createGateway } from "../gateway.ts";
import { allowsInsecureHttp, configPath, readConfig } from "./inputs.ts";

const DEFAULT_PORT = 8001;

/** Runs the gateway until it is told to stop. SIGHUP makes it read its file again. */
export async function serve(args: string[], environment: Environment): Promise<void> {
  const path = configPath(parseArgs({ args, allowPositionals: true }).positionals);
  const initial = readConfig(path, environment);
  const sessionSecret = readSecret(environment, "GATEWAY_SESSION_SECRET");

  await runService(environment, DEFAULT_PORT, ({ url, log, metrics }) => {
    const withAddress = (config: GatewayConfig) => ({ public_url: url, ...config });
    const gateway = createGateway(withAddress(initial), {
      sessionSecret,
      allowInsecureHttp: allowsInsecureHttp(environment),
      log: environment("METRICS_PORT") ? counted(log, metrics) : log,
    });

    const reloads = metrics.counter("gateway_reloads_total", "Reloads, by outcome.");
    onSignal("SIGHUP", () => {
      try {
        const config = readConfig(path, environment);
        gateway.reload(withAddress(config));
        reloads.add({ outcome: "applied" });
        log("info", "reloaded", { routes: config.routes.length });
      } catch (error) {
        reloads.add({ outcome: "refused" });
        log("error", "reload refused", { reason: (error as Error).message });
      }
    });
    return { fetch: gateway };
  });
}

/** Counts the requests that pass through `log`, so that metrics and log cannot disagree. */
function counted(log: Log, metrics: Metrics): Log {
  const requests = metrics.counter("gateway_requests_total", "Requests, by route and status.");
  const seconds = metrics.counter("gateway_wait_seconds_total", "Time until answers began.");
  return (level, message, fields) => {
    if (message === "request") {
      const { route = "", status, durationMs } = fields as RequestRecord;
      requests.add({ route, status });
      if (durationMs > 0) seconds.add({ route }, durationMs / 1000);
    }
    log(level, message, fields);
  };
}
