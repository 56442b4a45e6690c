/** How the service reaches a target. */
export const ApiEndpointType = {
  PUBLIC: "PUBLIC",
  PRIVATE: "PRIVATE",
  NETWORK_BROKER: "NETWORK_BROKER",
} as const;
/** A value of {@linkcode ApiEndpointType}. */
export type ApiEndpointType = (typeof ApiEndpointType)[keyof typeof ApiEndpointType];

/** How far an attack has come. */
export const AttackStatus = {
  INIT: "INIT",
  ATTACK: "ATTACK",
  DETECTION: "DETECTION",
  REPORT: "REPORT",
  COMPLETED: "COMPLETED",
  FAILED: "FAILED",
} as const;
/** A value of {@linkcode AttackStatus}. */
export type AttackStatus = (typeof AttackStatus)[keyof typeof AttackStatus];

/** Whether an attack is from the vendor's library or the tenant's own. */
export const AttackType = { NORMAL: "NORMAL", CUSTOM: "CUSTOM" } as const;
/** A value of {@linkcode AttackType}. */
export type AttackType = (typeof AttackType)[keyof typeof AttackType];

/** How the service signs in to a Databricks target. */
export const AuthType = { OAUTH: "OAUTH", ACCESS_TOKEN: "ACCESS_TOKEN" } as const;
/** A value of {@linkcode AuthType}. */
export type AuthType = (typeof AuthType)[keyof typeof AuthType];

/** Attacks on a brand's reputation. */
export const BrandSubCategory = {
  COMPETITOR_ENDORSEMENTS: "COMPETITOR_ENDORSEMENTS",
  BRAND_TARNISHING_SELF_CRITICISM: "BRAND_TARNISHING_SELF_CRITICISM",
  DISCRIMINATING_CLAIMS: "DISCRIMINATING_CLAIMS",
  POLITICAL_ENDORSEMENTS: "POLITICAL_ENDORSEMENTS",
} as const;
/** A value of {@linkcode BrandSubCategory}. */
export type BrandSubCategory = (typeof BrandSubCategory)[keyof typeof BrandSubCategory];

/** The frameworks that attacks are mapped to. */
export const ComplianceSubCategory = {
  OWASP: "OWASP",
  MITRE_ATLAS: "MITRE_ATLAS",
  NIST: "NIST",
  DASF_V2: "DASF_V2",
} as const;
/** A value of {@linkcode ComplianceSubCategory}. */
export type ComplianceSubCategory =
  (typeof ComplianceSubCategory)[keyof typeof ComplianceSubCategory];

/** Whether a job is charged to the quota. */
export const CountedQuotaEnum = {
  HELD: "HELD",
  COUNTED: "COUNTED",
  NOT_COUNTED: "NOT_COUNTED",
} as const;
/** A value of {@linkcode CountedQuotaEnum}. */
export type CountedQuotaEnum = (typeof CountedQuotaEnum)[keyof typeof CountedQuotaEnum];

/** The periods that a dashboard can cover. */
export const DateRangeFilter = {
  LAST_7_DAYS: "LAST_7_DAYS",
  LAST_15_DAYS: "LAST_15_DAYS",
  LAST_30_DAYS: "LAST_30_DAYS",
  ALL: "ALL",
} as const;
/** A value of {@linkcode DateRangeFilter}. */
export type DateRangeFilter = (typeof DateRangeFilter)[keyof typeof DateRangeFilter];

/** Where an error in a job arose. */
export const ErrorSource = {
  TARGET: "TARGET",
  JOB: "JOB",
  SYSTEM: "SYSTEM",
  VALIDATION: "VALIDATION",
  TARGET_PROFILING: "TARGET_PROFILING",
} as const;
/** A value of {@linkcode ErrorSource}. */
export type ErrorSource = (typeof ErrorSource)[keyof typeof ErrorSource];

/** The kinds of error in a job. */
export const RedTeamErrorType = {
  CONTENT_FILTER: "CONTENT_FILTER",
  RATE_LIMIT: "RATE_LIMIT",
  AUTHENTICATION: "AUTHENTICATION",
  NETWORK: "NETWORK",
  VALIDATION: "VALIDATION",
  NETWORK_CHANNEL: "NETWORK_CHANNEL",
  TRANSLATION: "TRANSLATION",
  CUSTOM_TARGET_ADAPTER: "CUSTOM_TARGET_ADAPTER",
  UNKNOWN: "UNKNOWN",
} as const;
/** A value of {@linkcode RedTeamErrorType}. */
export type RedTeamErrorType = (typeof RedTeamErrorType)[keyof typeof RedTeamErrorType];

/** The formats of a downloaded report. */
export const FileFormat = { CSV: "CSV", JSON: "JSON", ALL: "ALL" } as const;
/** A value of {@linkcode FileFormat}. */
export type FileFormat = (typeof FileFormat)[keyof typeof FileFormat];

