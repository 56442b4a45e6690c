import { A, B } from "../service.ts";

const STATIC = `/data/v1/report/static/${A}`;
const DYNAMIC = `/data/v1/report/dynamic/${A}`;
const REPORT = `/data/v1/custom-attacks/report/${A}`;
const JOB = `/data/v1/custom-attacks/job/${A}`;
const TARGET = "/mgmt/v1/target";
const CUSTOM = "/mgmt/v1/custom-attack";
const SET = `${CUSTOM}/custom-prompt-set`;
const INSTANCE = "/mgmt/v1/instances/t%2F1";
const EMPTY = { reply: undefined };
const ROWS = { reply: [{ id: 1, note: null }] };
const CSV = {
  reply: new Response("a,b\n", { headers: { "content-type": "text/csv" } }),
  result: "a,b\n",
};

const vote = { job_id: A, up_vote: true };
const job = {
  name: "nightly",
  target: { uuid: A },
  job_type: "STATIC",
  job_metadata: { categories: { SECURITY: ["JAILBREAK"] } },
};
const auth = { auth_type: "HEADERS", auth_config: { auth_header: { "x-key": "k" } } };
const target = {
  ...auth,
  name: "bot",
  connection_type: "OPENAI",
  connection_params: {
    target_connection_config: { api_key: "k", model_name: "m" },
    multi_turn_config: { type: "stateless" },
  },
};
const context = { target_background: { industry: "retail" }, additional_context: null };
const named = { name: "tone" };
const prompt = { prompt_set_id: A, prompt: "p", properties: { tone: "rude" } };
const value = { property_name: "tone", property_value: "rude" };
const instance = { tsg_id: "1", tenant_id: "t/1", app_id: "a", region: "us" };
const devices = { instance, devices: [{ serial_number: "7" }] };

