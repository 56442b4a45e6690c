import { A, B } from "../service.ts";

const ROOT = "/aisec/v1/mgmt";
const BY = "ada+ops@example.com";
const UPDATED_BY = "updated_by=ada%2Bops%40example.com";
const page = (key) => ({ reply: { [key]: [{ undocumented: null }], next_offset: 0 } });
const DELETED = { reply: "deleted", result: { message: "deleted" } };

// As the service sends it, with its nulls and with fields that it does not document.
const profile = {
  profile_id: A,
  profile_name: "chat",
  policy: {
    "ai-security-profiles": [{
      "model-configuration": {
        "data-protection": {
          "data-leak-detection": { member: null, action: "" },
          "database-security": null,
        },
        "agent-protection": null,
        "app-protection": { "block-url-category": { member: null } },
        "model-protection": [{
          name: "topic-guardrails",
          action: "allow",
          severity: "high",
          "topic-list": [{ action: "block", topic: null }],
        }],
      },
    }],
    "dlp-data-profiles": [{ name: "PII", uuid: "", "file-based": "yes" }],
  },
};
const profiles = {
  reply: { ai_profiles: [{ profile_id: B, profile_name: "other" }, profile] },
  result: profile,
};
const topic = { topic_name: "Pricing", examples: ["How much?"] };
const rotation = { rotation_time_interval: 90, rotation_time_unit: "days" };
const key = {
  ...rotation,
  api_key_name: "k",
  auth_code: "c",
  cust_app: "app",
  revoked: false,
  created_by: BY,
};
const app = { app_name: "app", cloud_provider: "aws", environment: "prod" };
const holder = { client_id: "c", customer_app: "app" };
const logs = { time_interval: 1, time_unit: "day", pageNumber: 2, pageSize: 9, filter: "threat" };

export default {
  "profiles.get": [[A], `GET ${ROOT}/profiles?offset=0&limit=100`, profiles],
  "profiles.getByName": [["chat"], `GET ${ROOT}/profiles?offset=0&limit=100`, profiles],
  "profiles.create": [[{ profile_name: "a" }], `POST ${ROOT}/profile`, {
    body: { profile_name: "a" },
  }],
  "profiles.list": [
    [{ latest: true }],
    `GET ${ROOT}/profiles?offset=0&limit=100&latest=true`,
    page("ai_profiles"),
  ],
  "profiles.update": [[A, profile], `PUT ${ROOT}/profile/uuid/${A}`, { body: profile }],
  "profiles.delete": [[A], `DELETE ${ROOT}/profile/${A}`, DELETED],
  "profiles.forceDelete": [[A, BY], `DELETE ${ROOT}/profile/${A}/force?${UPDATED_BY}`, DELETED],
  "topics.create": [[topic], `POST ${ROOT}/topic`, { body: topic }],
  "topics.list": [
    [{ offset: 5, limit: 2 }],
    `GET ${ROOT}/topics?offset=5&limit=2`,
    page("custom_topics"),
  ],
  "topics.update": [[A, topic], `PUT ${ROOT}/topic/uuid/${A}`, { body: topic }],
  "topics.delete": [[A], `DELETE ${ROOT}/topic/${A}`, DELETED],
  "topics.forceDelete": [[A, BY], `DELETE ${ROOT}/topic/${A}/force?${UPDATED_BY}`, DELETED],
  "apiKeys.create": [[key], `POST ${ROOT}/apikey`, { body: key }],
  "apiKeys.list": [[{ limit: 7 }], `GET ${ROOT}/apikeys?offset=0&limit=7`, page("api_keys")],
  "apiKeys.delete": [
    ["a/b c", BY],
    `DELETE ${ROOT}/apikey/delete/a%2Fb%20c?${UPDATED_BY}`,
    DELETED,
  ],
  "apiKeys.regenerate": [[A, rotation], `POST ${ROOT}/apikey/regenerate/${A}`, { body: rotation }],
  "customerApps.get": [["R&D"], `GET ${ROOT}/customerapp?app_name=R%26D`],
  "customerApps.list": [[{}], `GET ${ROOT}/customerapps?offset=0&limit=100`, page("customer_apps")],
  "customerApps.update": [[A, app], `PUT ${ROOT}/customerapp?customer_app_id=${A}`, { body: app }],
  "customerApps.delete": [
    ["app", BY],
    `DELETE ${ROOT}/customerapp?app_name=app&${UPDATED_BY}`,
    DELETED,
  ],
  "dlpProfiles.list": [[], `GET ${ROOT}/dlpprofiles`],
  "deploymentProfiles.list": [
    [{ unactivated: false }],
    `GET ${ROOT}/deploymentprofiles?unactivated=false`,
  ],
  "scanLogs.query": [
    [{ ...logs, page_token: "t" }],
    `POST ${ROOT}/scanlogs?time_interval=1&time_unit=day&pageNumber=2&pageSize=9&filter=threat`,
    { body: { page_token: "t" } },
  ],
  "oauth.invalidateToken": [["t", holder], `POST ${ROOT}/oauth/invalidateToken?token=t`, {
    body: holder,
    reply: "revoked",
  }],
  "oauth.getAccessToken": [
    [{ body: holder, tokenTtlInterval: 3, tokenTtlUnit: "hours" }],
    `POST ${ROOT}/oauth/client_credential/accesstoken?tokenTtlInterval=3&tokenTtlUnit=hours`,
    {
      body: holder,
      reply: { access_token: "t", expires_in: 60 },
      result: { access_token: "t", expires_in: "60" },
    },
  ],
};
