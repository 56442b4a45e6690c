import { DEFAULT_MGMT_ENDPOINT } from "../constants.ts";
import { Api } from "../core/api.ts";
import { readEndpoint } from "../core/settings.ts";
import { serviceAccountCredentials, type ServiceAccountOptions } from "../oauth/service_account.ts";
import { ApiKeysClient } from "./api_keys.ts";
import { CustomerAppsClient } from "./customer_apps.ts";
import { DeploymentProfilesClient } from "./deployment_profiles.ts";
import { DlpProfilesClient } from "./dlp_profiles.ts";
import { ProfilesClient } from "./profiles.ts";
import { ScanLogsClient } from "./scan_logs.ts";
import { ScanTokensClient } from "./scan_tokens.ts";
import { TopicsClient } from "./topics.ts";

/** How to reach the Management API. The variables' prefix is `SVC_MGMT`. */
export interface ManagementClientOptions extends ServiceAccountOptions {
  /** The API's address. Default: `SVC_MGMT_ENDPOINT`, then {@linkcode DEFAULT_MGMT_ENDPOINT}. */
  apiEndpoint?: string | undefined;
}

/**
 * The Management API: what scans look for, and who may ask for them.
 *
 * ```ts
 * import { ManagementClient } from "@gatehouse/stack/sdk";
 *
 * const client = new ManagementClient({ clientId: "...", clientSecret: "...", tsgId: "..." });
 * for await (const profile of client.profiles.list()) console.log(profile.profile_name);
 * ```
 */
export class ManagementClient {
  /** Security profiles. */
  readonly profiles: ProfilesClient;
  /** Custom topics. */
  readonly topics: TopicsClient;
  /** Keys for the Scan API. */
  readonly apiKeys: ApiKeysClient;
  /** The applications whose content is scanned. */
  readonly customerApps: CustomerAppsClient;
  /** Definitions of sensitive data. */
  readonly dlpProfiles: DlpProfilesClient;
  /** The licences that keys are charged to. */
  readonly deploymentProfiles: DeploymentProfilesClient;
  /** Past scans. */
  readonly scanLogs: ScanLogsClient;
  /** Bearer tokens for the Scan API. */
  readonly oauth: ScanTokensClient;

  /** Creates the client. Nothing is sent until the first call. */
  constructor(options: ManagementClientOptions = {}) {
    const credentials = serviceAccountCredentials(options, "SVC_MGMT");
    const endpoint = readEndpoint(
      options,
      "apiEndpoint",
      ["SVC_MGMT_ENDPOINT"],
      DEFAULT_MGMT_ENDPOINT,
    );
    const api = new Api(endpoint, credentials, options);
    this.profiles = new ProfilesClient(api);
    this.topics = new TopicsClient(api);
    this.apiKeys = new ApiKeysClient(api);
    this.customerApps = new CustomerAppsClient(api);
    this.dlpProfiles = new DlpProfilesClient(api);
    this.deploymentProfiles = new DeploymentProfilesClient(api);
    this.scanLogs = new ScanLogsClient(api);
    this.oauth = new ScanTokensClient(api);
  }
}
