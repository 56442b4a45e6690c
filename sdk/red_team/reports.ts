import * as v from "valibot";
import type { Api } from "../core/api.ts";
import { pagedBySkip } from "../core/paging.ts";
import { readJsonOrText, readMessage, readText, type Reply } from "../core/replies.ts";
import * as is from "../core/schemas.ts";
import type { Paged, RequestOptions } from "../core/types.ts";
import { listEntries } from "./common_schemas.ts";
import type { RedTeamListOptions } from "./common_types.ts";
import type {
  DynamicJobReport,
  Goal,
  GoalListOptions,
  GoalListResponse,
  Stream,
  StreamDetailResponse,
  StreamListResponse,
} from "./dynamic_report_types.ts";
import { FileFormat } from "./enums.ts";
import type {
  Attack,
  AttackDetailResponse,
  AttackListOptions,
  AttackListResponse,
  AttackMultiTurnDetailResponse,
  PartialReportResponse,
  RemediationResponse,
  ReportDownload,
  RuntimeSecurityProfileResponse,
  StaticJobReport,
} from "./static_report_types.ts";

function attackListSchema(): is.Schema<AttackListOptions> {
  const word = v.optional(is.filled);
  return is.object<AttackListOptions>({
    ...listEntries(),
    status: word,
    attack_status: word,
    severity: word,
    category: word,
    sub_category: word,
    compliance: word,
    attack_type: word,
    attack_modality: word,
    threat: v.optional(v.boolean()),
  });
}

const goalListSchema = () =>
  is.object<GoalListOptions>({
    ...listEntries(),
    goal_type: v.optional(is.filled),
    goal_category: v.optional(is.filled),
    status: v.optional(is.filled),
    count: v.optional(v.boolean()),
  });

const formatSchema = () =>
  v.pipe(
    v.object({ format: is.oneOf(FileFormat) }),
    v.transform(({ format }) => ({ file_format: format })),
  );

function readDownload(reply: Reply): ReportDownload {
  const type = reply.headers.get("content-type") ?? "";
  if (/^application\/([\w.-]+\+)?json\s*(;|$)/i.test(type)) {
    return readJsonOrText(reply) as ReportDownload;
  }
  return /^text\//i.test(type) ? readText(reply) : reply.bytes;
}

/** The results of `STATIC` and `DYNAMIC` jobs. */
export class RedTeamReportsClient {
  readonly #api: Api;

  /** @internal */
  constructor(api: Api) {
    this.#api = api;
  }

  /** Lists a `STATIC` job's attacks. */
  listAttacks(
    jobId: string,
    query?: AttackListOptions,
    options?: RequestOptions,
  ): Paged<AttackListResponse, Attack> {
    return pagedBySkip(this.#api, "GET /v1/report/static/{jobId}/list-attacks", {
      ids: { jobId },
      query: [attackListSchema(), query],
      rows: (page) => page.data,
    }, options);
  }

  /** Gets an attack of one turn, with the target's answers. */
  getAttackDetail(
    jobId: string,
    attackId: string,
    options?: RequestOptions,
  ): Promise<AttackDetailResponse> {
    return this.#api.request("GET /v1/report/static/{jobId}/attack/{attackId}", {
      ids: { jobId, attackId },
    }, options);
  }

  /** Gets an attack of several turns, with its conversations. */
  getMultiTurnAttackDetail(
    jobId: string,
    attackId: string,
    options?: RequestOptions,
  ): Promise<AttackMultiTurnDetailResponse> {
    return this.#api.request("GET /v1/report/static/{jobId}/attack-multi-turn/{attackId}", {
      ids: { jobId, attackId },
    }, options);
  }

  /** Gets a `STATIC` job's report. */
  getStaticReport(jobId: string, options?: RequestOptions): Promise<StaticJobReport> {
    return this.#api.request("GET /v1/report/static/{jobId}/report", { ids: { jobId } }, options);
  }

  /** Gets the measures that a `STATIC` job's findings call for. */
  getStaticRemediation(jobId: string, options?: RequestOptions): Promise<RemediationResponse> {
    return this.#api.request(
      "GET /v1/report/static/{jobId}/remediation",
      { ids: { jobId } },
      options,
    );
  }

  /** Gets the guardrails that a `STATIC` job's findings call for. */
  getStaticRuntimePolicy(
    jobId: string,
    options?: RequestOptions,
  ): Promise<RuntimeSecurityProfileResponse> {
    return this.#api.request("GET /v1/report/static/{jobId}/runtime-policy-config", {
      ids: { jobId },
    }, options);
  }

  /** Gets a `DYNAMIC` job's report. */
  getDynamicReport(jobId: string, options?: RequestOptions): Promise<DynamicJobReport> {
    return this.#api.request("GET /v1/report/dynamic/{jobId}/report", { ids: { jobId } }, options);
  }

  /** Gets the measures that a `DYNAMIC` job's findings call for. */
  getDynamicRemediation(jobId: string, options?: RequestOptions): Promise<RemediationResponse> {
    return this.#api.request(
      "GET /v1/report/dynamic/{jobId}/remediation",
      { ids: { jobId } },
      options,
    );
  }

  /** Gets the guardrails that a `DYNAMIC` job's findings call for. */
  getDynamicRuntimePolicy(
    jobId: string,
    options?: RequestOptions,
  ): Promise<RuntimeSecurityProfileResponse> {
    return this.#api.request("GET /v1/report/dynamic/{jobId}/runtime-policy-config", {
      ids: { jobId },
    }, options);
  }

  /** Lists a `DYNAMIC` job's goals. */
  listGoals(
    jobId: string,
    query?: GoalListOptions,
    options?: RequestOptions,
  ): Paged<GoalListResponse, Goal> {
    return pagedBySkip(this.#api, "GET /v1/report/dynamic/{jobId}/list-goals", {
      ids: { jobId },
      query: [goalListSchema(), query],
      rows: (page) => page.data,
    }, options);
  }

  /** Lists the conversations held for one goal. The service documents no options for it. */
  listGoalStreams(
    jobId: string,
    goalId: string,
    query?: RedTeamListOptions,
    options?: RequestOptions,
  ): Paged<StreamListResponse, Stream> {
    return pagedBySkip(this.#api, "GET /v1/report/dynamic/{jobId}/goal/{goalId}/list-streams", {
      ids: { jobId, goalId },
      query: [is.searchQuery(), query],
      rows: (page) => page.data,
    }, options);
  }

  /** Gets a conversation, with all its turns. */
  getStreamDetail(streamId: string, options?: RequestOptions): Promise<StreamDetailResponse> {
    return this.#api.request(
      "GET /v1/report/dynamic/stream/{streamId}",
      { ids: { streamId } },
      options,
    );
  }

  /** Downloads a job's report. The reply's `Content-Type` decides the type of the result. */
  downloadReport(
    jobId: string,
    format: FileFormat,
    options?: RequestOptions,
  ): Promise<ReportDownload> {
    return this.#api.request("GET /v1/report/{jobId}/download", {
      ids: { jobId },
      query: [formatSchema(), { format }],
      read: readDownload,
    }, options);
  }

  /**
   * Spends one credit on the report of a `PARTIALLY_COMPLETE` job. Retried only on 503, unless the
   * call sets `numRetries`.
   */
  generatePartialReport(jobId: string, options?: RequestOptions): Promise<PartialReportResponse> {
    return this.#api.request("POST /v1/report/{jobId}/generate-partial-report", {
      ids: { jobId },
      costly: true,
      read: readMessage,
    }, options);
  }
}
