import { createProgramFetch } from "../../runtime/outgoing/settings.ts";
import { parseArgs } from "../../runtime/process.ts";
import type { ProgramEnvironment } from "../../runtime/program_environment.ts";
import { runService } from "../../runtime/service.ts";
import { readSecret } from "../../runtime/settings.ts";
import type { Signals } from "../../runtime/signals.ts";
import { withTraceparent } from "../../runtime/tracing/http.ts";
import type { GatewayConfig } from "../config/types.ts";
import { createGateway } from "../gateway.ts";
import { allowsInsecureHttp, configPath, readConfig } from "./inputs.ts";
import { traceRequests, watchRequests } from "./monitoring.ts";
import { PROGRAM } from "./program.ts";

/** Runs the gateway until it is told to stop. SIGHUP makes it read its file again. */
export async function serve(
  args: string[],
  environment: ProgramEnvironment,
  signals: Signals,
): Promise<void> {
  const path = configPath(parseArgs({ args, allowPositionals: true }).positionals);
  const initial = await readConfig(path, environment);
  const sessionSecret = readSecret(environment, "GATEWAY_SESSION_SECRET");
  const fetch = createProgramFetch(environment);

  const program = { ...PROGRAM, fetch };
  await runService(environment, signals, program, ({ url, log, metrics, tracer, draining }) => {
    const withAddress = (config: GatewayConfig) => ({ public_url: url, ...config });
    const gateway = createGateway(withAddress(initial), {
      fetch: tracer ? withTraceparent(fetch, tracer) : fetch,
      sessionSecret,
      environment,
      configPath: path,
      allowInsecureHttp: allowsInsecureHttp(environment),
      log,
      draining,
      onRequest: watchRequests(metrics, tracer),
    });
    environment.refuseMisspellings();

    const reloads = metrics?.counter("gateway_reloads_total", "Reloads, by outcome.", ["outcome"]);
    async function reload(): Promise<void> {
      try {
        const config = await readConfig(path, environment);
        gateway.reload(withAddress(config));
        reloads?.add({ outcome: "applied" });
        log("info", "reloaded", { routes: config.routes.length });
      } catch (error) {
        reloads?.add({ outcome: "refused" });
        log("error", "reload refused", { reason: (error as Error).message });
      }
    }
    // Reloads take turns, so that an older file never replaces a newer one.
    let lastReload = Promise.resolve();
    return {
      fetch: tracer ? traceRequests(gateway, tracer) : gateway,
      reload: () => void (lastReload = lastReload.then(reload)),
    };
  });
}
