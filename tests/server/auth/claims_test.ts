import { assertEquals, assertNotEquals } from "@std/assert";
import { admitIdentity } from "../../../server/auth/claims.ts";
import { networkOf } from "../../../server/auth/password_check.ts";
import { DECOY_HASH, hashPassword } from "../../../server/auth/passwords.ts";

const admit = (policy, claims) =>
  admitIdentity(
    { clientId: "chat", ...policy },
    { iss: "https://id.example", sub: "s", ...claims },
    {},
  );

Deno.test("roles are found where each provider keeps them", () => {
  const isAdmin = (claims, roleClaim) => admit({ adminRole: "boss", roleClaim }, claims).isAdmin;
  assertEquals(isAdmin({ roles: ["boss"] }), true);
  assertEquals(isAdmin({ groups: "boss" }), true);
  assertEquals(isAdmin({ resource_access: { chat: { roles: ["boss"] } } }), true);
  assertEquals(isAdmin({ a: { b: ["boss"] } }, "a.b"), true);
  assertEquals(isAdmin({ "https://x.example/roles": ["boss"] }, "https://x.example/roles"), true);

  assertEquals(isAdmin({ resource_access: { other: { roles: ["boss"] } } }), false);
  assertEquals(isAdmin({ groups: ["bosses"], roles: "big boss", realm_access: null }), false);
  assertEquals(isAdmin({ groups: ["boss"] }, "roles"), false);
  assertEquals(admit({}, {}).isAdmin, false);
});

Deno.test("a domain counts only when the provider vouches for it", () => {
  const admits = (claims) => admit({ allowedDomains: ["Example.com"] }, claims) !== undefined;
  const verified = { email: "a@EXAMPLE.com", email_verified: true };
  const google = { ...verified, iss: "https://accounts.google.com" };
  assertEquals(admits(verified), true);
  assertEquals(admits({ ...google, hd: "example.com" }), true);

  assertEquals(admits(google), false);
  assertEquals(admits({ email: "a@example.com" }), false);
  assertEquals(admits({ ...verified, email: "a@example.com@evil.example" }), false);
  assertEquals(admits({ ...verified, email: "a@notexample.com" }), false);
});

Deno.test("failed logins are counted by IPv4 address or IPv6 /64", () => {
  assertEquals(networkOf("::ffff:192.0.2.1"), networkOf("192.0.2.1:5000"));
  assertEquals(networkOf("2001:db8::1"), networkOf("[2001:DB8:0:0:ffff::2]:443"));
  assertNotEquals(networkOf("2001:db8::1"), networkOf("2001:db8:0:1::1"));
});

Deno.test("an unknown name costs as many rounds as a real one", async () => {
  const cost = (hash) => hash.split("$").slice(0, 2);
  assertEquals(cost(DECOY_HASH), cost(await hashPassword("anything")));
});
