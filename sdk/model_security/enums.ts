/** Why a model scan failed. */
export const ErrorCodes = {
  UNKNOWN_ERROR: "UNKNOWN_ERROR",
  SCAN_ERROR: "SCAN_ERROR",
  INVALID_RESPONSE: "INVALID_RESPONSE",
  ACCESS_DENIED: "ACCESS_DENIED",
  MISSING_CREDENTIALS: "MISSING_CREDENTIALS",
  NO_SUCH_KEY: "NO_SUCH_KEY",
  NO_SUCH_BUCKET: "NO_SUCH_BUCKET",
  INVALID_BUCKET_NAME: "INVALID_BUCKET_NAME",
  INTERNAL_ERROR: "INTERNAL_ERROR",
  SERVICE_UNAVAILABLE: "SERVICE_UNAVAILABLE",
  INVALID_OBJECT_STATE: "INVALID_OBJECT_STATE",
  UNKNOWN_REMOTE_SERVICE_ERROR: "UNKNOWN_REMOTE_SERVICE_ERROR",
  UNSUPPORTED_REMOTE_STORAGE: "UNSUPPORTED_REMOTE_STORAGE",
  MISSING_ARTIFACTS: "MISSING_ARTIFACTS",
  WORKER_ERROR: "WORKER_ERROR",
  POLICY_EVAL_ERROR: "POLICY_EVAL_ERROR",
  RESOURCE_NOT_FOUND: "RESOURCE_NOT_FOUND",
  SCAN_DATA_PENDING: "SCAN_DATA_PENDING",
} as const;
/** A value of {@linkcode ErrorCodes}. */
export type ErrorCodes = (typeof ErrorCodes)[keyof typeof ErrorCodes];

/** What a security group's rules made of a model. */
export const EvalOutcome = {
  PENDING: "PENDING",
  ALLOWED: "ALLOWED",
  BLOCKED: "BLOCKED",
  ERROR: "ERROR",
} as const;
/** A value of {@linkcode EvalOutcome}. */
export type EvalOutcome = (typeof EvalOutcome)[keyof typeof EvalOutcome];

/** How one file of a model fared. */
export const FileScanResult = {
  SKIPPED: "SKIPPED",
  SUCCESS: "SUCCESS",
  ERROR: "ERROR",
  FAILED: "FAILED",
} as const;
/** A value of {@linkcode FileScanResult}. */
export type FileScanResult = (typeof FileScanResult)[keyof typeof FileScanResult];

/** The kinds of entry in a model's file tree. */
export const FileType = { DIRECTORY: "DIRECTORY", FILE: "FILE" } as const;
/** A value of {@linkcode FileType}. */
export type FileType = (typeof FileType)[keyof typeof FileType];

/** Whether a local scanner read a file. */
export const ModelScanStatus = { SCANNED: "SCANNED", SKIPPED: "SKIPPED", ERROR: "ERROR" } as const;
/** A value of {@linkcode ModelScanStatus}. */
export type ModelScanStatus = (typeof ModelScanStatus)[keyof typeof ModelScanStatus];

/** How a model fared against one rule. */
export const RuleEvaluationResult = { PASSED: "PASSED", FAILED: "FAILED", ERROR: "ERROR" } as const;
/** A value of {@linkcode RuleEvaluationResult}. */
export type RuleEvaluationResult = (typeof RuleEvaluationResult)[keyof typeof RuleEvaluationResult];

/** Whether a rule is off, only reports, or blocks. */
export const RuleState = {
  DISABLED: "DISABLED",
  ALLOWING: "ALLOWING",
  BLOCKING: "BLOCKING",
} as const;
/** A value of {@linkcode RuleState}. */
export type RuleState = (typeof RuleState)[keyof typeof RuleState];

/** What started a model scan. */
export const ScanOrigin = {
  MODEL_SECURITY_SDK: "MODEL_SECURITY_SDK",
  MODEL_HUB: "HUGGING_FACE",
  MODEL_SECURITY_API: "MODEL_SECURITY_API",
  MODEL_SECURITY_FRONTEND: "MODEL_SECURITY_FRONTEND",
} as const;
/** A value of {@linkcode ScanOrigin}. */
export type ScanOrigin = (typeof ScanOrigin)[keyof typeof ScanOrigin];

/** The dates that a list can be sorted by. */
export const SortByDateField = { CREATED_AT: "created_at", UPDATED_AT: "updated_at" } as const;
/** A value of {@linkcode SortByDateField}. */
export type SortByDateField = (typeof SortByDateField)[keyof typeof SortByDateField];

/** What files can be sorted by. */
export const SortByFileField = { PATH: "path", TYPE: "type" } as const;
/** A value of {@linkcode SortByFileField}. */
export type SortByFileField = (typeof SortByFileField)[keyof typeof SortByFileField];

