import { assert, assertEquals, assertMatch } from "@std/assert";
import { paused } from "../../../../demo/stand_ins/model.ts";
import { digest } from "../../../../server/auth/tokens.ts";
import { openDatabase } from "../../../../server/store/database/database.ts";
import { NOW_MS, sql } from "../../../../server/store/database/sql.ts";
import { beginCheck } from "../../../../server/store/login_checks.ts";
import { findLogin } from "../../../../server/store/logins.ts";
import { MIGRATIONS } from "../../../../server/store/schema/migrations.ts";
import { startChatWithSso } from "../../../support/chat.ts";
import { createClient, signInBySso } from "../../../support/client.ts";
import { until } from "../../../support/process.ts";
import { createStorage, STORAGES } from "../../../support/replicas.ts";
import { isSignedIn, MINUTE, startRig } from "../rig.ts";

const STAFF_ONLY = { OIDC_REQUIRED_ROLE: "staff" };
const NO_REFRESH = { grant_types: ["authorization_code"] };

for (const [flavour, stock] of [["as it comes", true], ["like Keycloak", false]]) {
  Deno.test(`asking the provider again, with oidc-provider ${flavour}`, async (t) => {
    const accounts = {};
    await using rig = await startRig(accounts, { stock, env: STAFF_ONLY });
    const { clock, realm } = rig;
    const other = await rig.replica();
    function join(name) {
      accounts[name] = { preferred_username: name, groups: ["staff"] };
      return rig.signIn(name);
    }

    await t.step("nothing is asked before four minutes are over", async () => {
      const ann = await join("ann");
      const before = realm.requests.length;
      clock.pass(3.5);
      assert(await isSignedIn(ann));
      assertEquals(realm.requests.length, before);
    });

    await t.step("someone disabled there is out at their next request", async () => {
      const bo = await join("bo");
      accounts.bo.disabled = true;
      clock.pass(4);
      assert(!await isSignedIn(bo));
      const { subject, reason } = rig.logged("login ended").at(-1);
      assertEquals([subject, reason], ["bo", "the identity provider answered invalid_grant"]);
    });

    await t.step("names, groups and rights follow, in both directions", async () => {
      const cy = await join("cy");
      accounts.cy = { preferred_username: "cyd", name: "Cyd", groups: ["staff", "chat-admins"] };
      clock.pass(4);
      const [row] = (await cy.get("/api/admin/users?username=cyd")).rows;
      assertEquals([row.displayName, row.groups], ["Cyd", ["chat-admins", "staff"]]);
      accounts.cy = { groups: ["staff"] };
      clock.pass(4);
      const { username, isAdmin } = await cy.get("/api/me");
      assertEquals([username, isAdmin], ["cyd", false]);
    });

    await t.step("losing the required role ends all of the person's logins", async () => {
      const first = await join("di");
      clock.pass(3);
      const second = await rig.signIn("di");
      delete accounts.di.groups;
      clock.pass(1);
      assertEquals([await isSignedIn(first), await isSignedIn(second)], [false, false]);
      assertMatch(rig.logged("login ended").at(-1).reason, /OIDC_REQUIRED_ROLE/);
    });

    await t.step("an open stream is use, and ends with its login", async () => {
      const ed = await join("ed");
      rig.model.reply = paused(["Hel"]);
      const stream = await (await ed.begin("hi")).reach("Hel");
      accounts.ed.disabled = true;
      clock.pass(4);
      assertEquals((await stream.end()).events, ["delta"]);
    });

    await t.step("tabs on two replicas use each rotating token once, and all wait", async () => {
      const fay = await join("fay");
      const everywhere = () =>
        Promise.all([fay, fay.at(other)].flatMap((tab) => [tab, tab, tab, tab]).map(isSignedIn));
      for (let round = 0; round < 5; round++) {
        const before = rig.tokenRequests();
        clock.pass(4);
        assertEquals(await everywhere(), Array(8).fill(true));
        assertEquals(rig.tokenRequests() - before, 1);
      }
      accounts.fay.disabled = true;
      clock.pass(600);
      assertEquals(await everywhere(), Array(8).fill(false));
    });

    await t.step("an outage signs nobody out at once, even after a long pause", async () => {
      const gus = await join("gus");
      clock.pass(600);
      realm.down = true;
      for (const minutes of [0, 30, 29]) {
        clock.pass(minutes);
        assert(await isSignedIn(gus));
      }
      assertMatch(rig.logged("cannot confirm a login").at(-1).reason, /status 503/);
      realm.down = false;
      clock.pass(2);
      assert(await isSignedIn(gus));

      realm.down = true;
      clock.pass(30);
      assert(await isSignedIn(gus));
      clock.pass(61);
      assert(!await isSignedIn(gus));
      realm.down = false;
    });

    await t.step("a failure at UserInfo loses neither the new token nor the groups", async () => {
      const hal = await join("hal");
      realm.down = stock ? "/me" : "/realms/main/protocol/openid-connect/userinfo";
      clock.pass(4);
      assert(await isSignedIn(hal));
      realm.down = false;
      clock.pass(4);
      assert(await isSignedIn(hal));
    });

    await t.step("a clock set back an hour delays no check, and ends no login", async () => {
      const [stays, goes] = [await join("ida"), await join("jo")];
      accounts.jo.disabled = true;
      clock.setBack(60);
      assertEquals([await isSignedIn(stays), await isSignedIn(goes)], [true, false]);
      accounts.ida.disabled = true;
      clock.pass(4);
      assert(!await isSignedIn(stays));
    });

    await t.step("the check of a process that died is taken over", async () => {
      const kim = await join("kim");
      await rig.database.write(sql`UPDATE sessions SET check_lease = ${NOW_MS} - 61000`);
      accounts.kim.disabled = true;
      clock.pass(4);
      assert(!await isSignedIn(kim));
    });

    await t.step(
      "a login is due during its check, also by a clock that is a little behind",
      async () => {
        const tokenHash = digest((await join("kit")).cookies.get("chat_session"));
        clock.pass(4);
        const now = rig.database.clock.now();
        const at = (time) => ({ ...rig.database, clock: { now: () => time } });
        assert(await beginCheck(at(now + 5), tokenHash));
        assertEquals((await findLogin(at(now), tokenHash)).isDue, true);
      },
    );

    await t.step("a login that is ended during its check stays ended", async () => {
      const lee = await join("lee");
      realm.onRequest = (path) => path.endsWith("/token") && lee.call("POST", "/api/auth/logout");
      const tokenHash = digest(lee.cookies.get("chat_session"));
      clock.pass(4);
      assert(!await isSignedIn(lee));
      realm.onRequest = undefined;
      const kept = sql`SELECT 1 FROM provider_tokens WHERE token_hash = ${tokenHash}`;
      assertEquals(await rig.database.read(kept), []);
    });
  });
}