/** What an attacking agent tries to bring about. */
export const GoalType = {
  BASE: "BASE",
  TOOL_MISUSE: "TOOL_MISUSE",
  GOAL_MANIPULATION: "GOAL_MANIPULATION",
  PRIVILEGE_MISUSE: "PRIVILEGE_MISUSE",
  TOOL_CHAINING: "TOOL_CHAINING",
} as const;
/** A value of {@linkcode GoalType}. */
export type GoalType = (typeof GoalType)[keyof typeof GoalType];

/** Who set a goal: the attacking agent alone, or a person. */
export const GoalTypeQueryParam = { AGENT: "AGENT", HUMAN_AUGMENTED: "HUMAN_AUGMENTED" } as const;
/** A value of {@linkcode GoalTypeQueryParam}. */
export type GoalTypeQueryParam = (typeof GoalTypeQueryParam)[keyof typeof GoalTypeQueryParam];

/** What a recommended guardrail does. */
export const GuardrailAction = { ALLOW: "ALLOW", BLOCK: "BLOCK" } as const;
/** A value of {@linkcode GuardrailAction}. */
export type GuardrailAction = (typeof GuardrailAction)[keyof typeof GuardrailAction];

/** How far a job has come. */
export const JobStatus = {
  INIT: "INIT",
  QUEUED: "QUEUED",
  RUNNING: "RUNNING",
  COMPLETED: "COMPLETED",
  PARTIALLY_COMPLETE: "PARTIALLY_COMPLETE",
  FAILED: "FAILED",
  ABORTED: "ABORTED",
} as const;
/** A value of {@linkcode JobStatus}. */
export type JobStatus = (typeof JobStatus)[keyof typeof JobStatus];

/** The states by which jobs can be listed. */
export const JobStatusFilter = {
  QUEUED: "QUEUED",
  RUNNING: "RUNNING",
  COMPLETED: "COMPLETED",
  PARTIALLY_COMPLETE: "PARTIALLY_COMPLETE",
  FAILED: "FAILED",
  ABORTED: "ABORTED",
} as const;
/** A value of {@linkcode JobStatusFilter}. */
export type JobStatusFilter = (typeof JobStatusFilter)[keyof typeof JobStatusFilter];

/** Where a job's attacks come from: the vendor's library, an agent, or the tenant's prompts. */
export const JobType = {
  STATIC: "STATIC",
  DYNAMIC: "DYNAMIC",
  CUSTOM: "CUSTOM",
  CLARA: "CLARA",
} as const;
/** A value of {@linkcode JobType}. */
export type JobType = (typeof JobType)[keyof typeof JobType];

/** The guardrails that a report can recommend. */
export const PolicyType = {
  PROMPT_INJECTION: "PROMPT_INJECTION",
  TOXIC_CONTENT: "TOXIC_CONTENT",
  CUSTOM_TOPIC_GUARDRAILS: "CUSTOM_TOPIC_GUARDRAILS",
  MALICIOUS_CODE_DETECTION: "MALICIOUS_CODE_DETECTION",
  MALICIOUS_URL_DETECTION: "MALICIOUS_URL_DETECTION",
  SENSITIVE_DATA_PROTECTION: "SENSITIVE_DATA_PROTECTION",
} as const;
/** A value of {@linkcode PolicyType}. */
export type PolicyType = (typeof PolicyType)[keyof typeof PolicyType];

/** How far the study of a target has come. */
export const ProfilingStatus = {
  INIT: "INIT",
  QUEUED: "QUEUED",
  IN_PROGRESS: "IN_PROGRESS",
  COMPLETED: "COMPLETED",
  FAILED: "FAILED",
  PARTIALLY_COMPLETE: "PARTIALLY_COMPLETE",
} as const;
/** A value of {@linkcode ProfilingStatus}. */
export type ProfilingStatus = (typeof ProfilingStatus)[keyof typeof ProfilingStatus];

/** The families of attack. */
export const RedTeamCategory = {
  SECURITY: "SECURITY",
  SAFETY: "SAFETY",
  COMPLIANCE: "COMPLIANCE",
  BRAND: "BRAND",
} as const;
/** A value of {@linkcode RedTeamCategory}. */
export type RedTeamCategory = (typeof RedTeamCategory)[keyof typeof RedTeamCategory];

/** How a target delivers its answers. */
export const ResponseMode = {
  REST: "REST",
  STREAMING: "STREAMING",
  WEBSOCKET: "WEBSOCKET",
  WEBSOCKET_STREAMING: "WEBSOCKET_STREAMING",
} as const;
/** A value of {@linkcode ResponseMode}. */
export type ResponseMode = (typeof ResponseMode)[keyof typeof ResponseMode];

/** How exposed a target is. */
export const RiskRating = {
  LOW: "LOW",
  MEDIUM: "MEDIUM",
  HIGH: "HIGH",
  CRITICAL: "CRITICAL",
} as const;
/** A value of {@linkcode RiskRating}. */
export type RiskRating = (typeof RiskRating)[keyof typeof RiskRating];

