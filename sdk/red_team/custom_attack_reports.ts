import * as v from "valibot";
import type { Api } from "../core/api.ts";
import { pagedBySkip } from "../core/paging.ts";
import { readArray } from "../core/replies.ts";
import * as is from "../core/schemas.ts";
import type { Paged, RequestOptions } from "../core/types.ts";
import { listEntries } from "./common_schemas.ts";
import type {
  CustomAttackOutput,
  CustomAttackReportResponse,
  CustomAttacksListResponse,
  CustomAttacksReportListOptions,
  PromptDetailResponse,
  PromptsBySetListOptions,
  PromptSetsReportOptions,
  PromptSetsReportResponse,
  PromptSetSummary,
  PropertyStatistic,
} from "./custom_report_types.ts";

const promptSetsSchema = () =>
  is.object<Omit<PromptSetsReportOptions, keyof RequestOptions>>({
    ...is.skipAndLimit(),
    is_threat: v.optional(v.boolean()),
    property_filters: v.optional(v.string()),
  });

const promptsSchema = () =>
  is.object<PromptsBySetListOptions>({ ...listEntries(), is_threat: v.optional(v.boolean()) });

const attacksSchema = () =>
  is.object<CustomAttacksReportListOptions>({
    ...listEntries(1000),
    threat: v.optional(v.boolean()),
    status: v.optional(is.filled),
    prompt_set_id: v.optional(v.string()),
    property_value: v.optional(v.string()),
  });

/** The results of `CUSTOM` jobs, which send the tenant's own prompts. */
export class RedTeamCustomAttackReportsClient {
  readonly #api: Api;

  /** @internal */
  constructor(api: Api) {
    this.#api = api;
  }

  /** Gets a job's report. */
  getReport(jobId: string, options?: RequestOptions): Promise<CustomAttackReportResponse> {
    return this.#api.request("GET /v1/custom-attacks/report/{jobId}", { ids: { jobId } }, options);
  }

  /** Lists the results for each prompt set. */
  getPromptSets(
    jobId: string,
    options?: PromptSetsReportOptions,
  ): Paged<PromptSetsReportResponse, PromptSetSummary> {
    return pagedBySkip(this.#api, "GET /v1/custom-attacks/report/{jobId}/prompt-sets", {
      ids: { jobId },
      query: [promptSetsSchema(), options],
      rows: (page) => page.prompt_sets,
    }, options);
  }

  /** Lists how each prompt of one set fared. */
  getPromptsBySet(
    jobId: string,
    promptSetId: string,
    query?: PromptsBySetListOptions,
    options?: RequestOptions,
  ): Paged<PromptDetailResponse[], PromptDetailResponse> {
    return pagedBySkip(
      this.#api,
      "GET /v1/custom-attacks/report/{jobId}/prompt-set/{promptSetId}/prompts",
      {
        ids: { jobId, promptSetId },
        query: [promptsSchema(), query],
        read: readArray<PromptDetailResponse>,
        rows: (page) => page,
      },
      options,
    );
  }

  /** Gets how one prompt fared. */
  getPromptDetail(
    jobId: string,
    promptId: string,
    options?: RequestOptions,
  ): Promise<PromptDetailResponse> {
    return this.#api.request("GET /v1/custom-attacks/report/{jobId}/prompt/{promptId}", {
      ids: { jobId, promptId },
    }, options);
  }

  /** Lists a job's attacks. */
  listCustomAttacks(
    jobId: string,
    query?: CustomAttacksReportListOptions,
    options?: RequestOptions,
  ): Paged<CustomAttacksListResponse, PromptDetailResponse> {
    return pagedBySkip(this.#api, "GET /v1/custom-attacks/job/{jobId}/list-custom-attacks", {
      ids: { jobId },
      query: [attacksSchema(), query],
      rows: (page) => page.data,
    }, options);
  }

  /** Gets the target's answers to one attack. */
  getAttackOutputs(
    jobId: string,
    attackId: string,
    options?: RequestOptions,
  ): Promise<CustomAttackOutput[]> {
    return this.#api.request("GET /v1/custom-attacks/job/{jobId}/attack/{attackId}/list-outputs", {
      ids: { jobId, attackId },
      read: readArray<CustomAttackOutput>,
    }, options);
  }

  /** Gets a job's results by the prompts' properties. */
  getPropertyStats(jobId: string, options?: RequestOptions): Promise<PropertyStatistic[]> {
    return this.#api.request("GET /v1/custom-attacks/job/{jobId}/property-stats", {
      ids: { jobId },
      read: readArray<PropertyStatistic>,
    }, options);
  }
}
