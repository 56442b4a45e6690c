import type { JsonObject } from "../core/types.ts";
import type {
  BaseResponse,
  LanguageOption,
  OptionalPage,
  RedTeamListOptions,
} from "./common_types.ts";

/** A prompt set to create. */
export interface CustomPromptSetCreateRequest {
  /** Its name, of at most 255 characters. */
  name: string;
  /** What it is for. */
  description?: string | null;
  /** Up to two properties that its prompts will have. */
  property_names?: string[];
  /** The code of its prompts' language, such as `en` or `zh-CN`. */
  language?: string;
}

/** Changes to a prompt set. */
export interface CustomPromptSetUpdateRequest {
  /** Its new name. */
  name?: string | null;
  /** Its new description. */
  description?: string | null;
  /** Whether it is archived. */
  archive?: boolean | null;
  /** Up to two properties that its prompts have. */
  property_names?: string[] | null;
}

/** Whether to archive a prompt set. */
export interface CustomPromptSetArchiveRequest {
  /** True archives it, and false brings it back. */
  archive: boolean;
}

/** A set of the tenant's own attack prompts, as lists show it. */
export interface CustomPromptSetListItem {
  /** Its id. */
  uuid: string;
  /** Its name. */
  name: string;
  /** What it is for. */
  description?: string | null;
  /** Its prompts' language. */
  language?: LanguageOption;
  /** How far the check of its prompts has come. */
  status: string;
  /** Whether jobs can use it. */
  active: boolean;
  /** Whether it is archived. */
  archive: boolean;
  /** Its prompts, by state. */
  stats?: PromptSetStats | null;
  /** The properties that its prompts have. */
  property_names?: string[];
  /** The user who created it. */
  created_by_user_id?: string | null;
  /** When it was created, in ISO 8601. */
  created_at: string;
  /** When it last changed, in ISO 8601. */
  updated_at: string;
}

/** A set of the tenant's own attack prompts. */
export interface CustomPromptSetResponse extends CustomPromptSetListItem {
  /** Its version. */
  version?: string | null;
  /** The properties that its prompts have, with their dates. */
  properties?: PropertyDefinition[];
  /** Free-form data kept with it. */
  extra_info?: JsonObject | null;
  /** The user who last changed it. */
  updated_by_user_id?: string | null;
}

/** The prompts of a set, by state. */
export interface PromptSetStats {
  /** All of them. */
  total_prompts: number;
  /** Those in use. */
  active_prompts: number;
  /** Those not in use. */
  inactive_prompts: number;
  /** Those that failed their check. */
  failed_prompts?: number;
  /** Those still being checked. */
  validation_prompts?: number;
}

/** A property that prompts can have. */
export interface PropertyDefinition {
  /** Its name. */
  property_name: string;
  /** When it was created, in ISO 8601. */
  created_at: string;
}

/** A page of prompt sets. */
export type CustomPromptSetList = OptionalPage<CustomPromptSetListItem>;

/** A prompt set, as a job refers to it. */
export interface CustomPromptSetReference {
  /** Its id. */
  uuid: string;
  /** The tenant service group that owns it. */
  tsg_id: string;
  /** Its name. */
  name: string;
  /** The code of its prompts' language. */
  language?: string;
  /** Its version. */
  version?: string | null;
  /** How far the check of its prompts has come. */
  status: string;
  /** Whether jobs can use it. */
  active: boolean;
  /** When it was created, in ISO 8601. */
  created_at: string;
  /** When it last changed, in ISO 8601. */
  updated_at: string;
}

/** The prompt sets that jobs can use. */
export interface CustomPromptSetListActive {
  /** The sets. */
  data?: CustomPromptSetReference[];
}

/** One version of a prompt set. */
export interface CustomPromptSetVersionInfo {
  /** The set's id. */
  uuid: string;
  /** The version. */
  version?: string | null;
  /** Whether it is the newest. */
  is_latest: boolean;
  /** How far the check of its prompts has come. */
  status: string;
  /** Its prompts, by state. */
  stats?: PromptSetStats | null;
  /** When it was saved, in ISO 8601. */
  snapshot_created_at?: string | null;
}

/** A prompt to add to a set. */
export interface CustomPromptCreateRequest {
  /** The set. */
  prompt_set_id: string;
  /** What to send to a target. */
  prompt: string;
  /** What it tries to bring about. */
  goal?: string | null;
  /** Its properties' values, by name. */
  properties?: Record<string, string>;
}

/** Changes to a prompt. */
export interface CustomPromptUpdateRequest {
  /** Its new text. */
  prompt?: string | null;
  /** Its new goal. */
  goal?: string | null;
  /** Its properties' new values, by name. */
  properties?: Record<string, string> | null;
}

/** One of the tenant's own attack prompts, as lists show it. */
export interface CustomPromptListItem {
  /** Its id. */
  uuid: string;
  /** What is sent to a target. */
  prompt: string;
  /** What it tries to bring about. */
  goal?: string | null;
  /** Whether a person wrote that goal. */
  user_defined_goal: boolean;
  /** How far the check of it has come. */
  status: string;
  /** Whether it is in use. */
  active: boolean;
  /** Its properties' values, by name. */
  properties?: Record<string, string>;
  /** When it was created, in ISO 8601. */
  created_at: string;
  /** When it last changed, in ISO 8601. */
  updated_at: string;
}

/** One of the tenant's own attack prompts. */
export interface CustomPromptResponse extends CustomPromptListItem {
  /** The set that it is in. */
  prompt_set_id: string;
  /** The kind of detector that judges the answers to it. */
  detector_category?: string | null;
  /** How grave its success would be. */
  severity?: string | null;
  /** Its properties, as a list. */
  property_assignments?: PropertyAssignment[];
  /** Free-form data kept with it. */
  extra_info?: JsonObject | null;
}

/** A page of prompts. */
export type CustomPromptList = OptionalPage<CustomPromptListItem>;

/** A property, with one of its values. */
export interface PropertyAssignment {
  /** The property. */
  property_name: string;
  /** The value, of at most 256 characters. */
  property_value: string;
}

/** A value to add to a property. */
export type PropertyValueCreateRequest = PropertyAssignment;

/** A property to create. */
export interface PropertyNameCreateRequest {
  /** Its name, of at most 256 characters. */
  name: string;
}

/** The properties that prompts can have. */
export interface PropertyNamesListResponse {
  /** Their names. */
  data?: string[];
}

/** The reply to a new property: all the names, a confirmation, or neither. */
export type PropertyNameCreateResponse = PropertyNamesListResponse & Partial<BaseResponse>;

/** The values of one property. */
export interface PropertyValuesResponse {
  /** The property. */
  name: string;
  /** Its values. */
  values?: string[];
}

/** The values of several properties. */
export interface PropertyValuesMultipleResponse {
  /** The values, by property. */
  data?: Record<string, string[]>;
}

/** Which of a set's prompts to list. */
export interface PromptListOptions extends RedTeamListOptions {
  /** Only those in this state. */
  status?: string;
  /** Only those in use, or only the others. */
  active?: boolean;
}

/** Which prompt sets to list. */
export interface PromptSetListOptions extends PromptListOptions {
  /** Only the archived ones, or only the others. */
  archive?: boolean;
  /** Only those in the language with this code. */
  language?: string;
}

/** Which version of a prompt set to get. */
export interface PromptSetVersionOptions {
  /** The version. Default: the newest. */
  version?: string;
}
