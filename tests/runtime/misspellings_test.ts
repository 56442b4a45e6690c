import { assert, assertEquals, assertThrows } from "@std/assert";
import fc from "fast-check";
import { refuseMisspellings } from "../../runtime/misspellings.ts";
import { SettingError } from "../../runtime/settings.ts";
import { readConfig } from "../../server/config/config.ts";
import { ROOT, run, temporaryFolder } from "../support/process.ts";
import { checkProperty } from "../support/properties.ts";

const settings = new Set(["HOST", "PORT", "METRICS_PORT", "DRAIN_SECONDS"]);
readConfig((name) => void settings.add(name), "http://127.0.0.1:1");

const check = (env) => refuseMisspellings((name) => env[name], Object.keys(env), settings);

Deno.test("the chat server looks up every documented setting, with all features off", () => {
  const page = Deno.readTextFileSync(`${ROOT}docs/configuration.md`);
  const documented = page.match(/^\| `[^|]+/gm).join().match(
    /(?<=`)(OIDC|MCP|SCAN|SVC|CHAT|INFERENCE|DATABASE)_\w+/g,
  );
  assert(documented.length > 30);
  assertEquals(documented.filter((name) => !settings.has(name)), []);
});

Deno.test("any setting of a feature that is off is refused, with the feature's switch", () => {
  const switches = {
    "OIDC_ALLOW_ANYONE=true": "OIDC_ISSUER",
    "OIDC_SCOPE=email": "OIDC_ISSUER",
    "MCP_MAX_ROUNDS=2": "MCP_URL",
    "MCP_CLIENT_AUTH=basic": "MCP_URL",
    "SCAN_TIMEOUT_SECONDS=3": "SCAN_PROFILE_NAME",
    "INFERENCE_SCOPE=a": "INFERENCE_TOKEN_URL",
    "DATABASE_AUTH_TOKEN=a": "DATABASE_URL",
  };
  const read = (env) => readConfig((name) => env[name], "http://127.0.0.1:1");
  for (const [line, needed] of Object.entries(switches)) {
    const [name, value] = line.split("=");
    assertThrows(
      () => read({ [name]: value }),
      SettingError,
      `${name} is set, so also set ${needed}`,
    );
  }
  assertEquals(read({ ALLOW_INSECURE_HTTP: "true", MCP_MAX_ROUNDS: " " }).tools.server, undefined);
});

Deno.test("a misspelt setting is refused, with the nearest name", () => {
  const meant = {
    SCAN_PROFILE: "SCAN_PROFILE_NAME",
    GATEHOUSE_SCAN_PROFILE_NAME: "SCAN_PROFILE_NAME",
    SCAN_PROFILE_ID: "SCAN_PROFILE_NAME",
    SCAN_PROFILENAME: "SCAN_PROFILE_NAME",
    SCN_PROFILE_NAME: "SCAN_PROFILE_NAME",
    "scan-profile-name": "SCAN_PROFILE_NAME",
    CHAT_RETENTION_DAY: "CHAT_RETENTION_DAYS",
    CHAT_RETENSION_DAY: "CHAT_RETENTION_DAYS",
    CHAT_RETENTION: "CHAT_RETENTION_DAYS",
    RETENTION_DAYS: "CHAT_RETENTION_DAYS",
    GATEHOUSE_RETENTION_DAYS: "CHAT_RETENTION_DAYS",
    MONTHLY_BUDGET: "CHAT_MONTHLY_BUDGET",
    GATEHOUSE_SHARING: "CHAT_SHARING",
    CHAT_TOKENS_DAILY: "CHAT_DAILY_TOKENS",
    INFERENCE_URL: "INFERENCE_BASE_URL",
    INFERENCE_API_URL: "INFERENCE_BASE_URL",
    INFERENCE_MODEL_NAME: "INFERENCE_MODEL",
    INFERENCE_KEY: "INFERENCE_API_KEY",
    DATABASE_URI: "DATABASE_URL",
    DATABASE_URL_FILE: "DATABASE_URL",
    OIDC_ALLOWED_DOMAIN: "OIDC_ALLOWED_DOMAINS",
    METRIC_PORT: "METRICS_PORT",
    Port: "PORT",
  };
  for (const [name, setting] of Object.entries(meant)) {
    const message = `${name} is not a setting: did you mean ${setting}?`;
    assertThrows(() => check({ [name]: "x" }), SettingError, message);
  }
  assertThrows(() => check({ OIDC_ISSUER: "a", OIDC_DOMAINS: "b" }), SettingError, "ALLOWED_DOM");
});

