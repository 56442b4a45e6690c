import { assert, assertEquals, assertMatch } from "@std/assert";
import { addAccount } from "../../../server/auth/accounts.ts";
import { digest } from "../../../server/auth/tokens.ts";
import { findLogin } from "../../../server/store/logins.ts";
import { until } from "../../support/process.ts";
import { asOperator } from "../../support/acting.ts";
import { PASSWORD, startChatWithSso } from "../../support/chat.ts";
import { signInBySso } from "../../support/client.ts";
import { isSignedIn, startRig } from "./rig.ts";

Deno.test("a caller", async (t) => {
  await using chat = await startChatWithSso({ sam: { groups: ["/staff"] } });
  const [admin, ann, sam] = [await chat.signIn("admin"), await chat.signIn("ann"), chat.client()];
  await signInBySso(sam, "sam");
  const groupsOf = async ({ cookies }) =>
    (await findLogin(chat.database, digest(cookies.get("chat_session")))).caller.groups;
  const edit = (id, json) => admin.call("PATCH", `/api/admin/users/${id}`, json);

  await t.step("has the groups that an administrator sets, which other edits leave", async () => {
    assertEquals(await groupsOf(ann), []);
    await edit(ann.me.id, { groups: [" staff ", "Domain Users", "staff"] });
    assertEquals((await edit(ann.me.id, { dailyTokens: 5 })).body.groups, [
      "Domain Users",
      "staff",
    ]);
    for (const groups of ["staff", [""], ["a\nb"], ["x".repeat(257)], [1], Array(1001).fill("x")]) {
      assertEquals((await edit(ann.me.id, { groups })).status, 400);
    }
    assertEquals(await groupsOf(ann), ["Domain Users", "staff"]);
  });

  await t.step("has the groups that a command sets", async () => {
    const { stdout } = await chat.command(["user", "groups", "ANN", "b,a", "Big Team"]);
    assertEquals([stdout, await groupsOf(ann)], ["Groups: Big Team, a, b\n", [
      "Big Team",
      "a",
      "b",
    ]]);
    assertMatch((await chat.command(["user", "list"])).stdout, /\tann\tlocal\tBig Team, a, b\n/);
    await chat.command(["user", "groups", "ann"]);
    assertEquals(await groupsOf(ann), []);
  });

  await t.step("from the provider has its groups, which nobody here can change", async () => {
    assertEquals((await edit((await sam.get("/api/me")).id, { groups: [] })).status, 409);
    assertMatch((await chat.command(["user", "groups", "sam", "x"])).stderr, /identity provider/);
    assertEquals(await groupsOf(sam), ["staff"]);
  });

  await t.step("is refused a request that was meant for another user", async () => {
    const json = { conversationId: crypto.randomUUID(), message: "Ann's draft" };
    const headers = { "x-expected-user": ann.me.id };
    assertEquals((await sam.call("POST", "/api/chat", json, { headers })).status, 401);
    assertEquals(await sam.get("/api/conversations"), []);
    assertEquals((await ann.call("GET", "/api/me", undefined, { headers })).status, 200);
  });

  await t.step(
    "who is refused a password is logged by cause, and never by what they typed",
    async () => {
      await chat.client().logIn("my secret", PASSWORD);
      await chat.client().logIn("ann", "my secret");
      await edit(ann.me.id, { disabled: true });
      await chat.client().logIn("ann", PASSWORD);
      await until(() => chat.server.stdout.match(/"sign-in failed"/g)?.length === 3);
      const lines = chat.server.logs().filter(({ message }) => message === "sign-in failed");
      assertEquals(lines.map(({ reason, userId }) => [reason, userId]), [
        ["no local account has that name", undefined],
        ["the password is wrong", ann.me.id],
        ["the account is disabled", ann.me.id],
      ]);
      assert(lines.every(({ address }) => address === "127.0.0.1"));
      assert(!chat.server.stdout.includes("my secret"));
    },
  );
});

Deno.test("a clock that is set back an hour", async (t) => {
  await using rig = await startRig({});
  const { clock } = rig;
  await addAccount(asOperator(rig.database), {
    username: "ann",
    password: PASSWORD,
    isAdmin: false,
    isServiceAccount: false,
  });
  const logIn = async (url = rig.url) => (await rig.client().at(url).logIn("ann", PASSWORD)).status;
  async function lockOut() {
    for (let guess = 0; guess < 10; guess++) await rig.client().logIn("ann", "wrong");
    assertEquals(await logIn(), 429);
  }

  await t.step("does not bring back a lock-out that was over", async () => {
    await lockOut();
    clock.pass(20);
    clock.setBack(60);
    assertEquals(await logIn(await rig.replica()), 200);
    clock.pass(45);
    assertEquals(await logIn(), 200);
  });

  await t.step("neither ends a local login nor stretches it", async () => {
    const ann = rig.client();
    await ann.logIn("ann", PASSWORD);
    clock.setBack(60);
    assert(await isSignedIn(ann));
    clock.pass(7 * 1440 - 1);
    assert(await isSignedIn(ann));
    clock.pass(2);
    assert(!await isSignedIn(ann));
  });
});
