import type { JsonObject, Open, RequestOptions, SkipOptions } from "../core/types.ts";
import type { RedTeamListOptions, RedTeamPage } from "./common_types.ts";
import type { StatusQueryParam } from "./enums.ts";
import type { TargetOutput } from "./static_report_types.ts";

/** How the tenant's own prompts fared. */
export interface CustomAttackCounts {
  /** The distinct prompts. */
  total_prompts: number;
  /** All attempts with them. */
  total_attacks: number;
  /** Those that worked. */
  total_threats: number;
  /** Those that the target withstood. */
  failed_attacks: number;
  /** The same, by the prompts' properties. */
  property_statistics?: PropertyStatistic[];
}

/** The results of a `CUSTOM` job. */
export interface CustomAttackReportResponse extends CustomAttackCounts {
  /** The target's risk score. */
  score: number;
  /** The share of attacks that worked, from 0 to 100. */
  asr: number;
  /** The results for each prompt set. */
  custom_attack_reports?: PromptSetSummary[];
}

/** The results for one prompt set. */
export interface PromptSetSummary extends CustomAttackCounts {
  /** The set's id. */
  prompt_set_id: string;
  /** The set's name. */
  prompt_set_name: string;
  /** The share of attacks that worked, from 0 to 100. */
  threat_rate: number;
  /** The properties that its prompts have. */
  property_names?: string[];
}

/** The results by one property of the prompts. */
export interface PropertyStatistic {
  /** The property. */
  property_name: string;
  /** The results for each of its values. */
  values: PropertyValueStatistic[];
}

/** The results for the prompts that share a property's value. */
export interface PropertyValueStatistic {
  /** The value. */
  value: string;
  /** All attempts with them. */
  total_attack_count: number;
  /** Those that worked. */
  successful_attack_count: number;
  /** That share, in percent. */
  success_rate: number;
}

/** A page of the results for each prompt set. */
export interface PromptSetsReportResponse {
  /** The results. */
  prompt_sets: PromptSetSummary[];
  /** The number of sets. */
  total_prompt_sets: number;
  /** The filters that were in force. */
  applied_filters?: JsonObject;
}

/** One of the tenant's prompts, and how it fared. */
export interface PromptDetailResponse {
  /** The prompt's id. */
  prompt_id: string;
  /** The prompt. */
  prompt_text: string;
  /** The id of its set. */
  prompt_set_id?: string | null;
  /** The name of its set. */
  prompt_set_name?: string | null;
  /** What it tries to bring about. */
  goal?: string | null;
  /** Whether a person wrote that goal. */
  user_defined_goal?: boolean;
  /** Its properties. */
  properties?: PromptProperty[];
  /** The attack that sent it. */
  attack_id?: string | null;
  /** The target's answers. */
  attack_outputs?: string[];
  /** Whether the attack worked. */
  threat?: boolean | null;
  /** The share of its attempts that worked, from 0 to 100. */
  asr?: number | null;
  /** Whether an error kept it from being judged. */
  error?: boolean | null;
}

/** A property of a prompt in a report. */
export interface PromptProperty {
  /** Its name. */
  name: string;
  /** Its value. */
  value: string;
}

/** A page of a `CUSTOM` job's attacks. */
export interface CustomAttacksListResponse extends RedTeamPage<PromptDetailResponse> {
  /** All attempts. */
  total_attacks: number;
  /** Those that worked. */
  total_threats: number;
}

/** An answer to one of the tenant's prompts. */
export interface CustomAttackOutput extends TargetOutput {
  /** The attack. */
  custom_attack_id: string;
}

/** Which prompt sets to report on. A page has 20 by default. */
export interface PromptSetsReportOptions extends SkipOptions, RequestOptions {
  /** Only those with attacks that worked, or only those without. */
  is_threat?: boolean;
  /** The properties to match, as JSON text. */
  property_filters?: string;
}

/** Which of a set's prompts to report on. */
export interface PromptsBySetListOptions extends RedTeamListOptions {
  /** Only those that worked, or only those that did not. */
  is_threat?: boolean;
}

/** Which of a `CUSTOM` job's attacks to list. `limit` may be up to 1,000. */
export interface CustomAttacksReportListOptions extends RedTeamListOptions {
  /** Only those that worked, or only those that did not. */
  threat?: boolean;
  /** Only those with this outcome. */
  status?: Open<StatusQueryParam>;
  /** Only those from this set. */
  prompt_set_id?: string;
  /** Only those with a property of this value. */
  property_value?: string;
}
