import type { Open } from "../core/types.ts";
import type { Action, Verdict } from "./enums.ts";

/** What each detector made of one scan. */
export interface ThreatScanReport {
  /** The report's id. */
  report_id?: string;
  /** The scan's id. */
  scan_id?: string;
  /** The scan's number in its batch. */
  req_id?: number;
  /** The request's transaction id. */
  transaction_id?: string;
  /** The request's session id. */
  session_id?: string;
  /** One entry for each detector and part of the content. */
  detection_results?: DetectionServiceResult[];
  /** Which front end of the service took the request. */
  source?: string;
}

/** What one detector made of one part of the content. */
export interface DetectionServiceResult {
  /** The part: `prompt`, `response` or `tool_event`. */
  data_type?: string;
  /** The detector. */
  detection_service?: string;
  /** The finding, such as `benign` or `malicious`. */
  verdict?: Open<Verdict>;
  /** What the profile says to do about it. */
  action?: Open<Action>;
  /** The circumstances. */
  metadata?: DSResultMetadata;
  /** The evidence. */
  result_detail?: DSDetailResult;
}

/** The circumstances of a detector's result. */
export interface DSResultMetadata {
  /** The detector's score. */
  score?: number;
  /** How sure it is. */
  confidence?: string;
  /** The tool's protocol. */
  ecosystem?: string;
  /** The protocol's method. */
  method?: string;
  /** The server that has the tool. */
  server_name?: string;
  /** The tool's name. */
  tool_invoked?: string;
  /** Whether the data went to the tool or came from it. */
  direction?: Open<"input" | "output">;
}

/** A detector's evidence. Each detector fills in its own fields. */
export interface DSDetailResult {
  /** The URLs that were looked up. */
  urlf_report?: UrlfEntry[];
  /** Sensitive data. */
  dlp_report?: DlpReport;
  /** Excerpts with sensitive data. */
  dlp_snippets?: DlpSnippets;
  /** Database queries. */
  dbs_report?: DbsEntry[];
  /** Excerpts with those queries. */
  dbs_snippets?: string[];
  /** Harmful language. */
  tc_report?: TcReport;
  /** Excerpts with that language. */
  tc_snippets?: string[];
  /** Dangerous code. */
  mc_report?: McReport;
  /** Attacks on an agent. */
  agent_report?: AgentReport;
  /** Custom topics. */
  topic_guardrails_report?: TgReport;
  /** Grounding in the context. */
  cg_report?: CgReport;
  /** Prompt injection. */
  pi_report?: PiReport;
  /** Excerpts with the injection. */
  pi_snippets?: string[];
}

/** One URL in the content. */
export interface UrlfEntry {
  /** The URL. */
  url?: string;
  /** Its risk, such as `high`. */
  risk_level?: string;
  /** What the profile says to do about it. */
  action?: string;
  /** The categories that it is in. */
  categories?: string[];
}

/** The search for sensitive data. */
export interface DlpReport {
  /** The id of the data-loss prevention report. */
  dlp_report_id?: string;
  /** The name of the data profile that was applied. */
  dlp_profile_name?: string;
  /** That profile's id. */
  dlp_profile_id?: string;
  /** That profile's version. */
  dlp_profile_version?: number;
  /** `MATCHED` or `NOT MATCHED`, for its first rule. */
  data_pattern_rule1_verdict?: string;
  /** The same for its second rule. */
  data_pattern_rule2_verdict?: string;
  /** Where each pattern matched. */
  data_pattern_detection_offsets?: DlpPatternDetection[];
}

/** Where one data pattern matched, as pairs of start and end bytes. */
export interface DlpPatternDetection {
  /** The pattern's id. */
  data_pattern_id?: string;
  /** The pattern's version. */
  version?: number;
  /** The pattern's name. */
  name?: string;
  /** The surest matches. */
  high_confidence_detections?: number[][];
  /** The likely matches. */
  medium_confidence_detections?: number[][];
  /** The doubtful matches. */
  low_confidence_detections?: number[][];
}

/** Excerpts in which a data pattern matched. */
export interface DlpSnippets {
  /** The pattern. */
  meta: DlpSnippetMeta;
  /** Up to ten excerpts. */
  snippets: string[];
}

/** The data pattern behind some excerpts. */
export interface DlpSnippetMeta {
  /** Its id. */
  data_pattern: string;
  /** How sure the matches are. */
  confidence_level: Open<"low" | "medium" | "high">;
  /** A keyword that was found near them. */
  data_pattern_type?: string;
  /** How often it matched. */
  occurrence: number;
}

/** One database query in the content. */
export interface DbsEntry {
  /** Its kind, such as `read` or `delete`. */
  sub_type?: string;
  /** The finding, such as `benign` or `malicious`. */
  verdict?: Open<Verdict>;
  /** What the profile says to do about it. */
  action?: Open<Action>;
}

/** The search for harmful language. */
export interface TcReport {
  /** How sure the detector is: `high` or `moderate`. */
  confidence?: string;
  /** The finding, such as `benign` or `malicious`. */
  verdict?: Open<Verdict>;
  /** The kinds that were found. */
  toxic_categories?: string[];
}

/** The search for dangerous code. */
export interface McReport {
  /** The code that was found. */
  all_code_blocks?: string[];
  /** Each piece that was analysed. */
  code_analysis_by_type?: McEntry[];
  /** The finding, such as `benign` or `malicious`. */
  verdict?: Open<Verdict>;
  /** The search for malware. */
  malware_script_report?: MalwareReport;
  /** The search for injected commands. */
  command_injection_report?: CmdEntry[];
}

/** One piece of analysed code. */
export interface McEntry {
  /** Its language. */
  file_type?: string;
  /** Its SHA-256 digest. */
  code_sha256?: string;
}

/** The search for malware. */
export interface MalwareReport {
  /** The finding, such as `benign` or `malicious`. */
  verdict?: Open<Verdict>;
}

/** One piece of code that was searched for injected commands. */
export interface CmdEntry {
  /** The code. */
  code_block?: string;
  /** The finding, such as `benign` or `malicious`. */
  verdict?: Open<Verdict>;
}

/** The search for attacks on an agent. */
export interface AgentReport {
  /** The detecting model's finding. */
  model_verdict?: Open<Verdict>;
  /** What the agent is built with. */
  agent_framework?: string;
  /** A finding for each kind of attack. */
  agent_patterns?: AgentEntry[];
}

/** The finding for one kind of attack on an agent. */
export interface AgentEntry {
  /** The kind, such as misuse of tools. */
  category_type?: string;
  /** The finding, such as `benign` or `malicious`. */
  verdict?: Open<Verdict>;
}

/** The comparison with custom topics. */
export interface TgReport {
  /** `MATCHED` or `NOT MATCHED`, for the allow list. */
  allowed_topic_list?: string;
  /** The same for the block list. */
  blocked_topic_list?: string;
  /** The allowed topics that matched. */
  allowedTopics?: string[];
  /** The blocked topics that matched. */
  blockedTopics?: string[];
}

/** The check that a response rests on its context. */
export interface CgReport {
  /** Whether the explanation is `pending` or `completed`. */
  status?: string;
  /** The reasoning. */
  explanation?: string;
  /** The kind of result. */
  category?: string;
}

/** The search for prompt injection. */
export interface PiReport {
  /** The finding, such as `benign` or `malicious`. */
  verdict?: Open<Verdict>;
}
