/** What a security profile looks for, and what it does then. */
export interface Policy {
  /** The detectors' settings. */
  "ai-security-profiles"?: AiSecurityProfile[];
  /** The definitions of sensitive data that they refer to. */
  "dlp-data-profiles"?: DlpDataProfilePolicy[];
  /** Fields not listed here are kept. */
  [key: string]: unknown;
}

/** The detectors' settings for one kind of model. */
export interface AiSecurityProfile {
  /** The kind of model, such as `default`. */
  "model-type"?: string;
  /** The kind of content. */
  "content-type"?: string;
  /** The settings. */
  "model-configuration"?: ModelConfiguration;
  /** Fields not listed here are kept. */
  [key: string]: unknown;
}

/** The settings of each group of detectors. */
export interface ModelConfiguration {
  /** Whether the service hides sensitive data in what it stores. */
  "mask-data-in-storage"?: boolean;
  /** What to do about slow scans. */
  latency?: PolicyLatency;
  /** Sensitive data and database queries. */
  "data-protection"?: DataProtection;
  /** URLs and dangerous code. */
  "app-protection"?: PolicyAppProtection;
  /** Prompt injection, harmful language, grounding and topics. */
  "model-protection"?: ModelProtectionItem[];
  /** Attacks on agents. */
  "agent-protection"?: AgentProtectionItem[];
  /** Fields not listed here are kept. */
  [key: string]: unknown;
}

/** What to do about slow scans. */
export interface PolicyLatency {
  /** The action when time runs out. */
  "inline-timeout-action"?: string;
  /** The seconds that a scan may take. */
  "max-inline-latency"?: number;
  /** Fields not listed here are kept. */
  [key: string]: unknown;
}

/** The settings for sensitive data and database queries. */
export interface DataProtection {
  /** Sensitive data. */
  "data-leak-detection"?: DataLeakDetection;
  /** An action for each kind of query. */
  "database-security"?: DatabaseSecurityItem[] | null;
  /** Fields not listed here are kept. */
  [key: string]: unknown;
}

/** The settings for sensitive data. */
export interface DataLeakDetection {
  /** The data profiles to apply. */
  member?: DataLeakDetectionMember[] | null;
  /** The action on a match. */
  action: string;
  /** Whether replies carry a masked copy of the content. */
  "mask-data-inline"?: boolean;
  /** Fields not listed here are kept. */
  [key: string]: unknown;
}

/** A data profile that a policy applies. */
export interface DataLeakDetectionMember {
  /** Its name. */
  text: string;
  /** Its id. */
  id?: string;
  /** Its version. */
  version?: string;
  /** Fields not listed here are kept. */
  [key: string]: unknown;
}

/** The action for one kind of database query. */
export interface DatabaseSecurityItem {
  /** The kind. */
  name: string;
  /** The action. */
  action: string;
  /** Fields not listed here are kept. */
  [key: string]: unknown;
}

/** The settings for URLs and dangerous code. */
export interface PolicyAppProtection {
  /** The URLs to report. */
  "alert-url-category"?: UrlCategory;
  /** The URLs to block. */
  "block-url-category"?: UrlCategory;
  /** The URLs to let through. */
  "allow-url-category"?: UrlCategory;
  /** The URLs that get `url-detected-action`. */
  "default-url-category"?: UrlCategory;
  /** The action for those. */
  "url-detected-action"?: string;
  /** Dangerous code. */
  "malicious-code-protection"?: MaliciousCodeProtection;
  /** Fields not listed here are kept. */
  [key: string]: unknown;
}

/** A set of URL categories. */
export interface UrlCategory {
  /** Their names. */
  member?: string[] | null;
  /** Fields not listed here are kept. */
  [key: string]: unknown;
}

/** The setting for dangerous code. */
export interface MaliciousCodeProtection {
  /** The detector. */
  name: string;
  /** The action when it fires. */
  action: string;
  /** Fields not listed here are kept. */
  [key: string]: unknown;
}

/** The setting of one detector that protects the model. */
export interface ModelProtectionItem {
  /** The detector, such as `prompt-injection`. */
  name: string;
  /** The action when it fires. */
  action: string;
  /** The custom topics, for the topic detector. */
  "topic-list"?: TopicArray[];
  /** An action for each kind of harmful language. */
  "toxic-category-list"?: ToxicCategoryConfig[];
  /** Further settings, which the service does not document. */
  options?: unknown[];
  /** Fields not listed here are kept. */
  [key: string]: unknown;
}

/** The action for one kind of harmful language. */
export interface ToxicCategoryConfig {
  /** The kind. */
  category: string;
  /** The action. */
  action: string;
  /** Fields not listed here are kept. */
  [key: string]: unknown;
}

/** Custom topics that share an action. */
export interface TopicArray {
  /** Whether they are allowed or blocked. */
  action: string;
  /** The topics. The service writes none as `null`. */
  topic: TopicObject[] | null;
  /** Fields not listed here are kept. */
  [key: string]: unknown;
}

/** One revision of a custom topic, as a policy refers to it. */
export interface TopicObject {
  /** The topic's name. */
  topic_name: string;
  /** The topic's id. */
  topic_id: string;
  /** The revision to apply. */
  revision: number;
  /** Fields not listed here are kept. */
  [key: string]: unknown;
}

/** The setting of one detector that protects agents. */
export interface AgentProtectionItem {
  /** The detector. */
  name: string;
  /** The action when it fires. */
  action: string;
  /** Fields not listed here are kept. */
  [key: string]: unknown;
}

/** A definition of sensitive data. */
export interface DlpDataProfile {
  /** Its name. */
  name: string;
  /** Its UUID. */
  uuid: string;
  /** Its id in the data-loss prevention service. */
  id?: string;
  /** Its version. */
  version?: string;
  /** Its first rule. */
  rule1?: DlpRule;
  /** Its second rule. */
  rule2?: DlpRule;
  /** The severity with which matches are logged. */
  "log-severity"?: string;
  /** Whether it applies to text. */
  "non-file-based"?: string;
  /** Whether it applies to files. */
  "file-based"?: string;
  /** Fields not listed here are kept. */
  [key: string]: unknown;
}

/** A definition of sensitive data, inside a policy. */
export interface DlpDataProfilePolicy extends DlpDataProfile {
  /** What it is for. */
  description?: string;
}

/** One rule of a data profile. */
export interface DlpRule {
  /** The action on a match. */
  action?: string;
  /** Fields not listed here are kept. */
  [key: string]: unknown;
}
