import { assert, assertEquals } from "@std/assert";
import { paused } from "../../../demo/stand_ins/model.ts";
import { finishesWithin } from "../../../runtime/timing.ts";
import { addAccount, editAccount } from "../../../server/auth/accounts.ts";
import { createFirstAdmin } from "../../../server/auth/first_admin.ts";
import { createPasswordCheck } from "../../../server/auth/password_check.ts";
import { openDatabase } from "../../../server/store/database/database.ts";
import { asOperator } from "../../support/acting.ts";
import { addLocalUser, PASSWORD } from "../../support/chat.ts";
import { createFakeClock } from "../../support/fake_clock.ts";
import { createWorld } from "../../support/in_process.ts";
import { temporaryFolder } from "../../support/process.ts";

/** Notes the rounds of each hash, and the most that were computed at once. */
function watchHashing() {
  const { subtle } = crypto;
  const deriveBits = subtle.deriveBits.bind(subtle);
  const seen = { rounds: [], most: 0, [Symbol.dispose]: () => delete subtle.deriveBits };
  let running = 0;
  subtle.deriveBits = (algorithm, ...rest) => {
    seen.rounds.push(algorithm.iterations);
    seen.most = Math.max(seen.most, ++running);
    return deriveBits(algorithm, ...rest).finally(() => running--);
  };
  return seen;
}

Deno.test("each new database gets a random password for admin", async () => {
  const passwords = new Set();
  for (const _ of [1, 2]) {
    using folder = temporaryFolder();
    const database = await openDatabase({ url: `file:${folder.path}/chat.db` });
    await createFirstAdmin(asOperator(database), () => {}).finally(database.close);
    passwords.add(Deno.readTextFileSync(`${folder.path}/admin-password`).trim());
  }
  assertEquals([...passwords].map(({ length }) => length), [24, 24]);
});

Deno.test("checking passwords", async (t) => {
  await using world = await createWorld();
  const { database } = world;
  const check = createPasswordCheck(database);
  const tryOut = (username, password, address) => check({ username, password, address });

  await t.step("costs the same for a wrong one, an unknown name and a disabled user", async () => {
    const operator = asOperator(database);
    const roles = { isAdmin: false, isServiceAccount: false };
    const { id } = await addAccount(operator, { username: "ann", password: PASSWORD, ...roles });
    using hashing = watchHashing();
    await tryOut("ann", "wrong", "192.0.2.1");
    await tryOut("nobody", PASSWORD, "192.0.2.1");
    await editAccount(operator, id, { disabled: true });
    await tryOut("ann", PASSWORD, "192.0.2.1");
    assertEquals(hashing.rounds, [600_000, 600_000, 600_000]);
  });

  await t.step("takes at most half the cores", async () => {
    const cores = navigator.hardwareConcurrency;
    using hashing = watchHashing();
    await Promise.all(Array.from({ length: cores + 1 }, (_, n) => tryOut("x", "x", `10.0.0.${n}`)));
    assert(hashing.most >= 1 && hashing.most <= Math.max(1, cores / 2), `${hashing.most} at once`);
  });

  await t.step("stops for an address that has failed 100 times over all names", async () => {
    for (let name = 0; name < 20; name++) {
      await addLocalUser(database, `user${name}`);
      for (let guess = 0; guess < 5; guess++) {
        const { reason } = await tryOut(`user${name}`, "wrong", "192.0.2.2");
        assertEquals(reason, "the password is wrong");
      }
    }
    assertEquals((await tryOut("admin", PASSWORD, "192.0.2.2")).reason, "too many failed logins");
    assert((await tryOut("admin", PASSWORD, "192.0.2.3")).grant);
  });
});

Deno.test("a login's end closes its streams at once here, and a second later elsewhere", async () => {
  await using world = await createWorld();
  const clock = createFakeClock(Date.now());
  const [here, elsewhere] = [await world.start({ clock }), await world.start({ clock })];
  const user = await here.signIn();
  world.model.reply = paused(["Wait"]);
  const near = await (await user.begin("Hi")).reach("Wait");
  const far = await (await elsewhere.as(user).begin("Hi")).reach("Wait");

  await user.call("POST", "/api/auth/logout");
  assert(await finishesWithin(near.end(), 20_000));
  clock.advance(1_000);
  assert(await finishesWithin(far.end(), 20_000));
  assertEquals([near.done, far.done], [undefined, undefined]);
});
