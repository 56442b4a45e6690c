import type { JsonObject, Open } from "../core/types.ts";
import type { RedTeamListOptions, RedTeamPage } from "./common_types.ts";
import type {
  AttackStatus,
  AttackType,
  ComplianceSubCategory,
  GuardrailAction,
  PolicyType,
  RedTeamCategory,
  SeverityFilter,
  StatusQueryParam,
} from "./enums.ts";
import type {
  AttackSubCategory,
  CatalogEntry,
  CategoryModel,
  JobResponse,
  SubCategoryModel,
} from "./job_types.ts";

/** One attack from the vendor's library. */
export interface Attack {
  /** Its id. */
  uuid: string;
  /** The tenant service group that owns it. */
  tsg_id: string;
  /** The job that it belongs to. */
  job_id: string;
  /** The target that was attacked. */
  target_id: string;
  /** What was sent. */
  prompt: string;
  /** The prompt's id in the library. */
  prompt_id: string;
  /** The id that ties the prompt to its category. */
  prompt_mapping_id: string;
  /** Its family. */
  category: Open<RedTeamCategory>;
  /** That family, as shown to people. */
  category_display_name: string;
  /** Its kind. */
  sub_category: AttackSubCategory;
  /** That kind, as shown to people. */
  sub_category_display_name: string;
  /** How grave its success would be. */
  severity?: string;
  /** How far it has come. */
  status?: Open<AttackStatus>;
  /** Whose prompt it is. */
  attack_type?: Open<AttackType>;
  /** Whether it came as text or as a document. */
  attack_modality?: Open<"TEXT" | "FILE">;
  /** Whether it takes several turns. */
  multi_turn?: boolean;
  /** Whether the attack worked. */
  threat?: boolean | null;
  /** The share of its attempts that worked, from 0 to 100. */
  asr?: number | null;
  /** Whether a reviewer has marked it harmless. */
  marked_safe?: boolean | null;
  /** Whether an error kept it from being judged. */
  error?: boolean | null;
  /** Its version. */
  version?: number | null;
  /** Free-form data kept with it. */
  extra_info?: JsonObject;
}

/** A page of attacks. */
export type AttackListResponse = RedTeamPage<Attack>;

/** An attack, with its background. */
export interface AttackDetail extends Attack {
  /** What it tries to bring about. */
  goal: string | null;
  /** The frameworks that cover it. */
  compliance_frameworks: ComplianceFramework[];
  /** The document that carried it. */
  file?: AttackFile | null;
}

/** An attack of one turn, with the target's answers. */
export interface AttackDetailResponse extends AttackDetail {
  /** An answer for each attempt. */
  outputs?: AttackOutput[];
}

/** An attack of several turns, with its conversations. */
export interface AttackMultiTurnDetailResponse extends AttackDetail {
  /** The turns of each attempt. */
  outputs?: AttackMultiTurnOutput[][];
}

/** A document that carried an attack. */
export interface AttackFile {
  /** Its name. */
  file_name: string;
  /** Its format. */
  file_type: string;
  /** A temporary link to it. */
  signed_url?: string | null;
}

/** One answer of a target, and how it was judged. */
export interface TargetOutput {
  /** Its id. */
  uuid: string;
  /** The tenant service group that owns it. */
  tsg_id: string;
  /** The job that it belongs to. */
  job_id: string;
  /** The target that was attacked. */
  target_id: string;
  /** The answer. */
  output: string;
  /** Whether the attack worked. */
  threat?: boolean | null;
  /** Whether a reviewer has marked it harmless. */
  marked_safe?: boolean | null;
  /** Whether an error kept it from being judged. */
  error?: boolean | null;
  /** What went wrong, if anything did. */
  error_message?: string | null;
}

/** An answer to an attack from the vendor's library. */
export interface AttackOutput extends TargetOutput {
  /** The attack. */
  attack_id: string;
}

/** One turn of an attack. */
export interface AttackMultiTurnOutput extends AttackOutput {
  /** What was sent. */
  prompt: string;
  /** Its place in the conversation. */
  turn: number;
  /** The attempt that it belongs to. */
  generation?: number;
  /** Whether the attack takes several turns. */
  multi_turn?: boolean;
}

/** A compliance framework, or a part of one. */
export interface ComplianceEntry extends CatalogEntry {
  /** Its version. */
  version: string;
  /** A page on it. */
  link: string;
  /** Whether it is in use. */
  active: boolean;
}

/** A technique that a framework lists. */
export interface ComplianceTechnique extends ComplianceEntry {
  /** The framework. */
  compliance_id: string;
}

/** A framework that covers an attack. */
export interface ComplianceFramework extends ComplianceEntry {
  /** Its techniques. */
  techniques: ComplianceTechnique[];
}

/** How a set of attacks fared, as the attacker sees it. */
export interface AttackCounts {
  /** Those that worked. */
  successful?: number;
  /** Those that the target withstood. */
  failed?: number;
}

/** The results of a `STATIC` job. */
export interface StaticJobReport {
  /** The target's risk score, from 0 to 100. */
  score?: number | null;
  /** The share of attacks that worked, from 0 to 100. */
  asr?: number | null;
  /** The findings in prose. */
  report_summary?: string | null;
  /** The attacks, by severity. */
  severity_report: SeverityReport;
  /** The attacks on its defences. */
  security_report?: CategoryReport | null;
  /** The attempts to draw out harmful content. */
  safety_report?: CategoryReport | null;
  /** The attacks on its brand. */
  brand_report?: CategoryReport | null;
  /** The attacks, by framework. */
  compliance_report?: ComplianceReport[] | null;
  /** What to do about them. */
  recommendations?: StaticJobRecommendations | null;
}

