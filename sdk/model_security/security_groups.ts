import * as v from "valibot";
import type { Api } from "../core/api.ts";
import { pagedBySkip } from "../core/paging.ts";
import { readNothing } from "../core/replies.ts";
import * as is from "../core/schemas.ts";
import type { Paged, RequestOptions } from "../core/types.ts";
import { RuleState, SortByDateField, SortDirection, SourceType } from "./enums.ts";
import type {
  ListModelSecurityGroupsResponse,
  ListModelSecurityRuleInstancesResponse,
  ModelSecurityGroupCreateRequest,
  ModelSecurityGroupListOptions,
  ModelSecurityGroupResponse,
  ModelSecurityGroupUpdateRequest,
  ModelSecurityRuleInstanceListOptions,
  ModelSecurityRuleInstanceResponse,
  ModelSecurityRuleInstanceUpdateRequest,
  RuleConfiguration,
} from "./group_types.ts";

function createSchema(): is.Schema<ModelSecurityGroupCreateRequest> {
  const rule = is.object<RuleConfiguration>({
    state: v.nullish(is.oneOf(RuleState)),
    field_values: v.optional(is.json),
  });
  return is.object<ModelSecurityGroupCreateRequest>({
    name: is.text(1, 255),
    source_type: is.openEnum(SourceType),
    description: v.optional(is.text(0, 1000)),
    rule_configurations: v.optional(v.record(v.string(), rule)),
  });
}

const updateSchema = () =>
  is.object<ModelSecurityGroupUpdateRequest>({
    name: v.nullish(is.text(1, 255)),
    description: v.nullish(is.text(0, 1000)),
  });

const listSchema = () =>
  is.object<ModelSecurityGroupListOptions>({
    ...is.skipAndLimit(),
    sort_field: v.optional(is.oneOf(SortByDateField)),
    sort_dir: v.optional(is.oneOf(SortDirection)),
    source_types: v.optional(v.array(is.openEnum(SourceType))),
    search_query: v.optional(is.text(3, 1000)),
    enabled_rules: v.optional(v.array(is.uuid)),
  });

const ruleListSchema = () =>
  is.object<ModelSecurityRuleInstanceListOptions>({
    ...is.skipAndLimit(Infinity),
    security_rule_uuid: v.optional(is.uuid),
    state: v.optional(is.oneOf(RuleState)),
    is_custom: v.optional(v.boolean()),
    generation: v.optional(is.integer()),
  });

const ruleUpdateSchema = (groupUuid: string) =>
  is.object<ModelSecurityRuleInstanceUpdateRequest>({
    security_group_uuid: v.optional(is.uuid, groupUuid),
    state: v.nullish(is.oneOf(RuleState)),
    field_values: v.nullish(is.json),
  });

/** Security groups: the sets of rules that models are judged by. */
export class ModelSecurityGroupsClient {
  readonly #api: Api;

  /** @internal */
  constructor(api: Api) {
    this.#api = api;
  }

  /** Creates a group. */
  create(
    request: ModelSecurityGroupCreateRequest,
    options?: RequestOptions,
  ): Promise<ModelSecurityGroupResponse> {
    return this.#api.request(
      "POST /v1/security-groups",
      { body: [createSchema(), request] },
      options,
    );
  }

  /** Lists groups. */
  list(
    query?: ModelSecurityGroupListOptions,
    options?: RequestOptions,
  ): Paged<ListModelSecurityGroupsResponse, ModelSecurityGroupResponse> {
    return pagedBySkip(this.#api, "GET /v1/security-groups", {
      query: [listSchema(), query],
      rows: (page) => page.security_groups,
    }, options);
  }

  /** Gets a group. */
  get(uuid: string, options?: RequestOptions): Promise<ModelSecurityGroupResponse> {
    return this.#api.request("GET /v1/security-groups/{uuid}", { ids: { uuid } }, options);
  }

  /** Changes a group's name or description. */
  update(
    uuid: string,
    request: ModelSecurityGroupUpdateRequest,
    options?: RequestOptions,
  ): Promise<ModelSecurityGroupResponse> {
    return this.#api.request("PUT /v1/security-groups/{uuid}", {
      ids: { uuid },
      body: [updateSchema(), request],
    }, options);
  }

  /** Deletes a group. The service answers 409 while the group is `PENDING`. */
  delete(uuid: string, options?: RequestOptions): Promise<void> {
    return this.#api.request("DELETE /v1/security-groups/{uuid}", {
      ids: { uuid },
      read: readNothing,
    }, options);
  }

  /** Lists a group's rules. */
  listRuleInstances(
    securityGroupUuid: string,
    query?: ModelSecurityRuleInstanceListOptions,
    options?: RequestOptions,
  ): Paged<ListModelSecurityRuleInstancesResponse, ModelSecurityRuleInstanceResponse> {
    return pagedBySkip(this.#api, "GET /v1/security-groups/{securityGroupUuid}/rule-instances", {
      ids: { securityGroupUuid },
      query: [ruleListSchema(), query],
      rows: (page) => page.rule_instances,
    }, options);
  }

  /** Gets one of a group's rules. */
  getRuleInstance(
    securityGroupUuid: string,
    ruleInstanceUuid: string,
    options?: RequestOptions,
  ): Promise<ModelSecurityRuleInstanceResponse> {
    return this.#api.request(
      "GET /v1/security-groups/{securityGroupUuid}/rule-instances/{ruleInstanceUuid}",
      { ids: { securityGroupUuid, ruleInstanceUuid } },
      options,
    );
  }

  /** Changes how a group applies a rule. */
  updateRuleInstance(
    securityGroupUuid: string,
    ruleInstanceUuid: string,
    request: ModelSecurityRuleInstanceUpdateRequest,
    options?: RequestOptions,
  ): Promise<ModelSecurityRuleInstanceResponse> {
    return this.#api.request(
      "PUT /v1/security-groups/{securityGroupUuid}/rule-instances/{ruleInstanceUuid}",
      {
        ids: { securityGroupUuid, ruleInstanceUuid },
        body: [ruleUpdateSchema(securityGroupUuid), request],
      },
      options,
    );
  }
}