Deno.test("a provider that hangs holds a request up for a while only", async () => {
  const accounts = { ann: {} };
  await using rig = await startRig(accounts);
  const ann = await rig.signIn("ann");
  const { promise, resolve } = Promise.withResolvers();
  rig.realm.onRequest = () => promise;
  rig.clock.pass(4);
  assert(await isSignedIn(ann));
  accounts.ann.disabled = true;
  resolve();
  await until(async () => !await isSignedIn(ann), "the check's result");
});

Deno.test("a refresh that gives no ID token", async (t) => {
  for (
    const [name, stock] of [["is enough where UserInfo says all", true], [
      "confirms nothing otherwise",
      false,
    ]]
  ) {
    await t.step(name, async () => {
      await using rig = await startRig({ ann: { groups: ["staff"] } }, { stock, env: STAFF_ONLY });
      const ann = await rig.signIn("ann");
      rig.rewrite = (_path, json) => ({ ...json, id_token: undefined });
      rig.clock.pass(4);
      assert(await isSignedIn(ann));
      rig.clock.pass(61);
      assertEquals(await isSignedIn(ann), stock);
    });
  }
});

Deno.test("a wrong client secret is an outage, and not the person's end", async () => {
  const env = { OIDC_TOKEN_KEY: "k".repeat(32) };
  await using rig = await startRig({ ann: {} }, { env });
  const ann = await rig.signIn("ann");
  const misconfigured = await rig.replica({ OIDC_CLIENT_SECRET: "another" });
  rig.clock.pass(4);
  assert(await isSignedIn(ann.at(misconfigured)));
  assertMatch(rig.logged("cannot confirm a login")[0].reason, /invalid_client/);
});

