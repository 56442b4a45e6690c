import type { ClientOptions, RequestOptions, WaitOptions } from "../core/types.ts";

/** How to reach the Scan API. A key, a token or both are needed. */
export interface InitOptions extends ClientOptions {
  /** The API key. Default: `SVC_AI_SEC_API_KEY`. */
  apiKey?: string | undefined;
  /** A bearer token. Default: `SVC_AI_SEC_API_TOKEN`. */
  apiToken?: string | undefined;
  /** The region's address. Default: `SVC_AI_SEC_API_ENDPOINT`, then the US region. */
  apiEndpoint?: string | undefined;
}

/** The security profile to scan against, by id or by name. */
export interface AiProfile {
  /** The profile's UUID. */
  profile_id?: string;
  /** The profile's name, of at most 100 characters. */
  profile_name?: string;
}

/** What to record with a scan. */
export interface SyncScanOptions extends RequestOptions {
  /** Your id for a prompt and its response, of at most 100 characters. */
  trId?: string | undefined;
  /** Your id for the conversation, of at most 100 characters. */
  sessionId?: string | undefined;
  /** Where the content came from. */
  metadata?: Metadata | undefined;
}

/** Where scanned content came from. */
export interface Metadata {
  /** The application. */
  app_name?: string;
  /** The person using it. */
  app_user?: string;
  /** The model behind it. */
  ai_model?: string;
  /** The person's IP address. */
  user_ip?: string;
  /** The agent, if one is involved. */
  agent_meta?: AgentMeta;
}

/** The agent that scanned content came from. */
export interface AgentMeta {
  /** Its id. */
  agent_id?: string;
  /** Its version. */
  agent_version?: string;
  /** Its Amazon Resource Name. */
  agent_arn?: string;
}

/** A tool call, its result, or both. */
export interface ToolEvent {
  /** Which tool it was. */
  metadata?: ToolEventMetadata;
  /** What the tool was given, as JSON text. */
  input?: string;
  /** What the tool returned, as JSON text. */
  output?: string;
}

/** Which tool an event is about. */
export interface ToolEventMetadata {
  /** The protocol, such as `mcp`. */
  ecosystem: string;
  /** The protocol's method, such as `tools/call`. */
  method: string;
  /** The server that has the tool. */
  server_name: string;
  /** The tool's name. */
  tool_invoked?: string;
}

/** The parts of a {@linkcode Content}. At least one must not be empty. */
export interface ContentOptions {
  /** What the model was asked, up to 2 MiB. */
  prompt?: string | undefined;
  /** What it answered, up to 2 MiB. */
  response?: string | undefined;
  /** The material that the answer should rest on, up to 100 MiB. */
  context?: string | undefined;
  /** Code from the prompt, up to 2 MiB. */
  codePrompt?: string | undefined;
  /** Code from the answer, up to 2 MiB. */
  codeResponse?: string | undefined;
  /** A tool call or its result. */
  toolEvent?: ToolEvent | undefined;
}

/** A {@linkcode Content} as it crosses the wire. */
export interface ScanRequestContentsInner {
  /** What the model was asked. */
  prompt?: string;
  /** What it answered. */
  response?: string;
  /** The material that the answer should rest on. */
  context?: string;
  /** Code from the prompt. */
  code_prompt?: string;
  /** Code from the answer. */
  code_response?: string;
  /** A tool call or its result. */
  tool_event?: ToolEvent;
}

/** One scan, as it crosses the wire. */
export interface ScanRequest {
  /** Your id for a prompt and its response. */
  tr_id?: string;
  /** Your id for the conversation. */
  session_id?: string;
  /** The profile to scan against. */
  ai_profile: AiProfile;
  /** Where the content came from. */
  metadata?: Metadata;
  /** Only the last item is scanned; those before it are its history. */
  contents: ScanRequestContentsInner[];
}

/** One scan in an asynchronous batch. */
export interface AsyncScanObject {
  /** Your number for it, unique in the batch. Its result carries the same one. */
  req_id: number;
  /** The scan. */
  scan_req: ScanRequest;
}

/** How far a wait for scans has come. */
export interface ScanProgress {
  /** How many have a verdict. */
  completed: number;
  /** How many have been submitted so far. */
  total: number;
}

/** How to scan many items. */
export interface ScanAllOptions extends WaitOptions<ScanProgress> {
  /** Your id for the whole run, of at most 100 characters. */
  sessionId?: string | undefined;
  /** Where the items came from. */
  metadata?: Metadata | undefined;
}
