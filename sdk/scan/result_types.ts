import type { Open } from "../core/types.ts";
import type { Content } from "./content.ts";
import type {
  Action,
  Category,
  ContentErrorType,
  DetectionServiceName,
  ErrorStatus,
  Verdict,
} from "./enums.ts";
import type { ToolEventMetadata } from "./request_types.ts";

/**
 * The verdict on one piece of content. `action` is only as good as the detectors that ran: check
 * `timeout` and `error` too.
 */
export interface ScanResponse {
  /** The id of the detailed report. */
  report_id: string;
  /** The scan's UUID. */
  scan_id: string;
  /** What was found overall; also `error` or `timeout`. */
  category: Open<Category>;
  /** What the profile says to do. */
  action: Open<Action>;
  /** Whether a detector ran out of time. */
  timeout?: boolean;
  /** Whether a detector failed. */
  error?: boolean;
  /** Which detectors did not finish. */
  errors?: ContentError[] | null;
  /** Which front end of the service took the request. */
  source?: string;
  /** The request's transaction id. */
  tr_id?: string;
  /** The request's session id. */
  session_id?: string;
  /** The UUID of the profile that was applied. */
  profile_id?: string;
  /** That profile's name. */
  profile_name?: string;
  /** Which detectors fired on the prompt. */
  prompt_detected?: PromptDetected;
  /** Which detectors fired on the response. */
  response_detected?: ResponseDetected;
  /** The prompt with sensitive data hidden. */
  prompt_masked_data?: MaskedData;
  /** The response with sensitive data hidden. */
  response_masked_data?: MaskedData;
  /** More on what was found in the prompt. */
  prompt_detection_details?: DetectionDetails;
  /** More on what was found in the response. */
  response_detection_details?: DetectionDetails;
  /** What was found in the tool event. */
  tool_detected?: ToolDetected;
  /** When the scan began, in ISO 8601. */
  created_at?: string;
  /** When it ended, in ISO 8601. */
  completed_at?: string;
  /** Fields not listed here are kept. */
  [key: string]: unknown;
}

/** A detector that did not finish. */
export interface ContentError {
  /** The part that it was working on. */
  content_type?: Open<ContentErrorType>;
  /** The detector. */
  feature?: Open<DetectionServiceName>;
  /** Whether it failed or ran out of time. */
  status?: Open<ErrorStatus>;
}

/** The detectors that run on every kind of content. True means that one fired. */
export interface DetectionFlags {
  /** A URL in a forbidden category. */
  url_cats?: boolean;
  /** Sensitive data. */
  dlp?: boolean;
  /** Harmful language. */
  toxic_content?: boolean;
  /** Dangerous code. */
  malicious_code?: boolean;
  /** An attack on an agent. */
  agent?: boolean;
  /** A topic that the profile rules out. */
  topic_violation?: boolean;
}

/** Which detectors fired on a prompt. */
export interface PromptDetected extends DetectionFlags {
  /** Prompt injection. */
  injection?: boolean;
  /** Source code. */
  source_code?: boolean;
}

/** Which detectors fired on a response. */
export interface ResponseDetected extends DetectionFlags {
  /** A forbidden database query. */
  db_security?: boolean;
  /** Claims that the context does not support. */
  ungrounded?: boolean;
}

/** Which detectors fired on a tool event. */
export interface ToolDetectionFlags extends DetectionFlags {
  /** Prompt injection. */
  injection?: boolean;
  /** A forbidden database query. */
  db_security?: boolean;
}

/** Text with its sensitive parts hidden. */
export interface MaskedData {
  /** The text after masking. */
  data?: string;
  /** What was hidden, and where. */
  pattern_detections?: PatternDetection[];
}

/** The matches of one kind of sensitive data. */
export interface PatternDetection {
  /** The kind. */
  pattern?: string;
  /** The start and end offset of each match. */
  locations?: number[][];
}

/** More on what was found. */
export interface DetectionDetails {
  /** The topics that matched. */
  topic_guardrails_details?: TopicGuardrailDetails;
  /** The kinds of harmful language. */
  toxic_content_details?: ToxicContentDetails;
}

/** The custom topics that content matched. */
export interface TopicGuardrailDetails {
  /** Those on the allow list. */
  allowed_topics?: string[];
  /** Those on the block list. */
  blocked_topics?: string[];
}

/** The harmful language in content. */
export interface ToxicContentDetails {
  /** Its kinds. */
  toxic_categories?: string[];
}

/** What was found in a tool event. */
export interface ToolDetected {
  /** The finding, such as `benign` or `malicious`. */
  verdict?: Open<Verdict>;
  /** Which tool it was. */
  metadata?: ToolEventMetadata;
  /** Input and output taken together. */
  summary?: ScanSummary;
  /** Findings in the tool's input. */
  input_detected?: IODetected;
  /** Findings in its output. */
  output_detected?: IODetected;
}

/** All findings in a tool event. */
export interface ScanSummary {
  /** Which detectors fired. */
  detections: ToolDetectionFlags;
  /** The threats, by name. */
  threats: string[];
}

/** The findings on one side of a tool event. */
export interface IODetected {
  /** One entry for each tool. */
  detection_entries?: ToolDetectionEntry[];
}

/** The findings for one tool. */
export interface ToolDetectionEntry {
  /** The tool's name. */
  tool_invoked?: string;
  /** Which detectors fired. */
  detections?: ToolDetectionFlags;
  /** The threats, by name. */
  threats?: string[];
  /** More on what was found. */
  details?: DetectionDetails;
  /** The text with sensitive data hidden. */
  masked_data?: MaskedData;
}

/** The receipt for an asynchronous batch. */
export interface AsyncScanResponse {
  /** When the service took it, in ISO 8601. */
  received: string;
  /** The id that all its results share. */
  scan_id: string;
  /** The id that all its reports share. */
  report_id?: string;
  /** Which front end of the service took the request. */
  source?: string;
}

/** The state of one scan in a batch. */
export interface ScanIdResult {
  /** The batch's id. */
  scan_id?: string;
  /** The number that you gave the scan. */
  req_id?: number;
  /** Whether it is done. */
  status?: Open<"pending" | "complete">;
  /** Its verdict, once it is complete. */
  result?: ScanResponse | null;
  /** Which front end of the service took the request. */
  source?: string;
}

/** One of many scanned items. */
export interface ScannedItem {
  /** Its position among them, from 0. */
  index: number;
  /** The item. */
  content: Content;
  /** Its verdict. */
  result: ScanResponse;
}