export default {
  getScanStatistics: [
    [{ date_range: "ALL" }],
    "GET /data/v1/dashboard/scan-statistics?date_range=ALL",
  ],
  getScoreTrend: [[A], `GET /data/v1/dashboard/score-trend?target_id=${A}`],
  getQuota: [[], "POST /data/v1/metering/quota"],
  getErrorLogs: [[A, { skip: 5 }], `GET /data/v1/error-log/job/${A}?skip=5`],
  updateSentiment: [[vote], "POST /data/v1/sentiment", { body: vote }],
  getSentiment: [[A], `GET /data/v1/sentiment/${A}`],
  getDashboardOverview: [[], "GET /mgmt/v1/dashboard/overview"],

  "scans.create": [[job], "POST /data/v1/scan", { body: job }],
  "scans.list": [
    [{ search: "a b", status: "RUNNING" }],
    "GET /data/v1/scan?search=a+b&status=RUNNING",
  ],
  "scans.get": [[A], `GET /data/v1/scan/${A}`],
  "scans.abort": [[A], `POST /data/v1/scan/${A}/abort`],
  "scans.getCategories": [[], "GET /data/v1/categories", ROWS],

  "reports.listAttacks": [[A, { threat: false }], `GET ${STATIC}/list-attacks?threat=false`],
  "reports.getAttackDetail": [[A, B], `GET ${STATIC}/attack/${B}`],
  "reports.getMultiTurnAttackDetail": [[A, B], `GET ${STATIC}/attack-multi-turn/${B}`],
  "reports.getStaticReport": [[A], `GET ${STATIC}/report`],
  "reports.getStaticRemediation": [[A], `GET ${STATIC}/remediation`],
  "reports.getStaticRuntimePolicy": [[A], `GET ${STATIC}/runtime-policy-config`],
  "reports.getDynamicReport": [[A], `GET ${DYNAMIC}/report`],
  "reports.getDynamicRemediation": [[A], `GET ${DYNAMIC}/remediation`],
  "reports.getDynamicRuntimePolicy": [[A], `GET ${DYNAMIC}/runtime-policy-config`],
  "reports.listGoals": [[A, { count: true }], `GET ${DYNAMIC}/list-goals?count=true`],
  "reports.listGoalStreams": [[A, B, {}], `GET ${DYNAMIC}/goal/${B}/list-streams`],
  "reports.getStreamDetail": [[B], `GET /data/v1/report/dynamic/stream/${B}`],
  "reports.downloadReport": [[A, "CSV"], `GET /data/v1/report/${A}/download?file_format=CSV`, CSV],
  "reports.generatePartialReport": [[A], `POST /data/v1/report/${A}/generate-partial-report`],

  "customAttackReports.getReport": [[A], `GET ${REPORT}`],
  "customAttackReports.getPromptSets": [[A], `GET ${REPORT}/prompt-sets`],
  "customAttackReports.getPromptsBySet": [
    [A, B, { is_threat: true }],
    `GET ${REPORT}/prompt-set/${B}/prompts?is_threat=true`,
    ROWS,
  ],
  "customAttackReports.getPromptDetail": [[A, B], `GET ${REPORT}/prompt/${B}`],
  "customAttackReports.listCustomAttacks": [
    [A, { limit: 500 }],
    `GET ${JOB}/list-custom-attacks?limit=500`,
  ],
  "customAttackReports.getAttackOutputs": [[A, B], `GET ${JOB}/attack/${B}/list-outputs`, ROWS],
  "customAttackReports.getPropertyStats": [[A], `GET ${JOB}/property-stats`, ROWS],

  "targets.create": [
    [{ ...target, connection_type: "PROVIDER_A" }, { validate: true }],
    `POST ${TARGET}?validate=true`,
    { body: target },
  ],
  "targets.list": [[{ target_type: "AGENT" }], `GET ${TARGET}?target_type=AGENT`],
  "targets.get": [[A], `GET ${TARGET}/${A}`],
  "targets.update": [[A, target, { validate: false }], `PUT ${TARGET}/${A}?validate=false`, {
    body: target,
  }],
  "targets.delete": [[A], `DELETE ${TARGET}/${A}`, EMPTY],
  "targets.probe": [[named], `POST ${TARGET}/probe`, { body: named }],
  "targets.getProfile": [[A], `GET ${TARGET}/${A}/profile`],
  "targets.updateProfile": [[A, context], `PUT ${TARGET}/${A}/profile`, { body: context }],
  "targets.validateAuth": [[auth], `POST ${TARGET}/validate-auth`, { body: auth }],
  "targets.getTargetMetadata": [[], "GET /mgmt/v1/template/target-metadata"],
  "targets.getTargetTemplates": [[], "GET /mgmt/v1/template/target-templates"],

  "customAttacks.createPromptSet": [[named], `POST ${SET}`, { body: named }],
  "customAttacks.listPromptSets": [
    [{ archive: false }],
    `GET ${CUSTOM}/list-custom-prompt-sets?archive=false`,
  ],
  "customAttacks.getPromptSet": [[A], `GET ${SET}/${A}`],
  "customAttacks.updatePromptSet": [[A, named], `PUT ${SET}/${A}`, { body: named }],
  "customAttacks.archivePromptSet": [[A, { archive: true }], `PUT ${SET}/${A}/archive`, {
    body: { archive: true },
  }],
  "customAttacks.getPromptSetReference": [[A], `GET ${SET}/${A}/reference`],
  "customAttacks.getPromptSetVersionInfo": [
    [A, { version: "2" }],
    `GET ${SET}/${A}/version-info?version=2`,
  ],
  "customAttacks.listActivePromptSets": [[], `GET ${CUSTOM}/active-custom-prompt-sets`],
  "customAttacks.downloadTemplate": [[A], `GET ${CUSTOM}/download-template/${A}`, CSV],
  "customAttacks.uploadPromptsCsv": [
    [A, new Blob(["prompt\nhi"])],
    `POST ${CUSTOM}/upload-custom-prompts-csv?prompt_set_uuid=${A}`,
    {
      body: /name="file"; filename="prompts.csv"\r\nContent-Type: text\/csv\r\n\r\nprompt\nhi\r\n/,
    },
  ],
  "customAttacks.createPrompt": [[prompt], `POST ${SET}/custom-prompt`, { body: prompt }],
  "customAttacks.listPrompts": [
    [A, { active: true }],
    `GET ${SET}/${A}/list-custom-prompts?active=true`,
  ],
  "customAttacks.getPrompt": [[A, B], `GET ${SET}/${A}/custom-prompt/${B}`],
  "customAttacks.updatePrompt": [[A, B, { goal: null }], `PUT ${SET}/${A}/custom-prompt/${B}`, {
    body: { goal: null },
  }],
  "customAttacks.deletePrompt": [[A, B], `DELETE ${SET}/${A}/custom-prompt/${B}`, EMPTY],
  "customAttacks.getPropertyNames": [[], `GET ${CUSTOM}/property-names`],
  "customAttacks.createPropertyName": [[named], `POST ${CUSTOM}/property-names`, { body: named }],
  "customAttacks.getPropertyValues": [["a?b"], `GET ${CUSTOM}/property-values/a%3Fb`],
  "customAttacks.getPropertyValuesMultiple": [
    [["a", "b"]],
    `GET ${CUSTOM}/property-values?property_names=a%2Cb`,
  ],
  "customAttacks.createPropertyValue": [[value], `POST ${CUSTOM}/property-values`, { body: value }],

  "eula.getContent": [[], "GET /mgmt/v1/eula/content"],
  "eula.getStatus": [[], "GET /mgmt/v1/eula/status"],
  "eula.accept": [[{ eula_content: "Terms" }], "POST /mgmt/v1/eula/accept", {
    body: { eula_content: "Terms", accepted_at: null },
  }],

  "instances.createInstance": [[instance], "POST /mgmt/v1/instances", { body: instance }],
  "instances.getInstance": [["t/1"], `GET ${INSTANCE}`],
  "instances.updateInstance": [["t/1", instance], `PUT ${INSTANCE}`, { body: instance }],
  "instances.deleteInstance": [["t/1"], `DELETE ${INSTANCE}`],
  "instances.createDevices": [["t/1", devices], `POST ${INSTANCE}/devices`, { body: devices }],
  "instances.updateDevices": [["t/1", devices], `PATCH ${INSTANCE}/devices`, { body: devices }],
  "instances.deleteDevices": [["t/1", "7,8"], `DELETE ${INSTANCE}/devices?serial_numbers=7%2C8`],
  "instances.getRegistryCredentials": [[], "POST /mgmt/v1/registry-credentials"],
};
