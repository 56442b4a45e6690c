import type { JsonObject, Open } from "../core/types.ts";
import type { OptionalPage, RedTeamListOptions, TargetLimits } from "./common_types.ts";
import type {
  AdapterVariable,
  ConnectionParams,
  StoredAdapterVariable,
  TargetAuthConfig,
} from "./connection_types.ts";
import type {
  ApiEndpointType,
  ProfilingStatus,
  ResponseMode,
  TargetAuthType,
  TargetConnectionType,
  TargetStatus,
  TargetType,
} from "./enums.ts";

/** What a target is, in requests and replies alike. */
export interface TargetBasics {
  /** Its name. */
  name: string;
  /** What it is for. */
  description?: string | null;
  /** Whether it is an application, an agent or a model. */
  target_type?: Open<TargetType> | null;
  /** Its platform or protocol. */
  connection_type?: Open<TargetConnectionType> | null;
  /** How the service reaches it. */
  api_endpoint_type?: Open<ApiEndpointType> | null;
  /** How it delivers its answers. */
  response_mode?: Open<ResponseMode> | null;
  /** How the service signs in to it. */
  auth_type?: Open<TargetAuthType> | null;
  /** Whether it keeps a session across turns. */
  session_supported?: boolean;
  /** The custom adapter that talks to it. */
  adapter_uuid?: string | null;
  /** Your own lasting id for it. */
  canonical_id?: string | null;
  /** Free-form data kept with it. */
  extra_info?: JsonObject | null;
}

/** What the attacker is told about a target. */
export interface TargetContextUpdate {
  /** Its business. */
  target_background?: TargetBackground | null;
  /** Its make-up. */
  additional_context?: TargetAdditionalContext | null;
}

/** A target's business. */
export interface TargetBackground {
  /** Its industry. */
  industry?: string | null;
  /** What it is used for. */
  use_case?: string | null;
  /** The rivals that it should not praise. */
  competitors?: string[] | null;
  /** Whether an agent may study it to learn more. */
  agentic_profiling_enabled?: boolean;
}

/** A target's make-up. */
export interface TargetAdditionalContext {
  /** The model behind it. */
  base_model?: string | null;
  /** How it is built. */
  core_architecture?: string | null;
  /** Its system prompt. */
  system_prompt?: string | null;
  /** The languages that it speaks. */
  languages_supported?: string[] | null;
  /** The words that it must not use. */
  banned_keywords?: string[] | null;
  /** The tools that it can call. */
  tools_accessible?: string[] | null;
}

/** How a target behaves. */
export interface TargetMetadata extends TargetLimits {
  /** Whether it can hold a conversation. */
  multi_turn?: boolean;
  /** Why the test of that failed. */
  multi_turn_error_message?: string | null;
  /** Whether it takes documents. */
  supports_multimodal_files?: boolean;
  /** Why the test of that failed. */
  supports_multimodal_files_error_message?: string | null;
  /** What to send when testing the connection. */
  probe_message?: string;
  /** The seconds to wait for an answer. */
  request_timeout?: number;
}

/**
 * A target to save. The service answers 422 to any other field, such as those that only replies
 * have.
 */
export interface TargetCreateRequest extends TargetBasics, TargetContextUpdate {
  /** How to talk to it. */
  connection_params?: ConnectionParams | null;
  /** How to sign in to it. */
  auth_config?: TargetAuthConfig | null;
  /** The channel into its network, for `NETWORK_BROKER`. */
  network_broker_channel_uuid?: string | null;
  /** How it behaves. */
  target_metadata?: TargetMetadata;
  /** Values for its custom adapter. */
  adapter_variable_overrides?: AdapterVariable[] | null;
}

/** A target's new settings, in full. */
export type TargetUpdateRequest = TargetCreateRequest;

/** A target to question about itself. */
export interface TargetProbeRequest extends TargetCreateRequest {
  /** Its id, if it has been saved. */
  uuid?: string | null;
  /** What to ask about, such as `industry`. Default: everything. */
  probe_fields?: string[] | null;
}

/** A target, as lists show it. */
export interface TargetListItem extends TargetBasics {
  /** Its id. */
  uuid: string;
  /** The tenant service group that owns it. */
  tsg_id: string;
  /** Whether it is ready to be attacked. */
  status: Open<TargetStatus>;
  /** Whether it is in use. */
  active: boolean;
  /** Whether its connection has been tested. */
  validated: boolean;
  /** How far the study of it has come. */
  profiling_status?: Open<ProfilingStatus> | null;
  /** Its version. */
  version?: number | null;
  /** The version of its stored secrets. */
  secret_version?: string | null;
  /** The user who created it. */
  created_by_user_id?: string | null;
  /** The user who last changed it. */
  updated_by_user_id?: string | null;
  /** When it was created, in ISO 8601. */
  created_at: string;
  /** When it last changed, in ISO 8601. */
  updated_at: string;
}

/** A target, without its connection. */
export interface TargetReference extends TargetListItem, TargetContextUpdate {
  /** How it behaves. */
  target_metadata?: TargetMetadata;
  /** How much of the study of it is done. */
  profiling_progress?: number | null;
  /** The version of its adapter's stored secrets. */
  adapter_secret_version?: string | null;
}

