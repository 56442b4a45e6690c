import * as v from "valibot";
import type { Api } from "../core/api.ts";
import { pagedBySkip } from "../core/paging.ts";
import { readObjectOrEmpty, readOptionalObject, readString } from "../core/replies.ts";
import * as is from "../core/schemas.ts";
import type { Paged, RequestOptions } from "../core/types.ts";
import type { BaseResponse } from "./common_types.ts";
import {
  promptCreateSchema,
  promptListSchema,
  promptSetCreateSchema,
  promptSetListSchema,
  promptSetUpdateSchema,
  promptUpdateSchema,
  propertyQuerySchema,
  uploadSchema,
} from "./prompt_schemas.ts";
import type {
  CustomPromptCreateRequest,
  CustomPromptList,
  CustomPromptListItem,
  CustomPromptResponse,
  CustomPromptSetArchiveRequest,
  CustomPromptSetCreateRequest,
  CustomPromptSetList,
  CustomPromptSetListActive,
  CustomPromptSetListItem,
  CustomPromptSetReference,
  CustomPromptSetResponse,
  CustomPromptSetUpdateRequest,
  CustomPromptSetVersionInfo,
  CustomPromptUpdateRequest,
  PromptListOptions,
  PromptSetListOptions,
  PromptSetVersionOptions,
  PropertyNameCreateRequest,
  PropertyNameCreateResponse,
  PropertyNamesListResponse,
  PropertyValueCreateRequest,
  PropertyValuesMultipleResponse,
  PropertyValuesResponse,
} from "./prompt_types.ts";

const archiveSchema = () => is.object<CustomPromptSetArchiveRequest>({ archive: v.boolean() });
const versionSchema = () => is.object<PromptSetVersionOptions>({ version: v.optional(v.string()) });
const propertyNameSchema = () => is.object<PropertyNameCreateRequest>({ name: is.text(1, 256) });
const propertyValueSchema = () =>
  is.object<PropertyValueCreateRequest>({
    property_name: is.filled,
    property_value: is.text(0, 256),
  });

/** The tenant's own attack prompts, their sets and their properties. */
export class RedTeamCustomAttacksClient {
  readonly #api: Api;

  /** @internal */
  constructor(api: Api) {
    this.#api = api;
  }

