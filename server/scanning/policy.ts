import { LRUCache } from "lru-cache";
import { createGuard, type Guard } from "../../sdk/guard/guard.ts";
import type { TextScanner } from "../../sdk/guard/judgement.ts";
import { DEFAULT_ACTIONS, type GuardOptions } from "../../sdk/guard/options.ts";
import type { Surroundings } from "../surroundings.ts";
import { Masking, type Placeholder } from "./masking.ts";
import { customScanner, remoteScanner, type ScanConfig, type ScanIds } from "./scanners.ts";
import { type Report, Screening } from "./screening.ts";

/** What text is judged by. */
export interface PolicyConfig {
  /** The built-in guard's options, or `false` if it is off. */
  guard: GuardOptions | false;
  service?: ScanConfig | undefined;
  custom?: TextScanner | undefined;
}

/** The one policy for all text: the guard reads it first, then the service, then a custom scanner. */
export interface Policy {
  /** Whether there is any scanner after the guard. Only those read answers, or keep a text waiting. */
  hasScanners: boolean;
  /**
   * For conversations that the present guard has read, by their state: the `seq` of each message
   * that has anything to hide. It holds no text.
   */
  surveys: Surveys;
  /** Resumes the masking of a conversation that has these placeholders. */
  masking(placeholders: Placeholder[]): Masking;
  /** Starts to judge the texts of one turn, or of one request outside any conversation. */
  screening(ids: ScanIds, placeholders: Placeholder[]): Screening;
  /** Gives the guard other options, from the next turn on. */
  replace(guard: PolicyConfig["guard"]): Promise<void>;
}

type Surveys = LRUCache<string, Set<number>>;

const createSurveys = (): Surveys => new LRUCache({ max: 200 });

/** A guard that is off finds nothing new, but still hides what a conversation has hidden before. */
const OFF = Object.fromEntries(Object.keys(DEFAULT_ACTIONS).map((kind) => [kind, "off"]));

/** Creates the policy. It counts each verdict, and logs those that stop a text. */
export async function createPolicy(
  config: PolicyConfig,
  { fetch, log, metrics, monitor }: Surroundings,
): Promise<Policy> {
  const scanners = [
    ...config.service ? [remoteScanner(config.service, fetch)] : [],
    ...config.custom ? [customScanner(config.custom)] : [],
  ];
  const scans = metrics.counter("chat_scans_total", "Scans, by subject and verdict.", [
    "subject",
    "verdict",
  ]);
  let guard: Guard;

  function observe(turnId: string, report: Report): Report {
    const { scan: { subject, verdict }, detail: { source, scanId, reason } } = report;
    scans.add({ subject, verdict });
    if (verdict === "blocked" || verdict === "failed") {
      log("warn", `scan ${verdict}`, { turnId, subject, source, scanId, reason });
    }
    return report;
  }

  const policy: Policy = {
    hasScanners: scanners.length > 0,
    surveys: createSurveys(),
    masking: (placeholders) => new Masking(guard, placeholders),
    screening: (ids, placeholders) =>
      new Screening(
        policy.masking(placeholders),
        scanners.map(({ source, open }) => ({ source, scanner: open(ids) })),
        (report) => observe(ids.turnId, report),
        (source, subject, judge) => monitor.scan({ turnId: ids.turnId, source, subject }, judge),
      ),
    async replace(options) {
      guard = await createGuard(options || OFF as GuardOptions);
      policy.surveys = createSurveys();
    },
  };
  await policy.replace(config.guard);
  return policy;
}
