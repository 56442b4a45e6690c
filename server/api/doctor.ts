// What the doctor finds, as its routes send it. The server and the page both import these.

/** How a check can end, with its name on the page. Only `failed` makes the command fail. */
export const CHECK_STATUSES = {
  ok: "OK",
  warning: "Warning",
  failed: "Failed",
  skipped: "Not tried",
};

/** How a check ended. */
export type CheckStatus = keyof typeof CHECK_STATUSES;

/** One thing that was tried. Its texts are single lines, and hold no secret. */
export interface Check {
  /** Such as `database` or `model fast`. */
  subject: string;
  status: CheckStatus;
  /** What was found. */
  detail: string;
  /** What the operator can do about it. */
  fix: string | null;
  /** How many tokens it took, by the provider's count or else by estimate. */
  tokens: number;
}

/** One run of all the checks. */
export interface Checkup {
  checkedAt: string;
  checks: Check[];
}

/** How many checks ended in each way, and what they took, as one line. */
export function summarize(checks: Check[]): string {
  const counts = Object.entries(CHECK_STATUSES).flatMap(([status, label]) => {
    const { length } = checks.filter((check) => check.status === status);
    return length > 0 ? `${label}: ${length}.` : [];
  });
  return `${counts.join(" ")} Tokens used: ${tokensOf(checks)}.`;
}

/** How many tokens the checks took in all. */
export function tokensOf(checks: Check[]): number {
  return checks.reduce((sum, { tokens }) => sum + tokens, 0);
}