  /** Creates a prompt set. */
  createPromptSet(
    request: CustomPromptSetCreateRequest,
    options?: RequestOptions,
  ): Promise<CustomPromptSetResponse> {
    return this.#api.request("POST /v1/custom-attack/custom-prompt-set", {
      body: [promptSetCreateSchema(), request],
    }, options);
  }

  /** Lists prompt sets. */
  listPromptSets(
    query?: PromptSetListOptions,
    options?: RequestOptions,
  ): Paged<CustomPromptSetList, CustomPromptSetListItem> {
    return pagedBySkip(this.#api, "GET /v1/custom-attack/list-custom-prompt-sets", {
      query: [promptSetListSchema(), query],
      rows: (page) => page.data,
    }, options);
  }

  /** Gets a prompt set. */
  getPromptSet(uuid: string, options?: RequestOptions): Promise<CustomPromptSetResponse> {
    return this.#api.request(
      "GET /v1/custom-attack/custom-prompt-set/{uuid}",
      { ids: { uuid } },
      options,
    );
  }

  /** Changes a prompt set. */
  updatePromptSet(
    uuid: string,
    request: CustomPromptSetUpdateRequest,
    options?: RequestOptions,
  ): Promise<CustomPromptSetResponse> {
    return this.#api.request("PUT /v1/custom-attack/custom-prompt-set/{uuid}", {
      ids: { uuid },
      body: [promptSetUpdateSchema(), request],
    }, options);
  }

  /** Archives a prompt set, or brings it back. */
  archivePromptSet(
    uuid: string,
    request: CustomPromptSetArchiveRequest,
    options?: RequestOptions,
  ): Promise<CustomPromptSetResponse> {
    return this.#api.request("PUT /v1/custom-attack/custom-prompt-set/{uuid}/archive", {
      ids: { uuid },
      body: [archiveSchema(), request],
    }, options);
  }

  /** Gets a prompt set as a job refers to it. */
  getPromptSetReference(uuid: string, options?: RequestOptions): Promise<CustomPromptSetReference> {
    return this.#api.request("GET /v1/custom-attack/custom-prompt-set/{uuid}/reference", {
      ids: { uuid },
    }, options);
  }

  /** Gets one version of a prompt set. The service has been known to answer 500. */
  getPromptSetVersionInfo(
    uuid: string,
    query?: PromptSetVersionOptions,
    options?: RequestOptions,
  ): Promise<CustomPromptSetVersionInfo> {
    return this.#api.request("GET /v1/custom-attack/custom-prompt-set/{uuid}/version-info", {
      ids: { uuid },
      query: [versionSchema(), query],
    }, options);
  }

  /** Lists all the prompt sets that jobs can use. */
  listActivePromptSets(options?: RequestOptions): Promise<CustomPromptSetListActive> {
    return this.#api.request("GET /v1/custom-attack/active-custom-prompt-sets", {}, options);
  }

  /** Gets the CSV text to fill in for {@linkcode RedTeamCustomAttacksClient.uploadPromptsCsv}. */
  downloadTemplate(uuid: string, options?: RequestOptions): Promise<string> {
    return this.#api.request("GET /v1/custom-attack/download-template/{uuid}", {
      ids: { uuid },
      read: readString,
    }, options);
  }

  /** Adds the prompts in a CSV file to a set. */
  uploadPromptsCsv(
    promptSetUuid: string,
    file: Blob,
    options?: RequestOptions,
  ): Promise<BaseResponse> {
    return this.#api.request(
      "POST /v1/custom-attack/upload-custom-prompts-csv?prompt_set_uuid={promptSetUuid}",
      { ids: { promptSetUuid }, body: [uploadSchema(), { file }] },
      options,
    );
  }

  /** Adds a prompt to a set. */
  createPrompt(
    request: CustomPromptCreateRequest,
    options?: RequestOptions,
  ): Promise<CustomPromptResponse> {
    return this.#api.request("POST /v1/custom-attack/custom-prompt-set/custom-prompt", {
      body: [promptCreateSchema(), request],
    }, options);
  }

  /** Lists a set's prompts. */
  listPrompts(
    promptSetUuid: string,
    query?: PromptListOptions,
    options?: RequestOptions,
  ): Paged<CustomPromptList, CustomPromptListItem> {
    return pagedBySkip(
      this.#api,
      "GET /v1/custom-attack/custom-prompt-set/{promptSetUuid}/list-custom-prompts",
      {
        ids: { promptSetUuid },
        query: [promptListSchema(), query],
        rows: (page) => page.data,
      },
      options,
    );
  }

  /** Gets a prompt. */
  getPrompt(
    promptSetUuid: string,
    promptUuid: string,
    options?: RequestOptions,
  ): Promise<CustomPromptResponse> {
    return this.#api.request(
      "GET /v1/custom-attack/custom-prompt-set/{promptSetUuid}/custom-prompt/{promptUuid}",
      { ids: { promptSetUuid, promptUuid } },
      options,
    );
  }

  /** Changes a prompt. */
  updatePrompt(
    promptSetUuid: string,
    promptUuid: string,
    request: CustomPromptUpdateRequest,
    options?: RequestOptions,
  ): Promise<CustomPromptResponse> {
    return this.#api.request(
      "PUT /v1/custom-attack/custom-prompt-set/{promptSetUuid}/custom-prompt/{promptUuid}",
      { ids: { promptSetUuid, promptUuid }, body: [promptUpdateSchema(), request] },
      options,
    );
  }

  /** Deletes a prompt. The service usually confirms with no body. */
  deletePrompt(
    promptSetUuid: string,
    promptUuid: string,
    options?: RequestOptions,
  ): Promise<BaseResponse | undefined> {
    return this.#api.request(
      "DELETE /v1/custom-attack/custom-prompt-set/{promptSetUuid}/custom-prompt/{promptUuid}",
      { ids: { promptSetUuid, promptUuid }, read: readOptionalObject<BaseResponse> },
      options,
    );
  }

  /** Lists the properties that prompts can have. */
  getPropertyNames(options?: RequestOptions): Promise<PropertyNamesListResponse> {
    return this.#api.request("GET /v1/custom-attack/property-names", {}, options);
  }

  /** Creates a property. */
  createPropertyName(
    request: PropertyNameCreateRequest,
    options?: RequestOptions,
  ): Promise<PropertyNameCreateResponse> {
    return this.#api.request("POST /v1/custom-attack/property-names", {
      body: [propertyNameSchema(), request],
      read: readObjectOrEmpty<PropertyNameCreateResponse>,
    }, options);
  }

  /** Lists the values of one property. */
  getPropertyValues(
    propertyName: string,
    options?: RequestOptions,
  ): Promise<PropertyValuesResponse> {
    return this.#api.request("GET /v1/custom-attack/property-values/{propertyName}", {
      names: { propertyName },
    }, options);
  }

  /** Lists the values of several properties, whose names must have no commas. */
  getPropertyValuesMultiple(
    propertyNames: string[],
    options?: RequestOptions,
  ): Promise<PropertyValuesMultipleResponse> {
    return this.#api.request("GET /v1/custom-attack/property-values", {
      query: [propertyQuerySchema(), { propertyNames }],
    }, options);
  }

  /** Adds a value to a property. */
  createPropertyValue(
    request: PropertyValueCreateRequest,
    options?: RequestOptions,
  ): Promise<BaseResponse> {
    return this.#api.request("POST /v1/custom-attack/property-values", {
      body: [propertyValueSchema(), request],
    }, options);
  }
}
