import * as v from "valibot";
import type { Api } from "../core/api.ts";
import { pagedBySkip } from "../core/paging.ts";
import { readOptionalObject } from "../core/replies.ts";
import * as is from "../core/schemas.ts";
import type { JsonObject, Paged, RequestOptions } from "../core/types.ts";
import { listEntries } from "./common_schemas.ts";
import type { BaseResponse } from "./common_types.ts";
import {
  authValidationSchema,
  probeSchema,
  targetContextSchema,
  targetSchema,
} from "./target_schemas.ts";
import type {
  TargetAuthValidationRequest,
  TargetAuthValidationResponse,
  TargetContextUpdate,
  TargetCreateRequest,
  TargetList,
  TargetListItem,
  TargetListOptions,
  TargetOperationOptions,
  TargetProbeRequest,
  TargetProfileResponse,
  TargetResponse,
  TargetTemplateCollection,
  TargetUpdateRequest,
} from "./target_types.ts";

const saveSchema = () => is.object<TargetOperationOptions>({ validate: v.optional(v.boolean()) });

const listSchema = () =>
  is.object<TargetListOptions>({
    ...listEntries(),
    target_type: v.optional(is.filled),
    status: v.optional(is.filled),
    adapter_uuid: v.optional(is.uuid),
  });

/** Targets: the applications, agents and models to attack. */
export class RedTeamTargetsClient {
  readonly #api: Api;

  /** @internal */
  constructor(api: Api) {
    this.#api = api;
  }

  /** Creates a target. */
  create(
    request: TargetCreateRequest,
    query?: TargetOperationOptions,
    options?: RequestOptions,
  ): Promise<TargetResponse> {
    return this.#api.request("POST /v1/target", {
      query: [saveSchema(), query],
      body: [targetSchema(), request],
    }, options);
  }

  /** Lists targets. */
  list(query?: TargetListOptions, options?: RequestOptions): Paged<TargetList, TargetListItem> {
    return pagedBySkip(this.#api, "GET /v1/target", {
      query: [listSchema(), query],
      rows: (page) => page.data,
    }, options);
  }

  /** Gets a target, with its secrets hidden. */
  get(uuid: string, options?: RequestOptions): Promise<TargetResponse> {
    return this.#api.request("GET /v1/target/{uuid}", { ids: { uuid } }, options);
  }

  /** Replaces a target's settings. */
  update(
    uuid: string,
    request: TargetUpdateRequest,
    query?: TargetOperationOptions,
    options?: RequestOptions,
  ): Promise<TargetResponse> {
    return this.#api.request("PUT /v1/target/{uuid}", {
      ids: { uuid },
      query: [saveSchema(), query],
      body: [targetSchema(), request],
    }, options);
  }

  /** Deletes a target. The service usually confirms with no body. */
  delete(uuid: string, options?: RequestOptions): Promise<BaseResponse | undefined> {
    return this.#api.request("DELETE /v1/target/{uuid}", {
      ids: { uuid },
      read: readOptionalObject<BaseResponse>,
    }, options);
  }

  /** Questions a target about itself, and gives it back with its profile filled in. */
  probe(request: TargetProbeRequest, options?: RequestOptions): Promise<TargetResponse> {
    return this.#api.request("POST /v1/target/probe", { body: [probeSchema(), request] }, options);
  }

  /** Gets what the service has learnt about a target. */
  getProfile(uuid: string, options?: RequestOptions): Promise<TargetProfileResponse> {
    return this.#api.request("GET /v1/target/{uuid}/profile", { ids: { uuid } }, options);
  }

  /** Changes what the attacker is told about a target. */
  updateProfile(
    uuid: string,
    request: TargetContextUpdate,
    options?: RequestOptions,
  ): Promise<TargetResponse> {
    return this.#api.request("PUT /v1/target/{uuid}/profile", {
      ids: { uuid },
      body: [targetContextSchema(), request],
    }, options);
  }

  /** Tests a way of signing in to a target. */
  validateAuth(
    request: TargetAuthValidationRequest,
    options?: RequestOptions,
  ): Promise<TargetAuthValidationResponse> {
    return this.#api.request("POST /v1/target/validate-auth", {
      body: [authValidationSchema(), request],
    }, options);
  }

  /** Gets a description of the fields of a target. The service no longer documents this route. */
  getTargetMetadata(options?: RequestOptions): Promise<JsonObject> {
    return this.#api.request("GET /v1/template/target-metadata", {}, options);
  }

  /** Gets starting points for a connection. The service no longer documents this route. */
  getTargetTemplates(options?: RequestOptions): Promise<TargetTemplateCollection> {
    return this.#api.request("GET /v1/template/target-templates", {}, options);
  }
}