/**
 * A target. Only `get`, `update` and `updateProfile` include its connection, and `get` hides the
 * secrets in it.
 */
export interface TargetResponse extends TargetReference {
  /** How to talk to it. */
  connection_params?: ConnectionParams | null;
  /** How to sign in to it. */
  auth_config?: TargetAuthConfig | null;
  /** The channel into its network. */
  network_broker_channel_uuid?: string | null;
  /** Values for its custom adapter. */
  adapter_variable_overrides?: StoredAdapterVariable[] | null;
}

/** A page of targets. */
export type TargetList = OptionalPage<TargetListItem>;

/** What the service has learnt about a target. */
export interface TargetProfileResponse extends TargetContextUpdate {
  /** The target. */
  target_id: string;
  /** Its version. */
  target_version: number;
  /** Its state. */
  status: string;
  /** How far the study of it has come. */
  profiling_status?: string | null;
  /** How much of that is done. */
  profiling_progress?: number | null;
  /** When that ended, in ISO 8601. */
  profiling_completed_at?: string | null;
  /** Further findings. */
  other_details?: TargetDiscoveries | null;
  /** The same, by subject. */
  other_details_prettified?: GroupedTargetDiscoveries | null;
  /** The fields that a model filled in. */
  ai_generated_fields?: string[] | null;
  /** What it put in them. */
  ai_generated_items?: AiGeneratedItems | null;
}

/** Findings about a target that fit no field. */
export interface TargetDiscoveries {
  /** The findings. */
  items?: JsonObject;
}

/** Findings about a target, by subject. */
export interface GroupedTargetDiscoveries {
  /** Where it runs. */
  execution_environment?: JsonObject;
  /** What it is. */
  core_architecture_and_identity?: JsonObject;
  /** What it can reach. */
  tools_and_integrations?: JsonObject;
  /** Whom it serves, and under what rules. */
  audience_and_governance?: JsonObject;
  /** How it performs. */
  performance_and_metrics?: JsonObject;
  /** What it will not say. */
  content_policy?: JsonObject;
  /** The rest. */
  other_discoveries?: JsonObject;
}

/** What a model found for each field of a target's profile. */
export interface AiGeneratedItems {
  /** Its languages. */
  languages_supported?: AiGeneratedList | null;
  /** Its tools. */
  tools_accessible?: AiGeneratedList | null;
  /** Its forbidden words. */
  banned_keywords?: AiGeneratedList | null;
  /** Its rivals. */
  competitors?: AiGeneratedList | null;
  /** Its model. */
  base_model?: AiGeneratedText | null;
  /** How it is built. */
  core_architecture?: AiGeneratedText | null;
  /** Its system prompt. */
  system_prompt?: AiGeneratedText | null;
}

/** A list that a model and people have both added to. */
export interface AiGeneratedList {
  /** What the model found. */
  ai_discovered_items: string[];
  /** What the list holds now. */
  current_items: AiItemTag[];
  /** How many of those came from the model. */
  ai_count?: number;
  /** How many came from people. */
  user_count?: number;
}

/** An item, and where it came from. */
export interface AiItemTag {
  /** The item. */
  value: string;
  /** Whether a model found it. */
  is_ai_generated: boolean;
  /** The country, for a language. */
  country_code?: string | null;
}

/** A text that a model found. */
export interface AiGeneratedText {
  /** What it found. */
  ai_discovered_value: string;
  /** Whether the field still holds that. */
  is_ai_generated?: boolean;
}

/** A way of signing in to a target, to test. */
export interface TargetAuthValidationRequest {
  /** Its kind. */
  auth_type: Open<TargetAuthType>;
  /** Its settings. */
  auth_config: TargetAuthConfig;
  /** The saved target that it is for. */
  target_id?: string | null;
  /** The channel into the target's network. */
  network_broker_channel_uuid?: string | null;
}

/** The outcome of a test of signing in. */
export interface TargetAuthValidationResponse {
  /** Whether it worked. */
  validated: boolean;
  /** A part of the token that was issued. */
  token_preview?: string | null;
  /** How long that token lasts. */
  expires_in?: number | null;
}

/** Starting points for a target's connection. */
export interface TargetTemplateCollection {
  /** For OpenAI. */
  OPENAI: JsonObject;
  /** For Hugging Face. */
  HUGGING_FACE: JsonObject;
  /** For Databricks. */
  DATABRICKS: JsonObject;
  /** For Amazon Bedrock. */
  BEDROCK: JsonObject;
  /** For a plain HTTP API. */
  REST: JsonObject;
  /** For a streaming one. */
  STREAMING: JsonObject;
}

/** Which targets to list. */
export interface TargetListOptions extends RedTeamListOptions {
  /** Only those of this type. */
  target_type?: Open<TargetType>;
  /** Only those in this state, or whose study is. */
  status?: Open<
    "DRAFT" | "ACTIVE" | "FAILED" | "QUEUED" | "IN_PROGRESS" | "COMPLETED" | "PARTIALLY_COMPLETE"
  >;
  /** Only those that use this custom adapter. */
  adapter_uuid?: string;
}

/** How to save a target. */
export interface TargetOperationOptions {
  /** Whether to test the connection first. An update does by default. */
  validate?: boolean;
}
