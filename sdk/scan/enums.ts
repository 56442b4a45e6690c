/** What a detector found. */
export const Verdict = { BENIGN: "benign", MALICIOUS: "malicious", UNKNOWN: "unknown" } as const;
/** A value of {@linkcode Verdict}. */
export type Verdict = (typeof Verdict)[keyof typeof Verdict];

/** What a security profile says to do with content. */
export const Action = { ALLOW: "allow", BLOCK: "block", ALERT: "alert" } as const;
/** A value of {@linkcode Action}. */
export type Action = (typeof Action)[keyof typeof Action];

/** What a scan found overall. */
export const Category = { BENIGN: "benign", MALICIOUS: "malicious", UNKNOWN: "unknown" } as const;
/** A value of {@linkcode Category}. */
export type Category = (typeof Category)[keyof typeof Category];

/** The detectors. */
export const DetectionServiceName = {
  DLP: "dlp",
  INJECTION: "injection",
  URL_CATS: "url_cats",
  TOXIC_CONTENT: "toxic_content",
  MALICIOUS_CODE: "malicious_code",
  AGENT: "agent",
  TOPIC_VIOLATION: "topic_violation",
  DB_SECURITY: "db_security",
  UNGROUNDED: "ungrounded",
} as const;
/** A value of {@linkcode DetectionServiceName}. */
export type DetectionServiceName = (typeof DetectionServiceName)[keyof typeof DetectionServiceName];

/** The part of the content on which a detector failed. */
export const ContentErrorType = { PROMPT: "prompt", RESPONSE: "response" } as const;
/** A value of {@linkcode ContentErrorType}. */
export type ContentErrorType = (typeof ContentErrorType)[keyof typeof ContentErrorType];

/** How a detector failed. */
export const ErrorStatus = { ERROR: "error", TIMEOUT: "timeout" } as const;
/** A value of {@linkcode ErrorStatus}. */
export type ErrorStatus = (typeof ErrorStatus)[keyof typeof ErrorStatus];
