import { setTimeout as sleep } from "node:timers/promises";
import { assert, assertEquals } from "@std/assert";
import fc from "fast-check";
import { createBodyBudget } from "../../../mcp/relay/body_budget.ts";
import { until } from "../../support/process.ts";
import { AGENT, eventStream, startRig } from "../rig.ts";
import { checkProperty } from "../../support/properties.ts";

const MIB = 1024 * 1024;
const LARGE = "x".repeat(4 * MIB);

Deno.test("a budget never grants over 64 MiB, and grants all in the end", async () => {
  const body = fc.record({
    route: fc.constantFrom("a", "b", "c"),
    mib: fc.integer({ min: 1, max: 64 }),
  });
  const property = fc.asyncProperty(
    fc.array(body),
    fc.infiniteStream(fc.nat()),
    async (bodies, picks) => {
      const budget = createBodyBudget();
      const open = bodies.map(({ route, mib }) => {
        const entry = { mib, held: false, reservation: budget.reserve(route, mib * MIB) };
        entry.reservation.granted.then(() => entry.held = true);
        return entry;
      });
      while (open.length > 0) {
        await Promise.resolve();
        const heldMib = open.reduce((sum, { held, mib }) => held ? sum + mib : sum, 0);
        assert(heldMib > 0 && heldMib <= 64, `${heldMib} MiB are held`);
        const [{ reservation }] = open.splice(picks.next().value % open.length, 1);
        reservation.release();
        reservation.release();
      }
    },
  );
  await checkProperty(property);
});

Deno.test("a budget's queue holds 128 bodies, and a full one turns away no body that fits", () => {
  const budget = createBodyBudget();
  const reservations = Array.from({ length: 130 }, () => budget.reserve("a", 32 * MIB));
  assertEquals(reservations.indexOf(undefined), 129);
  assert(budget.reserve("b", MIB));
});

Deno.test("large bodies wait their turn, while small ones and other routes go on", async () => {
  await using rig = await startRig();
  const gate = Promise.withResolvers();
  const token = await rig.realm.mint("agent-gateway-client");
  rig.answer = async ({ body }) => {
    if (body === LARGE) await gate.promise;
    return new Response(String(body.length));
  };
  // Half of them declare their length, and half come in chunks.
  const bodies = Array.from({ length: 12 }, (_, i) => i % 2 ? LARGE : new Blob([LARGE]).stream());
  const calls = bodies.map((body) => rig.send({ body }));
  await until(() => rig.received.length >= 8, "a route's 32 MiB");

  assertEquals(await rig.outcome({ body: new Blob(["{}"]).stream() }), [200]);
  assertEquals(
    await rig.outcome({ path: AGENT, key: rig.keys.agent, token, body: "y".repeat(MIB) }),
    [200],
  );
  await sleep(200);
  assertEquals(rig.received.length, 10);

  gate.resolve();
  assertEquals((await Promise.all(calls)).map(({ text }) => Number(text)), Array(12).fill(4 * MIB));
});

Deno.test("a body that finds no room in time is 503, and every refusal gives its room back", async () => {
  // With this limit, one chunked body takes all of its route's room while it arrives.
  const fields = { max_body_bytes: 32 * MIB, timeout_seconds: 1 };
  await using rig = await startRig({ fields, library: {} });
  const post = async (body) => {
    const headers = {
      "x-gateway-api-key": rig.keys.chat,
      "x-auth-token": `Bearer ${rig.realm.token}`,
    };
    const url = `${rig.gateway.url}/ws-1/chat/mcp`;
    const response = await rig.handler(new Request(url, { method: "POST", headers, body }));
    return [response.status, (await response.json()).error];
  };
  const stalled = () => {
    const stream = eventStream();
    stream.write(LARGE);
    return stream.response.body;
  };
  assertEquals(await post("{}"), [200, undefined]);

  // The second gets the room when the first times out, and keeps it past the third's time.
  assertEquals(
    await Promise.all([
      post(stalled()),
      sleep(100).then(() => post(stalled())),
      sleep(200).then(() => post(LARGE)),
    ]),
    [
      [408, "body too slow"],
      [408, "body too slow"],
      [503, "gateway busy"],
    ],
  );
  assertEquals((await post("x".repeat(33 * MIB)))[0], 413);
  assertEquals((await post(JSON.stringify(Array(101).fill({ a: "x".repeat(1000) }))))[0], 413);
  assertEquals(await post(LARGE), [200, undefined]);
});

Deno.test("a streamed response keeps its request's room until it ends", async () => {
  await using rig = await startRig();
  const streams = [];
  rig.answer = () => (streams.push(eventStream()), streams.at(-1).response);
  const open = await Promise.all(Array.from({ length: 8 }, () => rig.open({ body: LARGE })));
  const ninth = rig.open({ body: LARGE });
  await sleep(200);
  assertEquals(streams.length, 8);

  await open.pop().body.cancel();
  for (const response of [await ninth, ...open]) await response.body.cancel();
  assertEquals(streams.length, 9);
});
