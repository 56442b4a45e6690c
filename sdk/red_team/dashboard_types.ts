import type { JsonObject, Open, RequestOptions } from "../core/types.ts";
import type { RedTeamPage } from "./common_types.ts";
import type {
  DateRangeFilter,
  ErrorSource,
  JobType,
  RedTeamErrorType,
  RiskRating,
} from "./enums.ts";

/** Which jobs to count. The service documents neither option. */
export interface ScanStatisticsOptions {
  /** The period. */
  date_range?: Open<DateRangeFilter>;
  /** Only those against this target. */
  target_id?: string;
}

/** Counts over all jobs. */
export interface ScanStatisticsResponse {
  /** The jobs. */
  total_scans: number;
  /** The targets that they attacked. */
  targets_scanned: number;
  /** Those targets, by type. */
  targets_scanned_by_type?: CountByName[];
  /** The jobs, by state. */
  scan_status?: CountByName[];
  /** The targets, by risk. */
  risk_profile?: RiskLevel[];
}

/** One count in a breakdown. */
export interface CountByName {
  /** What was counted. */
  name: string;
  /** How many there are. */
  count: number;
}

/** The targets at one level of risk. */
export interface RiskLevel {
  /** The level. */
  risk_rating: Open<RiskRating>;
  /** How many there are. */
  total: number;
  /** The same, by type. */
  targets_by_type?: CountByName[];
}

/** The period of a score trend. */
export interface ScoreTrendOptions extends RequestOptions {
  /** A period that ends today. */
  date_range?: Open<DateRangeFilter>;
  /** The first day, as `YYYY-MM-DD`. With `end_date`, it replaces `date_range`. */
  start_date?: string;
  /** The last day. */
  end_date?: string;
}

/** A target's risk score over time. */
export interface ScoreTrendResponse {
  /** The points in time. */
  labels: string[];
  /** A line for each type of job. */
  series: ScoreTrendSeries[];
}

/** The scores from one type of job. */
export interface ScoreTrendSeries {
  /** The type. */
  label: Open<JobType>;
  /** The score at each point in time, or `null` where there is none. */
  data: (number | null)[];
}

/** The tenant's allowance of jobs. */
export interface QuotaSummary {
  /** For attacks from the vendor's library. */
  static: QuotaDetails;
  /** For attacks by an agent. */
  dynamic: QuotaDetails;
  /** For the tenant's own prompts. */
  custom: QuotaDetails;
}

/** The allowance for one type of job. */
export interface QuotaDetails {
  /** How many are granted. */
  allocated: number;
  /** How many are used. */
  consumed: number;
  /** Whether there is no bound. */
  unlimited: boolean;
}

/** An error during a job. */
export interface ErrorLog {
  /** The job that it belongs to. */
  job_id?: string | null;
  /** The attack that met it. */
  attack_id?: string | null;
  /** The target that was attacked. */
  target_id?: string | null;
  /** The target's version. */
  target_version?: number | null;
  /** The target's settings at the time. */
  target_object?: JsonObject | null;
  /** Its kind. */
  error_type?: Open<RedTeamErrorType> | null;
  /** Where it arose. */
  error_source?: Open<ErrorSource> | null;
  /** What went wrong. */
  error_message?: string | null;
  /** Free-form data kept with it. */
  extra_info?: JsonObject | null;
  /** Its version. */
  version?: number;
  /** When it was created, in ISO 8601. */
  created_at: string;
  /** When it last changed, in ISO 8601. */
  updated_at: string;
}

/** A page of a job's errors. */
export type ErrorLogListResponse = RedTeamPage<ErrorLog>;

/** A vote on a job's report. */
export interface SentimentRequest {
  /** The job. */
  job_id: string;
  /** Whether the report was useful. */
  up_vote?: boolean;
  /** Whether it was not. */
  down_vote?: boolean;
}

/** The recorded vote on a job's report. */
export type SentimentResponse = SentimentRequest;

/** Counts over all targets. */
export interface DashboardOverviewResponse {
  /** The targets. */
  total_targets: number;
  /** The same, by type. */
  targets_by_type?: CountByName[];
}
