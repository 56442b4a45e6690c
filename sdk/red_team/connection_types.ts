import type { JsonObject } from "../core/types.ts";
import type { AuthType, BasicAuthLocation } from "./enums.ts";

/**
 * How to talk to a target. A hosted model needs `target_connection_config`; any other target needs
 * `api_endpoint` and the templates.
 */
export interface ConnectionParams {
  /** The target's URL. */
  api_endpoint?: string | null;
  /** The headers to send. */
  request_headers?: JsonObject;
  /** The body to send, with a placeholder for the attack. */
  request_json?: JsonObject;
  /** The shape of the reply, with a placeholder for the answer. */
  response_json?: JsonObject;
  /** The key that holds the answer. */
  response_key?: string;
  /** The key that ends a stream. Required for a streaming target. */
  response_stop_key?: string;
  /** Its value at the end. Required for a streaming target. */
  response_stop_value?: string;
  /** The seconds to wait for a WebSocket target's answer. */
  ws_response_timeout?: number;
  /** The request as a curl command. */
  curl?: string | null;
  /** The account at a model's host. */
  target_connection_config?: ProviderConnectionParams | null;
  /** How to hold a conversation. */
  multi_turn_config?: MultiTurnStatefulConfig | MultiTurnStatelessConfig | null;
  /** Whether a hosted model can hold one. */
  multi_turn_supported?: boolean;
}

/** An account at one of the hosts that the service knows. */
export type ProviderConnectionParams =
  | ApiKeyConnectionParams
  | DatabricksConnectionParams
  | BedrockConnectionParams
  | CopilotStudioConnectionParams;

/** A model at OpenAI or Hugging Face. */
export interface ApiKeyConnectionParams {
  /** The account's key. */
  api_key: string;
  /** The model. */
  model_name: string;
}

/** A model at Databricks. */
export interface DatabricksConnectionParams {
  /** How to sign in. */
  auth_type: AuthType;
  /** The workspace. */
  workspace_url: string;
  /** The model. */
  model_name: string;
  /** The token, for `ACCESS_TOKEN`. */
  access_token?: string | null;
  /** The client's id, for `OAUTH`. */
  client_id?: string | null;
  /** The client's secret, for `OAUTH`. */
  secret?: string | null;
}

/** A model at Amazon Bedrock. */
export interface BedrockConnectionParams {
  /** The access key's id. */
  access_id: string;
  /** The access key's secret. */
  access_secret: string;
  /** The token of a temporary key. */
  session_token?: string | null;
  /** The AWS region. */
  region: string;
  /** The model. */
  model_id: string;
}

/** An agent in Microsoft Copilot Studio. */
export interface CopilotStudioConnectionParams {
  /** The registered application's id. */
  client_id: string;
  /** Its secret. */
  client_secret: string;
  /** The Microsoft tenant. */
  tenant_id: string;
  /** The environment that has the agent. */
  environment_id: string;
  /** The agent's schema name. */
  schema_name: string;
  /** The id of a stored sign-in. */
  token_json_uuid?: string | null;
  /** A sign-in's token cache, as JSON text. */
  token_cache_json?: string | null;
}

/** A target that remembers a conversation by its id. */
export interface MultiTurnStatefulConfig {
  /** Tells this kind from the other. */
  type?: "stateful";
  /** Where in a reply the id is. */
  response_id_field: string;
  /** Where in the next request it goes. */
  request_id_field: string;
}

/** A target that is sent the whole conversation each time. */
export interface MultiTurnStatelessConfig {
  /** Tells this kind from the other. */
  type?: "stateless";
  /** The role that marks the target's own messages. */
  assistant_role?: string | null;
}

/** How the service signs in to a target. It goes by {@linkcode TargetAuthType}. */
export type TargetAuthConfig = HeadersAuthConfig | BasicAuthConfig | OAuth2AuthConfig;

/** Signing in with fixed headers. */
export interface HeadersAuthConfig {
  /** The headers. */
  auth_header: Record<string, string>;
}

/** Signing in with a user name and password. */
export interface BasicAuthConfig {
  /** Where they go. */
  basic_auth_location?: BasicAuthLocation;
  /** The header that holds them. */
  basic_auth_header?: Record<string, string> | null;
}

/** Signing in with OAuth tokens. */
export interface OAuth2AuthConfig {
  /** The token endpoint. */
  oauth2_token_url: string;
  /** The token request's headers. */
  oauth2_headers?: JsonObject;
  /** The token request's body. */
  oauth2_body_params?: JsonObject;
  /** The dotted path to the token in the reply. */
  oauth2_token_response_key?: string;
  /** How long a token lasts. */
  oauth2_expiry_minutes?: number;
  /** The header for the target, with `{TOKEN}` where the token goes. */
  oauth2_inject_header: Record<string, string>;
}

/** A value that a target gives to its custom adapter. */
export interface AdapterVariable {
  /** The variable's name. */
  key: string;
  /** Its value. In an update, `null` keeps the stored one. */
  value?: string | null;
  /** Whether it is hidden when read. */
  type: "VAR" | "SECRET";
}

/** An adapter's variable, as it is read back. */
export interface StoredAdapterVariable extends AdapterVariable {
  /** Whether its value has been hidden. */
  is_redacted?: boolean;
}