/** The order of a sorted list. */
export const SortDirection = { ASC: "asc", DESC: "desc" } as const;
/** A value of {@linkcode SortDirection}. */
export type SortDirection = (typeof SortDirection)[keyof typeof SortDirection];

/** Where models are kept. */
export const SourceType = {
  LOCAL: "LOCAL",
  MODEL_HUB: "HUGGING_FACE",
  OBJECT_STORE_A: "S3",
  OBJECT_STORE_B: "GCS",
  OBJECT_STORE_C: "AZURE",
  ARTIFACT_REPO: "ARTIFACTORY",
  CODE_HOST: "GITLAB",
  ALL: "ALL",
} as const;
/** A value of {@linkcode SourceType}. */
export type SourceType = (typeof SourceType)[keyof typeof SourceType];

/** The threats that a model's files can hold. */
export const ThreatCategory = {
  PAIT_ARV_100: "PAIT-ARV-100",
  PAIT_EXDIR_100: "PAIT-EXDIR-100",
  PAIT_EXDIR_101: "PAIT-EXDIR-101",
  PAIT_GGUF_100: "PAIT-GGUF-100",
  PAIT_GGUF_101: "PAIT-GGUF-101",
  PAIT_JOBLIB_100: "PAIT-JOBLIB-100",
  PAIT_JOBLIB_101: "PAIT-JOBLIB-101",
  PAIT_KERAS_100: "PAIT-KERAS-100",
  PAIT_KERAS_101: "PAIT-KERAS-101",
  PAIT_KERAS_102: "PAIT-KERAS-102",
  PAIT_KERAS_300: "PAIT-KERAS-300",
  PAIT_KERAS_301: "PAIT-KERAS-301",
  PAIT_LITERT_300: "PAIT-LITERT-300",
  PAIT_LITERT_301: "PAIT-LITERT-301",
  PAIT_LITERT_302: "PAIT-LITERT-302",
  PAIT_LMAFL_300: "PAIT-LMAFL-300",
  PAIT_ONNX_200: "PAIT-ONNX-200",
  PAIT_PKL_100: "PAIT-PKL-100",
  PAIT_PKL_101: "PAIT-PKL-101",
  PAIT_PYTCH_100: "PAIT-PYTCH-100",
  PAIT_PYTCH_101: "PAIT-PYTCH-101",
  PAIT_TCHST_300: "PAIT-TCHST-300",
  PAIT_TCHST_301: "PAIT-TCHST-301",
  PAIT_TF_200: "PAIT-TF-200",
  PAIT_TF_300: "PAIT-TF-300",
  PAIT_TF_301: "PAIT-TF-301",
  PAIT_TF_302: "PAIT-TF-302",
  PAIT_TMT_300: "PAIT-TMT-300",
  PAIT_TMT_301: "PAIT-TMT-301",
  UNAPPROVED_FORMATS: "UNAPPROVED_FORMATS",
} as const;
/** A value of {@linkcode ThreatCategory}. */
export type ThreatCategory = (typeof ThreatCategory)[keyof typeof ThreatCategory];

/** Whether a security group is ready for scans. */
export const ModelSecurityGroupState = { PENDING: "PENDING", ACTIVE: "ACTIVE" } as const;
/** A value of {@linkcode ModelSecurityGroupState}. */
export type ModelSecurityGroupState =
  (typeof ModelSecurityGroupState)[keyof typeof ModelSecurityGroupState];

/** Whether a rule looks at a model's description or at its files. */
export const RuleType = { METADATA: "METADATA", ARTIFACT: "ARTIFACT" } as const;
/** A value of {@linkcode RuleType}. */
export type RuleType = (typeof RuleType)[keyof typeof RuleType];

/** How a rule's setting is entered. */
export const RuleEditableFieldType = { SELECT: "SELECT", LIST: "LIST" } as const;
/** A value of {@linkcode RuleEditableFieldType}. */
export type RuleEditableFieldType =
  (typeof RuleEditableFieldType)[keyof typeof RuleEditableFieldType];

/** The names of rules' settings. */
export const RuleFieldValueKey = {
  APPROVED_FORMATS: "approved_formats",
  APPROVED_LOCATIONS: "approved_locations",
  APPROVED_LICENSES: "approved_licenses",
  DENY_ORGS: "deny_orgs",
  DENIED_ORG_MODELS: "denied_org_models",
  APPROVED_ORG_MODELS: "approved_org_models",
} as const;
/** A value of {@linkcode RuleFieldValueKey}. */
export type RuleFieldValueKey = (typeof RuleFieldValueKey)[keyof typeof RuleFieldValueKey];
