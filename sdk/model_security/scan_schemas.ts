import * as v from "valibot";
import * as is from "../core/schemas.ts";
import {
  ErrorCodes,
  EvalOutcome,
  ModelScanStatus,
  ScanOrigin,
  SortByDateField,
  SortByFileField,
  SortDirection,
  SourceType,
  ThreatCategory,
} from "./enums.ts";
import type {
  FileScanData,
  Label,
  LabelsCreateRequest,
  ModelScanIssue,
  ModelSecurityEvaluationListOptions,
  ModelSecurityFileListOptions,
  ModelSecurityScanListOptions,
  ScanCreateRequest,
  ScanDetails,
} from "./scan_types.ts";

function labelPartSchema(maxLength: number): is.Schema<string> {
  return v.pipe(
    is.text(1, maxLength),
    v.regex(/^[\w-]+$/, 'must hold only letters, digits, "_" and "-"'),
  );
}

const labelSchema = () =>
  is.object<Label>({ key: labelPartSchema(128), value: labelPartSchema(256) });

function scanDetailsSchema(): is.Schema<ScanDetails> {
  const issue = is.object<ModelScanIssue>({
    description: is.text(0, 4096),
    source: is.text(0, 1024),
    threat: v.nullish(is.openEnum(ThreatCategory)),
    module: v.nullish(is.text(0, 256)),
    operator: v.nullish(is.text(0, 256)),
  });
  const file = is.object<FileScanData>({
    file_path: is.text(0, 1024),
    blob_id: is.text(0, 256),
    modelscan_status: is.oneOf(ModelScanStatus),
    formats: v.nullish(is.list(v.string(), 0, 20)),
    issues_detected: v.nullish(v.array(issue)),
    sha256: v.nullish(v.string()),
    size_bytes: v.nullish(is.integer()),
    error_message: v.nullish(is.text(0, 1024)),
  });
  return is.object<ScanDetails>({
    scanner_version: is.text(0, 64),
    time_started: is.filled,
    scan_duration_ms: is.integer(),
    files: is.list(file, 0, 1000),
    total_files_scanned: is.integer(),
    total_files_skipped: is.integer(),
    model_formats: is.list(v.string(), 0, 100),
    model_size_bytes: is.integer(),
    error_code: v.nullish(is.openEnum(ErrorCodes)),
    error_message: v.nullish(is.text(0, 1024)),
  });
}

/** A model to scan. */
export function scanCreateSchema(): is.Schema<ScanCreateRequest> {
  const short = is.text(0, 256);
  return is.object<ScanCreateRequest>({
    model_uri: is.filled,
    security_group_uuid: is.uuid,
    scan_origin: v.nullish(is.openEnum(ScanOrigin)),
    allow_patterns: v.nullish(v.array(short)),
    ignore_patterns: v.nullish(v.array(short)),
    labels: v.nullish(is.list(labelSchema(), 0, 50)),
    model_author: v.nullish(short),
    model_name: v.nullish(short),
    model_version: v.nullish(short),
    scan_details: v.nullish(scanDetailsSchema()),
  });
}

/** Labels to add or set. */
export function labelsSchema(): is.Schema<LabelsCreateRequest> {
  return is.object<LabelsCreateRequest>({ labels: is.list(labelSchema(), 1, 50) });
}

/** The names of labels to remove. */
export function labelKeysSchema(): is.Schema<{ keys: string[] }> {
  return v.object({ keys: is.list(labelPartSchema(128), 1, 50) });
}

/** The query of a list of scans. */
export function scanListSchema(): is.Schema<ModelSecurityScanListOptions> {
  return is.object<ModelSecurityScanListOptions>({
    ...is.skipAndLimit(),
    sort_by: v.optional(v.string()),
    sort_order: v.optional(is.oneOf(SortDirection)),
    search_query: v.optional(is.text(0, 256)),
    eval_outcomes: v.optional(v.array(is.openEnum(EvalOutcome))),
    source_types: v.optional(v.array(is.openEnum(SourceType))),
    security_group_uuid: v.optional(is.uuid),
    model_version_uuid: v.optional(is.uuid),
    start_time: v.optional(v.string()),
    end_time: v.optional(v.string()),
    labels_query: v.optional(is.text(0, 4096)),
  });
}

/** The query of a list of evaluations. */
export function evaluationListSchema(): is.Schema<ModelSecurityEvaluationListOptions> {
  return is.object<ModelSecurityEvaluationListOptions>({
    ...is.skipAndLimit(),
    sort_field: v.optional(is.oneOf(SortByDateField)),
    sort_order: v.optional(is.oneOf(SortDirection)),
    result: v.optional(is.filled),
    rule_instance_uuid: v.optional(is.uuid),
  });
}

/** The query of a list of files. */
export function fileListSchema(): is.Schema<ModelSecurityFileListOptions> {
  return is.object<ModelSecurityFileListOptions>({
    ...is.skipAndLimit(1000),
    sort_field: v.optional(is.oneOf(SortByFileField)),
    sort_dir: v.optional(is.oneOf(SortDirection)),
    type: v.optional(is.filled),
    result: v.optional(is.filled),
    query_path: v.optional(v.string()),
    recursive: v.optional(v.boolean()),
  });
}