Deno.test("two swapped letters in any setting are refused, even beside the real one", () => {
  const property = fc.property(fc.constantFrom(...settings), fc.nat(), (name, random) => {
    const at = random % (name.length - 1);
    const typed = name.slice(0, at) + name[at + 1] + name[at] + name.slice(at + 2);
    fc.pre(typed !== name);
    assertThrows(() => check({ [name]: "a", [typed]: "b" }), SettingError, `mean ${name}?`);
  });
  checkProperty(property, { numRuns: 500 });
});

Deno.test("other programs' variables do no harm", () => {
  const names = `HOSTNAME HOSTTYPE HOSTS HOME POST SORT _ BASH_ENV BASE_PATH BASE_URL_API CASE_URL
    DOCKER_HOST CI_SERVER_PORT GITHUB_BASE_REF SYSTEM_TEAMPROJECT SYSTEMROOT METRICS_HOST
    DATABASE_URL_UNPOOLED DATABASE_URL2 DATABASE_HOST DATABASE_TOKEN TEST_DATABASE_URL
    GCP_CLIENT_ID HCP_CLIENT_SECRET MS_CLIENT_SECRET MAP_URL REFERENCE_MODEL SCAN_PATH CHAT_MODEL
    MCP_TIMEOUT MCP_TOOL_TIMEOUT MCP_SERVER_URL MCP_API_KEY OIDC_ISSUER_URL OIDC_CLIENT_NAME
    OIDC_TOKEN GATEWAY_SESSION_SECRET GATEWAY_INTERFACE MCP_OIDC_ISSUER MCP_OIDC_REQUIRED_ROLE
    SVC_MGMT_CLIENT_ID SVC_MODEL_SEC_DATA_ENDPOINT SVC_RED_TEAM_TSG_ID ALLOW_INSECURE
    API_KEY CLIENT_ID TIMEOUT_SECONDS SHARING GITHUB_RETENTION_DAYS`;
  check(Object.fromEntries(names.split(/\s+/).map((name) => [name, "x"])));

  for (const service of ["CHAT", "INFERENCE", "INFERENCE_API", "SCAN", "METRICS", "DATABASE"]) {
    check({
      [`${service}_SERVICE_HOST`]: "10.0.0.1",
      [`${service}_SERVICE_PORT`]: "8000",
      [`${service}_SERVICE_PORT_HTTP`]: "8000",
      [`${service}_PORT`]: "tcp://10.0.0.1:8000",
      [`${service}_PORT_8000_TCP`]: "tcp://10.0.0.1:8000",
      [`${service}_PORT_8000_TCP_PORT`]: "8000",
    });
  }
});

Deno.test("a similar name is left alone when it is blank, or the real setting has a value", () => {
  check({ SCAN_PROFILE: " " });
  check({ DATABASE_URI: "a", DATABASE_URL: "b" });
  check({ INFERENCE_KEY: "a", INFERENCE_API_KEY_FILE: "b" });
  check({ Port: "1", PORT: "1" });
});

Deno.test("the programs stop at a misspelt setting, before they touch a database", async () => {
  using folder = temporaryFolder();
  const refuses = async (script, args, env, name, setting) => {
    const { code, stderr } = await run(script, { args, env, cwd: folder.path });
    assertEquals([code, stderr], [1, `${name} is not a setting: did you mean ${setting}?\n`]);
  };
  const chat = {
    PORT: "0",
    METRICS_PORT: "tcp://10.0.0.1:80",
    INFERENCE_BASE_URL: "http://127.0.0.1:0",
  };
  await refuses(
    "server/main.ts",
    [],
    { ...chat, SCAN_PROFILE: "x" },
    "SCAN_PROFILE",
    "SCAN_PROFILE_NAME",
  );

  Deno.writeTextFileSync(`${folder.path}/.env`, "databse_url=file:a.db\nDRAIN_SECOND=1");
  await refuses("server/main.ts", ["user", "list"], {}, "DATABSE_URL", "DATABASE_URL");
  assertEquals([...Deno.readDirSync(folder.path)].map(({ name }) => name), [".env"]);

  const args = [
    "init",
    "--issuer=http://127.0.0.1:0/realms/a",
    "--workspace=w",
    "--upstream=http://127.0.0.1:0/mcp",
  ];
  assertEquals((await run("mcp/main.ts", { args, cwd: folder.path })).stderr, "");
  await refuses("mcp/main.ts", [], { PORT: "0" }, "DRAIN_SECOND", "DRAIN_SECONDS");
});
