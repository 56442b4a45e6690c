import { createProgramFetch } from "../../runtime/outgoing/settings.ts";
import { loadEnvironment } from "../../runtime/program_environment.ts";
import { runService } from "../../runtime/service.ts";
import { SettingError } from "../../runtime/settings.ts";
import type { Signals } from "../../runtime/signals.ts";
import { reasonOf } from "../errors.ts";
import { createChatServer } from "../server.ts";
import { PROGRAM, readConfig } from "../config/config.ts";

/** Runs the chat server until it is told to stop. SIGHUP makes it read its file again. */
export async function serveChat(signals: Signals): Promise<void> {
  const environment = loadEnvironment();
  const fetch = createProgramFetch(environment);
  await runService(environment, signals, { ...PROGRAM, fetch }, async ({ url, ...context }) => {
    const { log, metrics } = context;
    const config = readConfig(environment, url);
    // The file is read first, so that the variables which it names count as settings.
    await config.readFile?.();
    environment.refuseMisspellings();
    const server = await createChatServer(config, { fetch, ...context });
    if (!config.readFile) return { ...server, reload: undefined };

    signals.reloadOnTerminal();
    const reloads = metrics?.counter("chat_reloads_total", "Reloads, by outcome.", ["outcome"]);
    async function reload(): Promise<void> {
      try {
        await server.reload();
        reloads?.add({ outcome: "applied" });
        log("info", "reloaded");
      } catch (error) {
        reloads?.add({ outcome: "refused" });
        const reason = error instanceof SettingError ? error.message : reasonOf(error);
        log("error", "reload refused", { reason });
      }
    }
    return { ...server, reload };
  });
}
