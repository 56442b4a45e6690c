// Prints what each client would send with only the environment to go on. Nothing is sent.
import * as sdk from "../../../sdk/mod.ts";

const ID = "aaaaaaaa-aaaa-4aaa-8aaa-aaaaaaaaaaaa";

async function trace(use) {
  const seen = [];
  function fetch(url, { headers, body }) {
    const { authorization = "", "x-pan-token": key } = Object.fromEntries(new Headers(headers));
    const isGrant = authorization.startsWith("Basic ");
    seen.push(url.replace(/\/v1\/.*/, ""));
    if (isGrant) seen.push(atob(authorization.slice(6)), body.get("scope"));
    if (key) seen.push(key, authorization);
    return Promise.resolve(Response.json(key ? [] : { access_token: "t" }));
  }
  try {
    await use({ fetch });
    return seen;
  } catch (error) {
    return `${error.errorType} ${error.message}`;
  }
}

console.log(JSON.stringify({
  beforeInit: await trace(() => new sdk.Scanner().queryByScanIds([])),
  scan: await trace((options) => {
    const scanner = new sdk.Scanner();
    sdk.init(options);
    return scanner.queryByScanIds([ID]);
  }),
  management: await trace((options) => new sdk.ManagementClient(options).dlpProfiles.list()),
  modelSecurity: await trace(async (options) => {
    const client = new sdk.ModelSecurityClient(options);
    await client.scans.get(ID);
    await client.getPyPIAuth();
  }),
  redTeam: await trace(async (options) => {
    const client = new sdk.RedTeamClient({ ...options, tsgId: "option" });
    await client.scans.get(ID);
    await client.targets.get(ID);
  }),
}));
