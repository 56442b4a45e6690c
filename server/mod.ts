/**
 * The chat server as a function from `Request` to `Response`, for programs that serve it themselves.
 *
 * ```ts ignore
 * import { createChatServer, readConfig } from "@gatehouse/stack/server";
 *
 * const chat = await createChatServer(readConfig(Deno.env.get, "http://127.0.0.1:8000"));
 * Deno.serve(
 *   { hostname: "127.0.0.1", port: 8000 },
 *   (request, info) => chat.fetch(request, () => info.remoteAddr.hostname),
 * );
 * ```
 *
 * On Bun, serve it with `idleTimeout: 0`, and start the process with
 * `BUN_CONFIG_MAX_HTTP_REQUESTS=65535`: Bun otherwise runs only 256 requests to the model at once.
 *
 * @module
 */
export type { Clock } from "../runtime/clock.ts";
export type { Environment } from "../runtime/environment.ts";
export type { Log, LogFields } from "../runtime/log.ts";
export type { Counter, Histogram, Labels, Metrics } from "../runtime/metrics.ts";
export type { Handler } from "../runtime/serve.ts";
export type { SpanAttributes, SpanStart, Tracer, TraceSpan } from "../runtime/tracing/tracer.ts";
export type { Grounds, Judgement, Sample, TextScanner } from "../sdk/guard/judgement.ts";
export type { GuardAction, GuardOptions, GuardPattern } from "../sdk/guard/options.ts";
export type { InitOptions } from "../sdk/scan/request_types.ts";
export type { TokenSourceOptions } from "../sdk/token_source.ts";
export type { AccessPolicy } from "./auth/sso/claims.ts";
export type { OidcConfig } from "./auth/sso/config.ts";
export { type ChatServer, type ChatServerOptions, createChatServer } from "./server.ts";
export { type ChatConfig, type ChatLimits, readConfig } from "./config/config.ts";
export type { FileConfig } from "./config/config_file.ts";
export type { CatalogueConfig, ModelEntry } from "./models/catalogue.ts";
export type { BackendConfig } from "./models/provider.ts";
export type { ModelConfig, ModelTraits, Price } from "./models/model.ts";
export type { Patience } from "./models/stream.ts";
export type { ScanConfig } from "./scanning/scanners.ts";
export type { UserLimits } from "./turns/rules.ts";
export type { DatabaseConfig } from "./store/database/database.ts";
export type {
  ApprovalRule,
  OwnGrantConfig,
  TokenTarget,
  ToolAuth,
  ToolLimits,
  ToolRule,
  ToolsConfig,
  ToolServerConfig,
} from "./tools/config.ts";
