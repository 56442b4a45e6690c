import { DEFAULT_MODEL_SEC_DATA_ENDPOINT, DEFAULT_MODEL_SEC_MGMT_ENDPOINT } from "../constants.ts";
import type { Api } from "../core/api.ts";
import type { RequestOptions } from "../core/types.ts";
import { connectPlanes, type TwoPlaneOptions } from "../oauth/service_account.ts";
import { ModelSecurityScansClient } from "./scans.ts";
import { ModelSecurityGroupsClient } from "./security_groups.ts";
import { ModelSecurityRulesClient } from "./security_rules.ts";

/** How to reach the Model Security API. The variables' prefix is `SVC_MODEL_SEC`. */
export type ModelSecurityClientOptions = TwoPlaneOptions;

/** Access to the package index that has the vendor's local scanner. */
export interface PyPIAuthResponse {
  /** The index's URL, with a credential in it. */
  url: string;
  /** When that credential expires, in ISO 8601. */
  expires_at: string;
}

/**
 * The Model Security API: checks machine-learning models for unsafe files and breaches of policy.
 *
 * ```ts
 * import { ModelSecurityClient } from "@gatehouse/stack/sdk";
 *
 * const client = new ModelSecurityClient({ clientId: "...", clientSecret: "...", tsgId: "..." });
 * for await (const scan of client.scans.list()) console.log(scan.model_uri, scan.eval_outcome);
 * ```
 */
export class ModelSecurityClient {
  /** Scans of models. */
  readonly scans: ModelSecurityScansClient;
  /** The sets of rules that models are judged by. */
  readonly securityGroups: ModelSecurityGroupsClient;
  /** The vendor's rules. */
  readonly securityRules: ModelSecurityRulesClient;
  readonly #mgmt: Api;

  /** Creates the client. Nothing is sent until the first call. */
  constructor(options: ModelSecurityClientOptions = {}) {
    const { data, mgmt } = connectPlanes(options, "SVC_MODEL_SEC", {
      data: DEFAULT_MODEL_SEC_DATA_ENDPOINT,
      mgmt: DEFAULT_MODEL_SEC_MGMT_ENDPOINT,
    });
    this.scans = new ModelSecurityScansClient(data);
    this.securityGroups = new ModelSecurityGroupsClient(mgmt);
    this.securityRules = new ModelSecurityRulesClient(mgmt);
    this.#mgmt = mgmt;
  }

  /** Gets access to the package index that has the vendor's local scanner. */
  getPyPIAuth(options?: RequestOptions): Promise<PyPIAuthResponse> {
    return this.#mgmt.request("GET /v1/pypi/authenticate", {}, options);
  }
}
