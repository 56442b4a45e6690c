import { assertEquals } from "@std/assert";
import { paused, says } from "../../../demo/stand_ins/model.ts";
import { createFakeClock, passTime } from "../../support/fake_clock.ts";
import { createWorld } from "../../support/in_process.ts";
import { temporaryFolder, until } from "../../support/process.ts";
import { assertCheck } from "./rig.ts";

const PATH = "/api/admin/doctor";
const find = ({ body }, subject) => body.checks.find((check) => check.subject === subject);

Deno.test("only an administrator runs the checks; reading them tries nothing", async () => {
  await using world = await createWorld();
  world.model.reply = () => says("OK");
  const server = await world.start({ scanner: { scan: () => Promise.reject(new Error("hush")) } });
  const [admin, user] = [await server.signIn("admin"), await server.signIn()];
  assertEquals(await admin.get(PATH), { last: null });
  assertEquals((await user.call("GET", PATH)).status, 403);
  await admin.call("PATCH", `/api/admin/users/${(await user.get("/api/me")).id}`, {
    isAuditor: true,
  });
  assertEquals((await user.call("POST", PATH)).status, 403);
  assertEquals(world.model.requests.length, 0);

  const checkup = await admin.call("POST", PATH);
  assertCheck(find(checkup, "database"), "ok");
  assertCheck(find(checkup, "custom scanner"), "failed", "the scanner threw Error");
  assertEquals(await user.get(PATH), { last: checkup.body });
  assertEquals(world.model.requests.length, 1);
  const { rows } = await admin.get("/api/admin/audit?action=doctor.ran");
  assertEquals(rows.map(({ actorName, details }) => [actorName, details]), [
    ["admin", { failed: ["custom scanner"], tokens: 12 }],
  ]);
  assertEquals(await admin.get("/api/admin/usage"), []);
});

Deno.test("runs at the same time are one, and a fourth in a minute is refused", async () => {
  await using world = await createWorld();
  const clock = createFakeClock();
  const server = await world.start({ clock });
  const admin = await server.signIn("admin");
  const reply = world.model.reply = paused([], ["OK"]);
  const together = [admin.call("POST", PATH), admin.call("POST", PATH)];
  await until(() => world.model.requests.length > 0, "the model's request");
  reply.release();
  const [first, second] = await Promise.all(together);
  assertEquals([second.body, world.model.requests.length], [first.body, 1]);

  const run = async () => (await admin.call("POST", PATH)).status;
  assertEquals([await run(), await run(), await run()], [200, 200, 429]);
  assertEquals(world.model.requests.length, 3);
  clock.advance(20_000);
  assertEquals(await run(), 200);
});

Deno.test("a checkup ends in time for a proxy, and says what it has left out", async () => {
  await using world = await createWorld();
  const clock = createFakeClock();
  world.model.names = ["a", "b", "c"];
  world.model.reply = paused([]);
  const admin = await (await world.start({ clock })).signIn("admin");
  const running = admin.call("POST", PATH);
  await until(() => world.model.requests.length === 1, "the first request");
  const checkup = await passTime([clock], running, 500);
  assertCheck(find(checkup, "model a"), "failed", "no answer came in 30 s");
  assertCheck(find(checkup, "model c"), "skipped", "the run ended first", "doctor command");
});

Deno.test("the server tries the file that it is using, and says if the saved one differs", async () => {
  using folder = temporaryFolder();
  const path = `${folder.path}/gatehouse.yaml`;
  Deno.writeTextFileSync(path, "models: [{ id: old, name: stand-in }]");
  await using world = await createWorld({ GATEHOUSE_CONFIG: path });
  const server = await world.start();
  const admin = await server.signIn("admin");
  async function assertFinds(model, ...configuration) {
    const checkup = await admin.call("POST", PATH);
    assertCheck(find(checkup, "configuration"), ...configuration);
    assertCheck(find(checkup, `model ${model}`), "ok");
  }

  Deno.writeTextFileSync(path, "models: [{ id: new, nmae: stand-in }]");
  await assertFinds("old", "failed", "line 1", "would not start again");
  Deno.writeTextFileSync(path, "models: [{ id: new, name: stand-in }]");
  await assertFinds("old", "warning", "has changed", "SIGHUP");
  await server.reload();
  await assertFinds("new", "ok");
});