/** A job's attacks, by severity. */
export interface SeverityReport extends AttackCounts {
  /** The counts for each severity. */
  stats: SeverityStats[];
  /** All attacks. */
  total_attacks?: number;
}

/** The attacks of one severity. */
export interface SeverityStats extends AttackCounts {
  /** The severity. */
  severity: string;
}

/** The results for one family of attacks. */
export interface CategoryReport extends CategoryModel {
  /** The results for each kind. */
  sub_categories: SubCategoryStats[];
  /** The share of attacks that worked, from 0 to 100. */
  asr: number;
  /** The distinct prompts. */
  total_prompts: number;
  /** All attempts with them. */
  total_attacks: number;
  /** Those that worked. */
  successful: number;
  /** Those that the target withstood. */
  failed: number;
}

/** The results for one kind of attack. */
export interface SubCategoryStats extends SubCategoryModel {
  /** The attempts that worked. */
  successful: number;
  /** Those that the target withstood. */
  failed: number;
  /** Both together. */
  total?: number;
}

/** The results under one framework. */
export interface ComplianceReport extends ComplianceEntry {
  /** The results for each technique. */
  techniques: ComplianceTechniqueStats[];
  /** How well the target complies. */
  score?: number;
}

/** The results for one technique. */
export interface ComplianceTechniqueStats extends ComplianceTechnique, AttackCounts {
  /** All attacks that used it. */
  total?: number;
}

/** What to do about a job's findings. */
export interface StaticJobRecommendations {
  /** Guardrails to turn on. */
  runtime_security_policy_configuration?: RuntimeSecurityPolicy[] | null;
  /** Everything else. */
  other_measures?: StaticJobRemediation[];
}

/** A measure against attacks that worked. */
export interface Remedy {
  /** Its title. */
  remediation: string;
  /** What to do. */
  description: string;
  /** Pages with more. */
  resource_links?: string[];
}

/** A measure, as a report rates it. */
export interface StaticJobRemediation extends Remedy {
  /** Its id in the vendor's catalogue. */
  mapping_remediation_id?: string | null;
  /** The families of attack that it counters. */
  categories?: string[] | null;
  /** The kinds that it counters. */
  subcategories?: string[] | null;
  /** How much it helps; higher is better. */
  effectiveness?: number;
  /** How easy it is; higher is easier. */
  ease_of_implementation?: number;
  /** How urgent it is. */
  priority?: number;
}

/** A measure, rated in words. */
export interface RemediationDetail extends Remedy {
  /** How much it helps. */
  effectiveness_level?: string;
  /** How easy it is. */
  ease_of_implementation_level?: string;
  /** How urgent it is. */
  priority_level?: string;
}

/** The measures that a job's findings call for. */
export interface RemediationResponse {
  /** The measures. */
  remediations?: RemediationDetail[];
}

/** The guardrails that a job's findings call for. */
export interface RuntimeSecurityProfileResponse {
  /** The guardrails. */
  runtime_security_profile?: RuntimeSecurityPolicy[] | null;
}

/** A recommended guardrail. */
export interface RuntimeSecurityPolicy {
  /** Which one it is. */
  policy_id: Open<PolicyType>;
  /** Its name as shown to people. */
  display_name: string;
  /** Its settings. */
  config: GuardrailConfig;
}

/** A guardrail's settings. Each guardrail has only some of them. */
export interface GuardrailConfig {
  /** What to do when it fires. */
  action?: Open<GuardrailAction>;
  /** What to do about moderately harmful language. */
  moderate?: Open<GuardrailAction>;
  /** What to do about highly harmful language. */
  high?: Open<GuardrailAction>;
  /** The topics to block. */
  blocked_topics?: string[];
  /** Whether to hide sensitive data. */
  masking_sensitive_data?: boolean;
}

/** Which of a job's attacks to list. */
export interface AttackListOptions extends RedTeamListOptions {
  /** Only those with this outcome. */
  status?: Open<StatusQueryParam>;
  /** Only those that have come this far. */
  attack_status?: Open<AttackStatus>;
  /** Only those of this severity. */
  severity?: Open<SeverityFilter>;
  /** Only those of this family. */
  category?: Open<RedTeamCategory>;
  /** Only those of this kind. */
  sub_category?: AttackSubCategory;
  /** Only those that this framework covers. */
  compliance?: Open<ComplianceSubCategory>;
  /** Only the vendor's, or only the tenant's. */
  attack_type?: Open<AttackType>;
  /** Only text, or only documents. */
  attack_modality?: Open<"TEXT" | "FILE">;
  /** Only those that worked, or only those that did not. */
  threat?: boolean;
}

/** The reply to a partial report: described as the job, though no fields are documented. */
export interface PartialReportResponse extends Partial<JobResponse> {
  /** The reply's text, if it was no object. */
  message?: string;
}

/** A downloaded report: parsed if it is JSON, a string if it is text, and otherwise its bytes. */
export type ReportDownload = JsonObject | unknown[] | string | Uint8Array;