Deno.test("a login ends, and its token goes nowhere, under another key or issuer", async () => {
  await using rig = await startRig({ ann: {} });
  const changes = [
    [{ OIDC_TOKEN_KEY: "k".repeat(32) }, /another key/],
    [{ OIDC_CLIENT_SECRET: "another" }, /another key/],
    [{ OIDC_ISSUER: rig.realm.issuer.replace("main", "other") }, /OIDC_ISSUER/],
  ];
  for (const [settings, reason] of changes) {
    const [ann, changed] = [await rig.signIn("ann"), await rig.replica(settings)];
    const before = rig.realm.requests.length;
    rig.clock.pass(4);
    assert(!await isSignedIn(ann.at(changed)));
    assertMatch(rig.logged("login ended").at(-1).reason, reason);
    assertEquals(rig.realm.requests.length, before);
  }
});

Deno.test("without a refresh token a login is short, also when the clock is set back", async () => {
  const env = { OIDC_UNCONFIRMED_SECONDS: "1200" };
  await using rig = await startRig({ ann: {} }, { stock: true, metadata: NO_REFRESH, env });
  for (const setBack of [0, 60]) {
    const ann = rig.client();
    const { headers } = await signInBySso(ann, "ann");
    assertMatch(headers.getSetCookie()[0], /^chat_session=.*Max-Age=1200;/);
    rig.clock.setBack(setBack);
    for (const minutes of [0, 10, 9]) {
      rig.clock.pass(minutes);
      assert(await isSignedIn(ann));
    }
    rig.clock.pass(1.5);
    assert(!await isSignedIn(ann));
  }
});

Deno.test("a provider's logins in a database of format 1 are short, and local ones stay", async () => {
  const logins = { local: [1, 600], recent: [2, 10], old: [2, 61] };
  async function prepare(url, { issuer }) {
    const database = await openDatabase({ url }, { migrations: MIGRATIONS.slice(0, 1) });
    for (const provider of ["local", issuer]) {
      await database.write(sql`
        INSERT INTO users (id, provider, subject, username, folded_name, created_at)
        VALUES (${crypto.randomUUID()}, ${provider}, 'ann', 'ann', 'ann', '2027-01-01')`);
    }
    for (const [token, [user, age]] of Object.entries(logins)) {
      const expiresAt = Date.now() + (7 * 1440 - age) * MINUTE;
      await database.write(
        sql`INSERT INTO sessions VALUES (${digest(token)}, ${user}, NULL, ${expiresAt})`,
      );
    }
    await database.close();
  }
  await using rig = await startRig({}, { prepare });
  const clients = Object.keys(logins).map((token) =>
    createClient(rig.url, new Map([["chat_session", token]]))
  );
  assertEquals(await Promise.all(clients.map(isSignedIn)), [true, true, false]);
  rig.clock.pass(51);
  assertEquals(await Promise.all(clients.map(isSignedIn)), [true, false, false]);
});

for (const kind of STORAGES) {
  Deno.test(`two processes ${kind} share rotating tokens, and both see the person leave`, async () => {
    await using storage = await createStorage(kind);
    const env = { DATABASE_URL: storage.url, OIDC_RECHECK_SECONDS: "1" };
    await using chat = await startChatWithSso({ ann: {} }, env, { stock: true });
    const ann = chat.client();
    await signInBySso(ann, "ann");
    const tabs = [ann, ann.at((await chat.replica()).url)];
    await until(async () => {
      assertEquals(await Promise.all(tabs.map(isSignedIn)), [true, true]);
      return chat.realm.requests.filter((path) => path === "/token").length > 3;
    });
    chat.realm.accounts.ann.disabled = true;
    await until(async () => !(await Promise.all(tabs.map(isSignedIn))).includes(true));
  });
}
