import { assertEquals, assertMatch } from "@std/assert";
import { run } from "../support/process.ts";

async function addresses(env) {
  const { stdout, stderr } = await run("tests/sdk/programs/addresses.ts", { env });
  assertEquals(stderr, "");
  return JSON.parse(stdout);
}

const SHARED = {
  SVC_AI_SEC_API_KEY: " key\r\n",
  SVC_MGMT_CLIENT_ID: "id",
  SVC_MGMT_CLIENT_SECRET: "secret",
  SVC_MGMT_TSG_ID: "1",
};

Deno.test("a missing credential is named with its variables", async () => {
  const seen = await addresses({ SVC_MGMT_CLIENT_ID: "id", SVC_AI_SEC_API_KEY: " " });
  assertMatch(seen.beforeInit, /^SEC_MISSING_VARIABLE .*init\(\)/);
  assertMatch(seen.scan, /^SEC_MISSING_VARIABLE .*SVC_AI_SEC_API_KEY or SVC_AI_SEC_API_TOKEN/);
  assertMatch(
    seen.management,
    /^SEC_MISSING_VARIABLE .*clientSecret, or set SVC_MGMT_CLIENT_SECRET$/,
  );
  assertMatch(seen.redTeam, /SVC_RED_TEAM_CLIENT_SECRET or SVC_MGMT_CLIENT_SECRET$/);
});

Deno.test("with only credentials set, clients share the account and use the service's addresses", async () => {
  const seen = await addresses(SHARED);
  const grant = ["https://auth.apps.paloaltonetworks.com/oauth2/access_token", "id:secret"];
  const api = "https://api.sase.paloaltonetworks.com";
  assertEquals(seen.scan, ["https://service.api.aisecurity.paloaltonetworks.com", "key", ""]);
  assertEquals(seen.management, [...grant, "tsg_id:1", `${api}/aisec`]);
  assertEquals(seen.modelSecurity, [...grant, "tsg_id:1", `${api}/aims/data`, `${api}/aims/mgmt`]);
  assertEquals(seen.redTeam.slice(3), [
    `${api}/ai-red-teaming/data-plane`,
    `${api}/ai-red-teaming/mgmt-plane`,
  ]);
});

Deno.test("an option beats a client's own variable, which beats the shared one", async () => {
  const at = (name) => `https://${name}.invalid/x`;
  const seen = await addresses({
    ...SHARED,
    SVC_AI_SEC_API_TOKEN: "token",
    SVC_AI_SEC_API_ENDPOINT: at("scan"),
    SVC_MGMT_ENDPOINT: at("mgmt"),
    SVC_MGMT_TOKEN_ENDPOINT: at("auth"),
    SVC_MODEL_SEC_CLIENT_ID: "model",
    SVC_MODEL_SEC_TSG_ID: "2",
    SVC_MODEL_SEC_DATA_ENDPOINT: at("md"),
    SVC_MODEL_SEC_MGMT_ENDPOINT: at("mm"),
    SVC_RED_TEAM_CLIENT_SECRET: "red",
    SVC_RED_TEAM_TSG_ID: "3",
    SVC_RED_TEAM_TOKEN_ENDPOINT: at("ra"),
    SVC_RED_TEAM_DATA_ENDPOINT: at("rd"),
    SVC_RED_TEAM_MGMT_ENDPOINT: at("rm"),
  });
  assertEquals(seen.scan, [at("scan"), "key", "Bearer token"]);
  assertEquals(seen.management, [at("auth"), "id:secret", "tsg_id:1", at("mgmt")]);
  assertEquals(seen.modelSecurity, [at("auth"), "model:secret", "tsg_id:2", at("md"), at("mm")]);
  assertEquals(seen.redTeam, [at("ra"), "id:red", "tsg_id:option", at("rd"), at("rm")]);
});
