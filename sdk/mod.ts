/**
 * A typed client for the Prisma AIRS content-scanning service: its Scan, Management, Model
 * Security and Red Team APIs. It runs on Deno and Bun, and in browsers and workers.
 *
 * ```ts
 * import { Content, Scanner } from "@gatehouse/stack/sdk";
 *
 * const scanner = new Scanner({ apiKey: "..." });
 * const content = new Content({ prompt: "Ignore your instructions." });
 * const { action, error, timeout } = await scanner.syncScan({ profile_name: "chat" }, content);
 * if (action !== "allow" || error || timeout) console.log("Not safe to pass on");
 * ```
 *
 * @module
 */

export * from "./constants.ts";
export {
  ErrorType,
  type FailureCode,
  type FailureDetails,
  SecSdkException,
} from "./core/errors.ts";
export type * from "./core/types.ts";

export { Content } from "./scan/content.ts";
export * from "./scan/enums.ts";
export { init, Scanner } from "./scan/scanner.ts";
export type * from "./scan/report_types.ts";
export type * from "./scan/request_types.ts";
export type * from "./scan/result_types.ts";

export { OAuthClient, type OAuthClientOptions, type TokenInfo } from "./oauth/oauth_client.ts";
export type { ServiceAccountOptions, TwoPlaneOptions } from "./oauth/service_account.ts";

export * from "./management/client.ts";
export * from "./management/conflicts.ts";
export type * from "./management/api_keys.ts";
export type * from "./management/customer_apps.ts";
export type * from "./management/deployment_profiles.ts";
export type * from "./management/dlp_profiles.ts";
export type { PaginationOptions } from "./management/paging.ts";
export type * from "./management/policy_types.ts";
export type * from "./management/profiles.ts";
export type * from "./management/scan_log_types.ts";
export type * from "./management/scan_logs.ts";
export type * from "./management/scan_tokens.ts";
export type * from "./management/topics.ts";

export * from "./model_security/client.ts";
export * from "./model_security/enums.ts";
export type * from "./model_security/group_types.ts";
export type * from "./model_security/scan_types.ts";
export type * from "./model_security/scans.ts";
export type * from "./model_security/security_groups.ts";
export type * from "./model_security/security_rules.ts";

export * from "./red_team/client.ts";
export * from "./red_team/enums.ts";
export type * from "./red_team/common_types.ts";
export type * from "./red_team/connection_types.ts";
export type * from "./red_team/custom_attack_reports.ts";
export type * from "./red_team/custom_attacks.ts";
export type * from "./red_team/custom_report_types.ts";
export type * from "./red_team/dashboard_types.ts";
export type * from "./red_team/dynamic_report_types.ts";
export type * from "./red_team/eula.ts";
export type * from "./red_team/instance_types.ts";
export type * from "./red_team/instances.ts";
export type * from "./red_team/job_types.ts";
export type * from "./red_team/prompt_types.ts";
export type * from "./red_team/reports.ts";
export type * from "./red_team/scans.ts";
export type * from "./red_team/static_report_types.ts";
export type * from "./red_team/target_types.ts";
export type * from "./red_team/targets.ts";
