import { SourceType } from "../../../sdk/mod.ts";
import { A, B } from "../service.ts";

const SCANS = "/data/v1/scans";
const GROUPS = "/mgmt/v1/security-groups";
const EMPTY = { reply: undefined };

const scan = { model_uri: "s3://models/a", security_group_uuid: A, model_name: null };
const labels = { labels: [{ key: "team", value: "ml" }] };

export default {
  getPyPIAuth: [[], "GET /mgmt/v1/pypi/authenticate"],
  "scans.create": [[scan], `POST ${SCANS}`, { body: scan }],
  "scans.list": [[{
    skip: 0,
    sort_by: "name",
    source_types: [SourceType.MODEL_HUB, "OBJECT_STORE_A"],
  }], `GET ${SCANS}?skip=0&sort_by=name&source_types=HUGGING_FACE&source_types=S3`],
  "scans.get": [[A], `GET ${SCANS}/${A}`],
  "scans.getEvaluations": [
    [A, { result: "FAILED" }],
    `GET ${SCANS}/${A}/evaluations?result=FAILED`,
  ],
  "scans.getFiles": [
    [A, { limit: 1000, query_path: "/a" }],
    `GET ${SCANS}/${A}/files?limit=1000&query_path=%2Fa`,
  ],
  "scans.addLabels": [[A, labels], `POST ${SCANS}/${A}/labels`, { body: labels }],
  "scans.setLabels": [[A, labels], `PUT ${SCANS}/${A}/labels`, { body: labels }],
  "scans.deleteLabels": [[A, ["a", "b"]], `DELETE ${SCANS}/${A}/labels?keys=a&keys=b`, EMPTY],
  "scans.getViolations": [[A, { limit: 3 }], `GET ${SCANS}/${A}/rule-violations?limit=3`],
  "scans.getLabelKeys": [[{ search: "te" }], `GET ${SCANS}/label-keys?search=te`],
  "scans.getLabelValues": [["team", {}], `GET ${SCANS}/label-keys/team/values`],
  "scans.getEvaluation": [[A], `GET /data/v1/evaluations/${A}`],
  "scans.getViolation": [[A], `GET /data/v1/violations/${A}`],
  "securityGroups.create": [[{ name: "g", source_type: "CODE_HOST" }], `POST ${GROUPS}`, {
    body: { name: "g", source_type: "GITLAB" },
  }],
  "securityGroups.list": [
    [{ sort_dir: "asc", enabled_rules: [A, B] }],
    `GET ${GROUPS}?sort_dir=asc&enabled_rules=${A}&enabled_rules=${B}`,
  ],
  "securityGroups.get": [[A], `GET ${GROUPS}/${A}`],
  "securityGroups.update": [[A, { name: "h" }], `PUT ${GROUPS}/${A}`, { body: { name: "h" } }],
  "securityGroups.delete": [[A], `DELETE ${GROUPS}/${A}`, EMPTY],
  "securityGroups.listRuleInstances": [
    [A, { state: "BLOCKING" }],
    `GET ${GROUPS}/${A}/rule-instances?state=BLOCKING`,
  ],
  "securityGroups.getRuleInstance": [[A, B], `GET ${GROUPS}/${A}/rule-instances/${B}`],
  "securityGroups.updateRuleInstance": [
    [A, B, { state: "DISABLED" }],
    `PUT ${GROUPS}/${A}/rule-instances/${B}`,
    { body: { security_group_uuid: A, state: "DISABLED" } },
  ],
  "securityRules.list": [
    [{ search_query: "pickle", newer: 1 }],
    "GET /mgmt/v1/security-rules?search_query=pickle&newer=1",
  ],
  "securityRules.get": [[A], `GET /mgmt/v1/security-rules/${A}`],
};
