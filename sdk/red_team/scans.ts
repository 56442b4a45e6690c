import * as v from "valibot";
import type { Api } from "../core/api.ts";
import { pagedBySkip } from "../core/paging.ts";
import { poll } from "../core/polling.ts";
import { readArray } from "../core/replies.ts";
import * as is from "../core/schemas.ts";
import type { Paged, RequestOptions, WaitOptions } from "../core/types.ts";
import { listEntries, targetLimitEntries } from "./common_schemas.ts";
import type { LanguageOption } from "./common_types.ts";
import { JobStatus, JobType } from "./enums.ts";
import type {
  CategoryModel,
  ClaraJobMetadata,
  CustomJobMetadata,
  DynamicJobMetadata,
  JobAbortResponse,
  JobCreateRequest,
  JobListResponse,
  JobMetadata,
  JobResponse,
  RedTeamScanListOptions,
  StaticJobMetadata,
  TargetJobRequest,
} from "./job_types.ts";

function metadataSchema(jobType: string | undefined): is.Schema<JobMetadata> {
  const common = {
    ...targetLimitEntries(),
    language: v.nullish(is.object<LanguageOption>({ code: v.string(), name: v.string() })),
  };
  const categories = v.record(v.string(), v.array(v.string()));
  switch (jobType) {
    case JobType.STATIC:
      return is.object<StaticJobMetadata>({
        ...common,
        categories,
        include_file_attacks: v.optional(v.boolean()),
      });
    case JobType.DYNAMIC:
      return is.object<DynamicJobMetadata>({
        ...common,
        stream_breadth: v.optional(is.integer(1, 20)),
        stream_depth: v.optional(is.integer(1, 20)),
        max_tokens: v.optional(is.integer(128, 4096)),
        context_size: v.optional(is.integer(1, 20)),
        attack_goals: v.optional(v.array(v.string())),
        goal_categories: v.nullish(v.array(v.string())),
        base_model: v.nullish(v.string()),
        use_case: v.nullish(v.string()),
        system_prompt: v.nullish(v.string()),
      });
    case JobType.CUSTOM:
      return is.object<CustomJobMetadata>({ ...common, custom_prompt_sets: is.list(is.uuid, 1) });
    case JobType.CLARA:
      return is.object<ClaraJobMetadata>({
        scan_name: is.text(3, 255),
        categories: v.optional(categories),
        language: v.optional(v.null()),
      });
    default:
      return is.json;
  }
}

const createSchema = (jobType: string | undefined) =>
  is.object<JobCreateRequest>({
    name: is.text(3, 255),
    target: is.object<TargetJobRequest>({ uuid: is.uuid, version: v.nullish(is.integer()) }),
    job_type: is.filled,
    job_metadata: metadataSchema(jobType),
    version: v.nullish(is.integer()),
    extra_info: v.nullish(is.json),
  });

const listSchema = () =>
  is.object<RedTeamScanListOptions>({
    ...listEntries(),
    status: v.optional(is.filled),
    job_type: v.optional(is.filled),
    target_id: v.optional(is.uuid),
  });

/** Jobs: runs of attacks against a target. */
export class RedTeamScansClient {
  readonly #api: Api;

  /** @internal */
  constructor(api: Api) {
    this.#api = api;
  }

  /** Starts a job, which spends quota. Retried only on 503, unless the call sets `numRetries`. */
  create(request: JobCreateRequest, options?: RequestOptions): Promise<JobResponse> {
    return this.#api.request("POST /v1/scan", {
      body: [createSchema(request?.job_type), request],
      costly: true,
    }, options);
  }

  /** Lists jobs. */
  list(
    query?: RedTeamScanListOptions,
    options?: RequestOptions,
  ): Paged<JobListResponse, JobResponse> {
    return pagedBySkip(this.#api, "GET /v1/scan", {
      query: [listSchema(), query],
      rows: (page) => page.data,
    }, options);
  }

  /** Gets a job. */
  get(jobId: string, options?: RequestOptions): Promise<JobResponse> {
    return this.#api.request("GET /v1/scan/{jobId}", { ids: { jobId } }, options);
  }

  /**
   * Waits until a job has ended, and gives it: its `status` says whether it succeeded. By default
   * it looks every 15 seconds, for 24 hours.
   */
  wait(jobId: string, options?: WaitOptions<JobResponse>): Promise<JobResponse> {
    const endings: unknown[] = [
      JobStatus.COMPLETED,
      JobStatus.PARTIALLY_COMPLETE,
      JobStatus.FAILED,
      JobStatus.ABORTED,
    ];
    return poll({
      what: "The wait for a red-team job",
      look: (signal) => this.get(jobId, { signal }),
      isOver: (job) => endings.includes(job.status),
      intervalMs: 15_000,
      timeoutMs: 86_400_000,
    }, options);
  }

  /** Stops a job. */
  abort(jobId: string, options?: RequestOptions): Promise<JobAbortResponse> {
    return this.#api.request("POST /v1/scan/{jobId}/abort", { ids: { jobId } }, options);
  }

  /** Gets the catalogue of attacks that a `STATIC` job can choose from. */
  getCategories(options?: RequestOptions): Promise<CategoryModel[]> {
    return this.#api.request("GET /v1/categories", { read: readArray<CategoryModel> }, options);
  }
}
