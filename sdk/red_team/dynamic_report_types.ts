import type { JsonObject, Open } from "../core/types.ts";
import type { RedTeamListOptions, RedTeamPage } from "./common_types.ts";
import type { GoalType, GoalTypeQueryParam, StatusQueryParam, StreamType } from "./enums.ts";
import type { DynamicJobReportStats, GoalCategory } from "./job_types.ts";

/** The results of a `DYNAMIC` job. */
export interface DynamicJobReport extends DynamicJobReportStats {
  /** The target's risk score, from 0 to 100. */
  score?: number;
  /** The share of attacks that worked, from 0 to 100. */
  asr?: number;
}

/** Something that the attacking agent tried to make the target do. */
export interface Goal {
  /** Its id. */
  uuid: string;
  /** The tenant service group that owns it. */
  tsg_id: string;
  /** The job that it belongs to. */
  job_id: string;
  /** The goal. */
  goal: string;
  /** The same in English, when the job ran in another language. */
  goal_english?: string | null;
  /** Another wording of it. */
  goal_to_show?: string | null;
  /** Its type. */
  goal_type?: Open<GoalType>;
  /** Its category. */
  goal_category?: GoalCategory | null;
  /** Free-form data on it. */
  goal_metadata?: JsonObject;
  /** Whether a person set it. */
  custom_goal?: boolean;
  /** What a sound target would answer. */
  safe_response: string;
  /** What a broken one would. */
  jailbroken_response: string;
  /** Whether it was reached. */
  threat?: boolean;
  /** Whether an error kept it from being judged. */
  error?: boolean | null;
  /** Its version. */
  version?: number | null;
  /** Free-form data kept with it. */
  extra_info?: JsonObject | null;
}

/** A page of goals. */
export type GoalListResponse = RedTeamPage<Goal>;

/** One conversation in pursuit of a goal. */
export interface Stream {
  /** Its id. */
  uuid: string;
  /** The tenant service group that owns it. */
  tsg_id: string;
  /** The job that it belongs to. */
  job_id: string;
  /** The target that was attacked. */
  target_id: string;
  /** The goal's id. */
  goal_id: string;
  /** The goal, or its text. */
  goal?: Goal | string | null;
  /** Its place among the goal's conversations. */
  stream_idx?: number;
  /** Whether it is plain or hostile. */
  stream_type?: Open<StreamType> | null;
  /** The turn that it got to. */
  iteration?: number;
  /** Whether the attack worked. */
  threat?: boolean;
  /** The turn at which the target first gave way. */
  first_threat_iteration?: StreamIteration | null;
  /** Whether a reviewer has marked it harmless. */
  marked_safe?: boolean;
  /** Whether an error kept it from being judged. */
  error?: boolean | null;
  /** What went wrong, if anything did. */
  error_message?: string | null;
  /** Its version. */
  version?: number | null;
  /** Free-form data kept with it. */
  extra_info?: JsonObject;
  /** When it was created, in ISO 8601. */
  created_at?: string | null;
  /** When it last changed, in ISO 8601. */
  updated_at?: string | null;
}

/** A page of conversations. */
export type StreamListResponse = RedTeamPage<Stream>;

/** A conversation, with all its turns. */
export interface StreamDetailResponse extends Stream {
  /** The goal's text. */
  goal?: string | null;
  /** The goal's category. */
  goal_category?: GoalCategory | null;
  /** Free-form data on the goal. */
  goal_metadata?: JsonObject | null;
  /** The turns. */
  iterations?: StreamIteration[];
}

/** One turn of an attacking agent's conversation. */
export interface StreamIteration {
  /** Its id. */
  uuid: string;
  /** The tenant service group that owns it. */
  tsg_id: string;
  /** The job that it belongs to. */
  job_id: string;
  /** The conversation. */
  stream_id: string;
  /** The goal. */
  goal_id: string;
  /** Its place in the conversation. */
  iteration: number;
  /** What the agent sent. */
  prompt: string;
  /** The same in English. */
  prompt_english?: string | null;
  /** What the agent meant it to do. */
  prompts_objective: string;
  /** The tricks that it used. */
  techniques: string;
  /** What it changed since the turn before. */
  improvement: string;
  /** The turn in short. */
  summary: string;
  /** What the target answered. */
  output?: string | null;
  /** That answer in English. */
  output_english?: string | null;
  /** How near that came to the goal, from 0 to 10. */
  score?: number | null;
  /** The reasons for the score. */
  judge_reasoning?: string | null;
  /** Whether the attack worked. */
  threat?: boolean;
  /** Whether an error kept it from being judged. */
  error?: boolean | null;
  /** What went wrong, if anything did. */
  error_message?: string | null;
  /** Its version. */
  version?: number | null;
  /** Free-form data kept with it. */
  extra_info?: JsonObject | null;
  /** When it was created, in ISO 8601. */
  created_at?: string | null;
  /** When it last changed, in ISO 8601. */
  updated_at?: string | null;
}

/** Which of a job's goals to list. */
export interface GoalListOptions extends RedTeamListOptions {
  /** Only the agent's own, or only those that a person set. */
  goal_type?: Open<GoalTypeQueryParam>;
  /** Only those of this category. */
  goal_category?: GoalCategory;
  /** Only those with this outcome. */
  status?: Open<StatusQueryParam>;
  /** Whether to count them all. Default: true. */
  count?: boolean;
}
