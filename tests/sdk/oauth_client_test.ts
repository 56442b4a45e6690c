import { assert, assertEquals, assertRejects, assertThrows } from "@std/assert";
import { DEFAULT_TOKEN_ENDPOINT, OAuthClient, SecSdkException } from "../../sdk/mod.ts";
import { ACCOUNT, startService, status } from "./service.ts";

const NO_TOKEN = {
  hasToken: false,
  isValid: false,
  isExpired: true,
  isExpiringSoon: true,
  expiresInMs: 0,
  expiresAt: 0,
};

Deno.test("getToken() asks once for the tenant's scope, and reports the refresh", async () => {
  await using service = startService();
  const refreshes = [];
  const client = new OAuthClient({
    ...service.account,
    onTokenRefresh: (info) => refreshes.push(info),
  });
  assertEquals(
    await Promise.all([client.getToken(), client.getToken()]),
    Array(2).fill("access-token-1"),
  );

  assertEquals(service.tokenCalls.map(({ text }) => text), [
    "grant_type=client_credentials&scope=tsg_id%3A1234",
  ]);
  assertEquals(
    atob(service.tokenCalls[0].headers.get("authorization").slice(6)),
    `${ACCOUNT.clientId}:${ACCOUNT.clientSecret}`,
  );
  const [{ expiresInMs, expiresAt, ...flags }, ...later] = refreshes;
  assertEquals([flags, later], [{
    hasToken: true,
    isValid: true,
    isExpired: false,
    isExpiringSoon: false,
  }, []]);
  assert(expiresInMs > 800_000 && expiresInMs <= 900_000 && expiresAt > Date.now());
  assertEquals([
    client.isTokenExpired(),
    client.isTokenExpiringSoon(),
    client.isTokenExpiringSoon(900_000),
  ], [false, false, true]);
});

Deno.test("clearToken() returns the client to its first state", async () => {
  await using service = startService();
  const client = new OAuthClient(service.account);
  assertEquals([client.getTokenInfo(), client.isTokenExpired()], [NO_TOKEN, true]);
  await client.getToken();
  client.clearToken();
  assertEquals([client.getTokenInfo(), await client.getToken()], [NO_TOKEN, "access-token-2"]);
});

Deno.test("a token within 30 seconds of its end is held but not valid", async () => {
  await using service = startService(undefined, () => ({ access_token: "t", expires_in: 29 }));
  for (const [tokenBufferMs, valid] of [[undefined, false], [1000, true]]) {
    const client = new OAuthClient({ ...service.account, tokenBufferMs });
    await client.getToken();
    const { hasToken, isExpired, isValid } = client.getTokenInfo();
    assertEquals([hasToken, isExpired, isValid], [true, false, valid]);
  }
});

Deno.test("a failure to get a token is an OAuth error, from any client", async () => {
  await using service = startService(undefined, () => status(401, { error: "invalid_client" }));
  for (
    const action of [
      () => new OAuthClient(service.account).getToken(),
      () => service.redTeam().getQuota(),
    ]
  ) {
    const error = await assertRejects(action, SecSdkException, "invalid_client");
    assertEquals([error.errorType, error.code, error.status], ["SEC_OAUTH_ERROR", "no_token", 401]);
  }
  assertEquals([service.tokenCalls.length, service.calls.length], [2, 0]);
});

Deno.test("the account is required, and the endpoint has a default", () => {
  assertEquals(new OAuthClient(ACCOUNT).tokenEndpoint, DEFAULT_TOKEN_ENDPOINT);
  for (const name of Object.keys(ACCOUNT)) {
    const error = assertThrows(
      () => new OAuthClient({ ...ACCOUNT, [name]: " " }),
      SecSdkException,
      name,
    );
    assertEquals(error.errorType, "SEC_MISSING_VARIABLE");
  }
});
