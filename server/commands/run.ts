import { fileSize } from "../../runtime/files.ts";
import { checkHealth } from "../../runtime/health.ts";
import { describeOperator } from "../../runtime/operator.ts";
import { createProgramFetch } from "../../runtime/outgoing/settings.ts";
import { loadEnvironment } from "../../runtime/program_environment.ts";
import { catchSignals } from "../../runtime/signals.ts";
import { VERSION } from "../../runtime/version.ts";
import { openRecord } from "../audit/record.ts";
import { PROGRAM } from "../config/config.ts";
import { findConfigFile } from "../config/config_file.ts";
import { readDatabaseConfig } from "../config/database.ts";
import { backUp, restore } from "../store/backup.ts";
import { databasePath } from "../store/database/connection.ts";
import { type Database, openDatabase } from "../store/database/database.ts";
import type { Actor } from "../store/record.ts";
import { AUDIT_USAGE, auditCommand } from "./audit.ts";
import { GUARD_USAGE, guardCommand } from "./guard.ts";
import { USER_USAGE, userCommand } from "./user.ts";

const HELP = `Usage: gatehouse [COMMAND]

Without a command, serves the chat. Settings come from the environment and from .env.

  doctor [--timeout SECONDS]           Try all that the server depends on, and say what to fix
${USER_USAGE}
${AUDIT_USAGE}
  backup FILE                          Copy the database to a new file, while it is in use
  restore FILE                         Make a backup the database, where there is none
${GUARD_USAGE}
  health                               Exit with 1 unless the server answers /healthz
  --help, --version`;

/** Runs one of the operator's commands, and gives what to print. */
export async function runCommand(command: string, args: string[]): Promise<string> {
  if ([command, ...args].some((word) => word === "--help" || word === "-h")) return HELP;
  if (command === "--version") return VERSION;
  if (command === "doctor") return await (await import("./doctor.ts")).doctorCommand(args);
  const environment = loadEnvironment();
  if (command === "health") return await checkHealth(environment, PROGRAM);
  if (command === "guard") {
    const file = await findConfigFile(environment)?.();
    return await guardCommand(args, file?.guard);
  }
  const config = readDatabaseConfig(environment);
  environment.refuseMisspellings();

  async function withDatabase(use: (database: Database) => Promise<string>): Promise<string> {
    const database = await openDatabase(config, { fetch: createProgramFetch(environment) });
    return await use(database).finally(database.close);
  }

  if (command === "user") {
    return withDatabase((database) => userCommand(openRecord(database).as(operator()), args));
  }
  if (command === "audit") {
    // Opening would create an empty database, whose record has no fault.
    const path = databasePath(config.url);
    if (path && !fileSize(path)) throw new Error(`There is no database at ${path}`);
    return withDatabase((database) => auditCommand(database, args));
  }
  const copy = command === "backup" ? backUp : command === "restore" ? restore : undefined;
  const [file, extra] = args;
  if (!copy || !file || extra) throw new Error(HELP);
  await copy(config.url, file, { actor: operator(), signal: catchSignals().stop });
  return "Done";
}

function operator(): Actor {
  const { name, host } = describeOperator();
  return { kind: "operator", name, address: host };
}
