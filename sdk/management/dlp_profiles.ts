import type { Api } from "../core/api.ts";
import type { RequestOptions } from "../core/types.ts";
import type { DlpDataProfile } from "./policy_types.ts";

/** The definitions of sensitive data that a policy can use. */
export interface DlpProfileListResponse {
  /** The definitions. */
  dlp_profiles?: DlpDataProfile[];
}

/** Data-loss prevention profiles. */
export class DlpProfilesClient {
  readonly #api: Api;

  /** @internal */
  constructor(api: Api) {
    this.#api = api;
  }

  /** Lists them all. */
  list(options?: RequestOptions): Promise<DlpProfileListResponse> {
    return this.#api.request("GET /v1/mgmt/dlpprofiles", {}, options);
  }
}
