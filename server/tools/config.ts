import type { TokenSourceOptions } from "../../sdk/token_source.ts";

/** How far the use of tools may go, at any server. */
export interface ToolLimits {
  /** How many times in a turn the model may call tools. */
  maxRounds: number;
  /** How long one call may take. */
  timeoutMs: number;
  /** How much of a result the model gets. */
  maxResultLength: number;
}

/** The limits, and the tool server that the `MCP_*` settings name. */
export interface ToolsConfig extends ToolLimits {
  /** It comes before those of the configuration file. */
  server?: ToolServerConfig | undefined;
}

/** A tool server, and who may use it. */
export interface ToolServerConfig {
  /** What the record, the API and the page call it. */
  name: string;
  /** Where MCP requests are sent. */
  url: string;
  /** Whose credential goes with them. */
  auth: ToolAuth;
  /** The groups whose members may use it. Default: everyone. */
  groups?: string[] | undefined;
  /** Which calls wait for their user's approval. */
  approve: ApprovalRule;
  /** The rules of single tools, by the server's own names for them. */
  tools?: ReadonlyMap<string, ToolRule> | undefined;
}

/**
 * Which calls wait: those of every tool not marked `readOnlyHint`, only of those marked
 * `destructiveHint`, all, or none.
 */
export type ApprovalRule = "writes" | "destructive" | "always" | "never";

/** What holds for one tool. */
export interface ToolRule {
  /** A user needs one of these, as well as one of the server's. */
  groups?: string[] | undefined;
  /** Takes the place of the server's rule. */
  approve?: ApprovalRule | undefined;
}

/** The ways to prove who is calling. */
export type ToolAuth =
  | { kind: "none" }
  | { kind: "header"; header: string; value: string }
  | { kind: "client_credentials"; client: TokenSourceOptions; gatewayKey?: string | undefined }
  | { kind: "exchange" } & TokenTarget
  | { kind: "oauth" } & OwnGrantConfig;

/** What a token is asked for. */
export interface TokenTarget {
  /** The identity provider's name for the tool server. */
  audience?: string | undefined;
  /** The scopes, separated by spaces. */
  scope?: string | undefined;
  /** The resource indicator (RFC 8707). */
  resource?: string | undefined;
}

/** How users connect their own accounts. */
export interface OwnGrantConfig extends Omit<TokenTarget, "audience"> {
  /** Our client at the authorization server. Without one, we register there. */
  clientId?: string | undefined;
  /** That client's secret, if it has one. */
  clientSecret?: string | undefined;
  /** What the users' tokens are encrypted with. */
  tokenKey: string;
  /** Accepts plain HTTP to an authorization server on another host. */
  allowInsecureHttp: boolean;
}

/** The name of the server that the `MCP_*` settings name. */
export const DEFAULT_TOOL_SERVER = "default";

/** Every tool server: that of the settings, and then those of the configuration file. */
export function allToolServers(
  { server }: ToolsConfig,
  fromFile: ToolServerConfig[] = [],
): ToolServerConfig[] {
  return server ? [server, ...fromFile] : fromFile;
}
