import type { Api } from "../core/api.ts";
import { pagedBySkip } from "../core/paging.ts";
import { poll } from "../core/polling.ts";
import { readNothing, readObjectOrEmpty } from "../core/replies.ts";
import * as is from "../core/schemas.ts";
import type { Paged, RequestOptions, WaitOptions } from "../core/types.ts";
import { EvalOutcome } from "./enums.ts";
import {
  evaluationListSchema,
  fileListSchema,
  labelKeysSchema,
  labelsSchema,
  scanCreateSchema,
  scanListSchema,
} from "./scan_schemas.ts";
import type {
  FileList,
  FileResponse,
  LabelKeyList,
  LabelsCreateRequest,
  LabelsResponse,
  LabelValueList,
  ModelSecurityEvaluationListOptions,
  ModelSecurityFileListOptions,
  ModelSecurityLabelListOptions,
  ModelSecurityScanListOptions,
  ModelSecurityViolationListOptions,
  RuleEvaluationList,
  RuleEvaluationResponse,
  ScanBaseResponse,
  ScanCreateRequest,
  ScanList,
  ViolationList,
  ViolationResponse,
} from "./scan_types.ts";

/** Scans of machine-learning models. */
export class ModelSecurityScansClient {
  readonly #api: Api;

  /** @internal */
  constructor(api: Api) {
    this.#api = api;
  }

  /** Starts a scan. {@linkcode ModelSecurityScansClient.wait} waits for its outcome. */
  create(request: ScanCreateRequest, options?: RequestOptions): Promise<ScanBaseResponse> {
    return this.#api.request("POST /v1/scans", { body: [scanCreateSchema(), request] }, options);
  }

  /** Lists scans. */
  list(
    query?: ModelSecurityScanListOptions,
    options?: RequestOptions,
  ): Paged<ScanList, ScanBaseResponse> {
    return pagedBySkip(this.#api, "GET /v1/scans", {
      query: [scanListSchema(), query],
      rows: (page) => page.scans,
    }, options);
  }

  /** Gets a scan. */
  get(uuid: string, options?: RequestOptions): Promise<ScanBaseResponse> {
    return this.#api.request("GET /v1/scans/{uuid}", { ids: { uuid } }, options);
  }

  /**
   * Waits until a scan's `eval_outcome` is `ALLOWED`, `BLOCKED` or `ERROR`, and gives the scan. By
   * default it looks every 5 seconds, for an hour.
   */
  wait(uuid: string, options?: WaitOptions<ScanBaseResponse>): Promise<ScanBaseResponse> {
    const outcomes: string[] = [EvalOutcome.ALLOWED, EvalOutcome.BLOCKED, EvalOutcome.ERROR];
    return poll({
      what: "The wait for a model scan",
      look: (signal) => this.get(uuid, { signal }),
      isOver: (scan) => outcomes.includes(scan.eval_outcome),
      intervalMs: 5000,
      timeoutMs: 3_600_000,
    }, options);
  }

  /** Lists how the model fared against each rule. */
  getEvaluations(
    scanUuid: string,
    query?: ModelSecurityEvaluationListOptions,
    options?: RequestOptions,
  ): Paged<RuleEvaluationList, RuleEvaluationResponse> {
    return pagedBySkip(this.#api, "GET /v1/scans/{scanUuid}/evaluations", {
      ids: { scanUuid },
      query: [evaluationListSchema(), query],
      rows: (page) => page.evaluations,
    }, options);
  }

  /** Lists the model's files, a folder at a time unless `recursive` is set. */
  getFiles(
    scanUuid: string,
    query?: ModelSecurityFileListOptions,
    options?: RequestOptions,
  ): Paged<FileList, FileResponse> {
    return pagedBySkip(this.#api, "GET /v1/scans/{scanUuid}/files", {
      ids: { scanUuid },
      query: [fileListSchema(), query],
      rows: (page) => page.files,
    }, options);
  }

  /** Adds labels, replacing any that have the same keys. */
  addLabels(
    scanUuid: string,
    request: LabelsCreateRequest,
    options?: RequestOptions,
  ): Promise<LabelsResponse> {
    return this.#api.request("POST /v1/scans/{scanUuid}/labels", {
      ids: { scanUuid },
      body: [labelsSchema(), request],
      read: readObjectOrEmpty<LabelsResponse>,
    }, options);
  }

  /** Replaces all of a scan's labels. */
  setLabels(
    scanUuid: string,
    request: LabelsCreateRequest,
    options?: RequestOptions,
  ): Promise<LabelsResponse> {
    return this.#api.request("PUT /v1/scans/{scanUuid}/labels", {
      ids: { scanUuid },
      body: [labelsSchema(), request],
      read: readObjectOrEmpty<LabelsResponse>,
    }, options);
  }

  /** Removes the labels that have these keys. */
  deleteLabels(scanUuid: string, keys: string[], options?: RequestOptions): Promise<void> {
    return this.#api.request("DELETE /v1/scans/{scanUuid}/labels", {
      ids: { scanUuid },
      query: [labelKeysSchema(), { keys }],
      read: readNothing,
    }, options);
  }

  /** Lists a scan's breaches of rules. */
  getViolations(
    scanUuid: string,
    query?: ModelSecurityViolationListOptions,
    options?: RequestOptions,
  ): Paged<ViolationList, ViolationResponse> {
    return pagedBySkip(this.#api, "GET /v1/scans/{scanUuid}/rule-violations", {
      ids: { scanUuid },
      query: [is.searchQuery(), query],
      rows: (page) => page.violations,
    }, options);
  }

  /** Lists the label names in use. */
  getLabelKeys(
    query?: ModelSecurityLabelListOptions,
    options?: RequestOptions,
  ): Paged<LabelKeyList, string> {
    return pagedBySkip(this.#api, "GET /v1/scans/label-keys", {
      query: [is.searchQuery(), query],
      rows: (page) => page.keys,
    }, options);
  }

  /** Lists the values in use for one label. */
  getLabelValues(
    key: string,
    query?: ModelSecurityLabelListOptions,
    options?: RequestOptions,
  ): Paged<LabelValueList, string> {
    return pagedBySkip(this.#api, "GET /v1/scans/label-keys/{key}/values", {
      names: { key },
      query: [is.searchQuery(), query],
      rows: (page) => page.values,
    }, options);
  }

  /** Gets one evaluation. */
  getEvaluation(uuid: string, options?: RequestOptions): Promise<RuleEvaluationResponse> {
    return this.#api.request("GET /v1/evaluations/{uuid}", { ids: { uuid } }, options);
  }

  /** Gets one violation. */
  getViolation(uuid: string, options?: RequestOptions): Promise<ViolationResponse> {
    return this.#api.request("GET /v1/violations/{uuid}", { ids: { uuid } }, options);
  }
}
