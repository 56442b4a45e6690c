import { assert, assertEquals, assertMatch } from "@std/assert";
import fc from "fast-check";
import { groupsIn } from "../../../../runtime/groups.ts";
import { GOOGLE, judge } from "../../../../server/auth/sso/claims.ts";
import { checkProperty } from "../../../support/properties.ts";

const verdictOn = (policy, idToken, more) =>
  judge({ clientId: "chat", ...policy }, {
    issuer: "https://id.example",
    subject: "s",
    idToken,
    ...more,
  });

Deno.test("roles are found where each provider keeps them", () => {
  const isAdmin = (claims, roleClaim) =>
    verdictOn({ adminRole: "boss", roleClaim }, claims).identity.isAdmin;
  assertEquals(isAdmin({ roles: ["boss"] }), true);
  assertEquals(isAdmin({ "cognito:groups": ["boss"] }), true);
  assertEquals(isAdmin({ "urn:zitadel:iam:org:project:roles": { boss: { 1: "org" } } }), true);
  assertEquals(isAdmin({ resource_access: { chat: { roles: ["boss"] } } }), true);
  assertEquals(isAdmin({ a: { b: ["boss"] } }, "a.b"), true);
  assertEquals(isAdmin({ "https://x.example/roles": ["boss"] }, "https://x.example/roles"), true);

  assertEquals(isAdmin({ resource_access: { other: { roles: ["boss"] } } }), false);
  assertEquals(isAdmin({ groups: ["bosses"], roles: "big boss", realm_access: null }), false);
  assertEquals(isAdmin({ groups: ["/club/boss", "club,boss", "Boss"] }), false);
  assertEquals(isAdmin({ groups: ["boss"] }, "roles"), false);
  assertEquals(verdictOn({}, {}).identity.isAdmin, false);
});

Deno.test("groups are read in every form that providers write them", () => {
  const forms = [
    ["staff", "Domain Users"],
    ["/staff", "/Domain Users"],
    [{ value: "staff" }, { name: "Domain Users" }, null, 7, ""],
    { staff: {}, "Domain Users": {} },
    "staff, Domain Users",
    "staff;Domain Users",
    "[staff, Domain Users]",
    '["staff","Domain Users"]',
  ];
  for (const form of forms) assertEquals(groupsIn(form), ["staff", "Domain Users"]);
  assertEquals(groupsIn("CN=Staff,DC=example"), ["CN=Staff,DC=example"]);
  assertEquals(groupsIn("cafe\u0301"), ["café"]);
});

Deno.test("no claim makes reading groups fail, and no item of a list becomes two", () => {
  checkProperty(
    fc.property(fc.jsonValue(), (claim) => {
      const groups = groupsIn(claim);
      assert(groups.every((name) => typeof name === "string" && name !== ""));
      if (Array.isArray(claim)) assert(groups.length <= claim.length);
    }),
    { numRuns: 500 },
  );
});

Deno.test("any one of the required roles admits", () => {
  const admits = (requiredRole, ...groups) => "identity" in verdictOn({ requiredRole }, { groups });
  assertEquals([admits("staff,research", "research"), admits("staff, research", "staff")], [
    true,
    true,
  ]);
  assertEquals(admits("/staff", "/staff"), true);
  assertEquals(admits("Domain Users", "Domain Users"), true);
  assertEquals(admits("CN=A,DC=example; CN=B,DC=example", "CN=B,DC=example"), true);
  assertEquals(admits('["Sales, EMEA"]', "Sales, EMEA"), true);

  assertEquals(admits("staff,research", "guests"), false);
  assertEquals(admits("Domain Users", "Users"), false);
  assertEquals(admits("CN=A,DC=example", "DC=example"), false);
});

Deno.test("a refusal names a near miss, and a list that the provider left out", () => {
  const refusal = (claims) => verdictOn({ requiredRole: "staff" }, claims).refusal;
  assertMatch(refusal({ groups: ["Staff"] }), /"Staff" differs by its case/);
  assertMatch(refusal({ _claim_names: { groups: "src1" } }), /left out a list/);
});

Deno.test("a domain counts only when the provider vouches for it", () => {
  const admits = (...claims) =>
    "identity" in verdictOn({ allowedDomains: ["Example.com"] }, ...claims);
  const verified = { email: "a@EXAMPLE.com", email_verified: true };
  assertEquals(admits(verified), true);
  assertEquals(admits({}, { userInfo: verified }), true);
  assertEquals(admits({ ...verified, hd: "example.com" }, { issuer: GOOGLE }), true);

  assertEquals(admits(verified, { issuer: GOOGLE }), false);
  assertEquals(admits({ email: "a@example.com" }), false);
  assertEquals(admits({ ...verified, email: "a@example.com@evil.example" }), false);
  assertEquals(admits({ ...verified, email: "a@notexample.com" }), false);
  const unverified = { userInfo: { email: "a@example.com" } };
  assertEquals(admits({ ...verified, email: "a@other.example" }, unverified), false);
});
