/** The Scan API's address in each region. */
export const AIRS_ENDPOINTS = {
  US: "https://service.api.aisecurity.paloaltonetworks.com",
  EU: "https://service-de.api.aisecurity.paloaltonetworks.com",
  INDIA: "https://service-in.api.aisecurity.paloaltonetworks.com",
  SINGAPORE: "https://service-sg.api.aisecurity.paloaltonetworks.com",
} as const;

/** The Scan API's default address: the US region. */
export const DEFAULT_ENDPOINT: string = AIRS_ENDPOINTS.US;
/** The Management API's default address. */
export const DEFAULT_MGMT_ENDPOINT = "https://api.sase.paloaltonetworks.com/aisec";
/** The default address of model scans. */
export const DEFAULT_MODEL_SEC_DATA_ENDPOINT = "https://api.sase.paloaltonetworks.com/aims/data";
/** The default address of model security groups and rules. */
export const DEFAULT_MODEL_SEC_MGMT_ENDPOINT = "https://api.sase.paloaltonetworks.com/aims/mgmt";
/** The default address of red-team jobs and reports. */
export const DEFAULT_RED_TEAM_DATA_ENDPOINT =
  "https://api.sase.paloaltonetworks.com/ai-red-teaming/data-plane";
/** The default address of red-team targets and prompt sets. */
export const DEFAULT_RED_TEAM_MGMT_ENDPOINT =
  "https://api.sase.paloaltonetworks.com/ai-red-teaming/mgmt-plane";
/** Where OAuth access tokens come from by default. */
export const DEFAULT_TOKEN_ENDPOINT = "https://auth.apps.paloaltonetworks.com/oauth2/access_token";

/** The most UTF-8 bytes in a prompt or a code prompt: 2 MiB. */
export const MAX_CONTENT_PROMPT_LENGTH = 2_097_152;
/** The most UTF-8 bytes in a response or a code response: 2 MiB. */
export const MAX_CONTENT_RESPONSE_LENGTH = 2_097_152;
/** The most UTF-8 bytes of context: 100 MiB. */
export const MAX_CONTENT_CONTEXT_LENGTH = 104_857_600;
/** The highest `numRetries`, and its default. */
export const MAX_NUMBER_OF_RETRIES = 5;
/** The most requests in one asynchronous scan. */
export const MAX_NUMBER_OF_BATCH_SCAN_OBJECTS = 5;
/** The most scan ids in one look-up. */
export const MAX_NUMBER_OF_SCAN_IDS = 5;
/** The most report ids in one look-up. */
export const MAX_NUMBER_OF_REPORT_IDS = 5;
/** The HTTP statuses after which a request is sent again. */
export const HTTP_FORCE_RETRY_STATUS_CODES: readonly number[] = [500, 502, 503, 504];
