import * as v from "valibot";
import type { Api } from "../core/api.ts";
import * as is from "../core/schemas.ts";
import type { RequestOptions } from "../core/types.ts";

/** A licence that API keys are charged to. */
export interface DeploymentProfileEntry {
  /** Its name. */
  dp_name?: string;
  /** The code that a new key quotes. */
  auth_code?: string;
  /** The tenant service group that owns it. */
  tsg_id?: string;
  /** Its state. */
  status?: string;
  /** When it expires. */
  expiration_date?: string;
  /** Its average volume, in text records. */
  ave_text_records?: number;
}

/** The tenant's deployment profiles. */
export interface DeploymentProfilesResponse {
  /** The profiles. */
  deployment_profiles?: DeploymentProfileEntry[];
  /** How the look-up went. */
  status?: string;
}

/** Which deployment profiles to list. */
export interface DeploymentProfileListOptions {
  /** Whether to include those that have not been activated. */
  unactivated?: boolean;
}

const listSchema = () =>
  is.object<DeploymentProfileListOptions>({ unactivated: v.optional(v.boolean()) });

/** Deployment profiles. */
export class DeploymentProfilesClient {
  readonly #api: Api;

  /** @internal */
  constructor(api: Api) {
    this.#api = api;
  }

  /** Lists them all. */
  list(
    query?: DeploymentProfileListOptions,
    options?: RequestOptions,
  ): Promise<DeploymentProfilesResponse> {
    return this.#api.request(
      "GET /v1/mgmt/deploymentprofiles",
      { query: [listSchema(), query] },
      options,
    );
  }
}
