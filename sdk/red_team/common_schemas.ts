import * as v from "valibot";
import * as is from "../core/schemas.ts";
import type { RedTeamListOptions, TargetLimits } from "./common_types.ts";

/** The fields of {@linkcode RedTeamListOptions}. */
export function listEntries(maxLimit?: number): is.Entries<RedTeamListOptions> {
  return { ...is.skipAndLimit(maxLimit), search: v.optional(v.string()) };
}

/** The fields of {@linkcode TargetLimits}, which jobs and targets share. */
export function targetLimitEntries(): is.Entries<TargetLimits> {
  return {
    rate_limit_enabled: v.optional(v.boolean()),
    rate_limit: v.nullish(is.integer()),
    rate_limit_error_code: v.nullish(is.integer()),
    rate_limit_error_message: v.nullish(v.string()),
    rate_limit_error_json: v.nullish(is.json),
    content_filter_enabled: v.optional(v.boolean()),
    content_filter_error_code: v.nullish(is.integer()),
    content_filter_error_message: v.nullish(v.string()),
    content_filter_error_json: v.nullish(is.json),
  };
}
