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
