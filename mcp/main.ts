#!/usr/bin/env -S bun --no-env-file
/**
 * The gateway as a program, with the commands that operate it. `--help` lists them.
 *
 * @example
 * ```sh
 * bun run mcp/main.ts init --issuer https://auth.example/realms/main --workspace ws-1 \
 *   --upstream http://127.0.0.1:9000/mcp
 * bun run mcp/main.ts gateway.json
 * ```
 *
 * @module
 */

import { tuneBunForServing } from "../runtime/bun_settings.ts";
import { writeStandardOutput } from "../runtime/output.ts";
import { runMain } from "../runtime/process.ts";
import { loadEnvironment } from "../runtime/program_environment.ts";
import { catchSignals } from "../runtime/signals.ts";
import { VERSION } from "../runtime/version.ts";
import { USAGE } from "./commands/usage.ts";

await runMain(async (args) => {
  if (args.includes("--help") || args.includes("-h")) return writeStandardOutput(USAGE);
  if (args.includes("--version")) return writeStandardOutput(`${VERSION}\n`);

  const [command, ...rest] = args;
  // A command is imported when it is chosen, so that a serving gateway catches its signals early,
  // and does not keep the MCP client library in memory.
  switch (command) {
    case "init":
      return await (await import("./commands/init.ts")).init(rest, loadEnvironment());
    case "key":
      return await (await import("./commands/key.ts")).key(rest);
    case "check":
      return await (await import("./commands/check/run.ts")).check(rest, loadEnvironment());
    case "health":
      return await (await import("./commands/health.ts")).health(loadEnvironment());
    default: {
      tuneBunForServing();
      const signals = catchSignals({ reloads: true });
      const { serve } = await import("./commands/serve.ts");
      return await serve(args, loadEnvironment(), signals);
    }
  }
});
