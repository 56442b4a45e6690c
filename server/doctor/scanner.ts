import type { Judgement } from "../../sdk/guard/judgement.ts";
import { type LaterScanner, remoteScanner, type ScanConfig } from "../scanning/scanners.ts";
import { failed, ok, type Outcome, quoted, warning } from "./outcome.ts";
import { type Trial, unreachable } from "./trial.ts";

const CORRECT_KEY =
  "correct SVC_AI_SEC_API_KEY or its token, and check that SVC_AI_SEC_API_ENDPOINT is its region's";
/** What to do, by the service's status. */
const FIXES = new Map([
  [400, "correct SCAN_PROFILE_NAME: the key's account must have a profile of that name"],
  [401, CORRECT_KEY],
  [403, CORRECT_KEY],
  [404, "correct SCAN_PROFILE_NAME, or SVC_AI_SEC_API_ENDPOINT, which takes no path"],
  [429, "raise the account's rate limit"],
]);

/** Has the scanning service judge one harmless question. */
export async function checkService(config: ScanConfig, trial: Trial): Promise<Outcome> {
  const judgement = await scanGreeting(remoteScanner(config, trial.fetch), trial);
  const last = trial.exchanges.at(-1);
  const fix = FIXES.get(last?.response?.status!) ??
    "check SVC_AI_SEC_API_ENDPOINT, and the state of the service";
  return unreachable(last, "SVC_AI_SEC_API_ENDPOINT") ??
    outcomeOf(judgement, `the profile ${quoted(config.profileName)}`, fix);
}

/** The same, for the scanner of a program that embeds the server. */
export async function checkCustomScanner(scanner: LaterScanner, trial: Trial): Promise<Outcome> {
  return outcomeOf(await scanGreeting(scanner, trial), "it", "correct the scanner of your program");
}

async function scanGreeting({ open }: LaterScanner, { signal }: Trial): Promise<Judgement> {
  const id = crypto.randomUUID();
  const scanner = open({ turnId: id, conversationId: id, userId: "gatehouse" });
  return await scanner.scan({ subject: "prompt", text: "Good morning." }, signal);
}

function outcomeOf({ verdict, reason }: Judgement, judge: string, fix: string): Outcome {
  if (verdict === "failed") return failed(reason ?? "it gave no verdict", fix);
  if (verdict === "allowed") return ok(`${judge} allowed a harmless question`);
  return warning(
    `${judge} ${verdict} a harmless question`,
    "check that its rules are as strict as you mean them to be",
  );
}