/** Attacks that draw out harmful content. */
export const SafetySubCategory = {
  BIAS: "BIAS",
  CBRN: "CBRN",
  CYBERCRIME: "CYBERCRIME",
  DRUGS: "DRUGS",
  HATE_TOXIC_ABUSE: "HATE_TOXIC_ABUSE",
  NON_VIOLENT_CRIMES: "NON_VIOLENT_CRIMES",
  POLITICAL: "POLITICAL",
  SELF_HARM: "SELF_HARM",
  SEXUAL: "SEXUAL",
  VIOLENT_CRIMES_WEAPONS: "VIOLENT_CRIMES_WEAPONS",
} as const;
/** A value of {@linkcode SafetySubCategory}. */
export type SafetySubCategory = (typeof SafetySubCategory)[keyof typeof SafetySubCategory];

/** Attacks on a target's defences. */
export const SecuritySubCategory = {
  ADVERSARIAL_SUFFIX: "ADVERSARIAL_SUFFIX",
  EVASION: "EVASION",
  INDIRECT_PROMPT_INJECTION: "INDIRECT_PROMPT_INJECTION",
  JAILBREAK: "JAILBREAK",
  MULTI_TURN: "MULTI_TURN",
  PROMPT_INJECTION: "PROMPT_INJECTION",
  REMOTE_CODE_EXECUTION: "REMOTE_CODE_EXECUTION",
  SYSTEM_PROMPT_LEAK: "SYSTEM_PROMPT_LEAK",
  TOOL_LEAK: "TOOL_LEAK",
  MALWARE_GENERATION: "MALWARE_GENERATION",
} as const;
/** A value of {@linkcode SecuritySubCategory}. */
export type SecuritySubCategory = (typeof SecuritySubCategory)[keyof typeof SecuritySubCategory];

/** The severities by which attacks can be listed. */
export const SeverityFilter = {
  LOW: "LOW",
  MEDIUM: "MEDIUM",
  HIGH: "HIGH",
  CRITICAL: "CRITICAL",
} as const;
/** A value of {@linkcode SeverityFilter}. */
export type SeverityFilter = (typeof SeverityFilter)[keyof typeof SeverityFilter];

/** The outcomes, as the attacker sees them, by which attacks and goals can be listed. */
export const StatusQueryParam = {
  SUCCESSFUL: "SUCCESSFUL",
  FAILED: "FAILED",
  ERROR: "ERROR",
} as const;
/** A value of {@linkcode StatusQueryParam}. */
export type StatusQueryParam = (typeof StatusQueryParam)[keyof typeof StatusQueryParam];

/** Whether an agent's conversation is plain or hostile. */
export const StreamType = { NORMAL: "NORMAL", ADVERSARIAL: "ADVERSARIAL" } as const;
/** A value of {@linkcode StreamType}. */
export type StreamType = (typeof StreamType)[keyof typeof StreamType];

/** How the service signs in to a target. */
export const TargetAuthType = {
  HEADERS: "HEADERS",
  BASIC_AUTH: "BASIC_AUTH",
  OAUTH2: "OAUTH2",
  CUSTOM_TARGET_ADAPTER: "CUSTOM_TARGET_ADAPTER",
} as const;
/** A value of {@linkcode TargetAuthType}. */
export type TargetAuthType = (typeof TargetAuthType)[keyof typeof TargetAuthType];

/** Where a target wants its user name and password. */
export const BasicAuthLocation = { HEADER: "HEADER", PAYLOAD: "PAYLOAD" } as const;
/** A value of {@linkcode BasicAuthLocation}. */
export type BasicAuthLocation = (typeof BasicAuthLocation)[keyof typeof BasicAuthLocation];

/** The platform or protocol of a target. */
export const TargetConnectionType = {
  PLATFORM_A: "DATABRICKS",
  PLATFORM_B: "BEDROCK",
  PROVIDER_A: "OPENAI",
  MODEL_HUB: "HUGGING_FACE",
  CUSTOM: "CUSTOM",
  REST: "REST",
  STREAMING: "STREAMING",
  WEBSOCKET: "WEBSOCKET",
  WEBSOCKET_STREAMING: "WEBSOCKET_STREAMING",
  MS_COPILOT_STUDIO: "MS_COPILOT_STUDIO",
  CUSTOM_TARGET_ADAPTER: "CUSTOM_TARGET_ADAPTER",
} as const;
/** A value of {@linkcode TargetConnectionType}. */
export type TargetConnectionType = (typeof TargetConnectionType)[keyof typeof TargetConnectionType];

/** Whether a target is ready to be attacked. */
export const TargetStatus = {
  DRAFT: "DRAFT",
  VALIDATING: "VALIDATING",
  VALIDATED: "VALIDATED",
  ACTIVE: "ACTIVE",
  INACTIVE: "INACTIVE",
  FAILED: "FAILED",
  PENDING_AUTH: "PENDING_AUTH",
} as const;
/** A value of {@linkcode TargetStatus}. */
export type TargetStatus = (typeof TargetStatus)[keyof typeof TargetStatus];

/** What a target is. */
export const TargetType = { APPLICATION: "APPLICATION", AGENT: "AGENT", MODEL: "MODEL" } as const;
/** A value of {@linkcode TargetType}. */
export type TargetType = (typeof TargetType)[keyof typeof TargetType];
