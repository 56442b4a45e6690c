import { assert, assertEquals } from "@std/assert";
import { audit } from "../audit.ts";
import { assertAnswers } from "../load.ts";
import { readStatus, send, write } from "../raw_http.ts";
import { startRig } from "../rig.ts";

const CHUNK = `10000\r\n${"x".repeat(0x10000)}\r\n`;
const FLOOD_CHUNKS = 4_096;
const MAX_GROWTH_MB = 150;

const ROUTES = [
  "POST /api/chat",
  "POST /api/auth/local-login",
  "POST /api/me/password",
  "POST /api/admin/users",
  `PATCH /api/conversations/${crypto.randomUUID()}`,
];

/** Bodies that are too large, never end, stop short or nest as deeply as the size limit allows. */
export async function badBodies(random, quick) {
  await using rig = await startRig();
  await assertAnswers(rig);
  const before = await rig.megabytes();
  let peak = before;
  let sent = 0;

  async function expect(status, route, body, framing) {
    using socket = await send(rig, route, body, framing);
    assertEquals(await readStatus(socket), status, `${route}: ${framing ?? body.slice(0, 40)}`);
  }

  async function flood(route) {
    using socket = await send(rig, route, "", "transfer-encoding: chunked");
    let status;
    const replied = readStatus(socket).then((given) => status = given ?? "hung up");
    for (let chunks = 0; !status && chunks < FLOOD_CHUNKS && await write(socket, CHUNK);) chunks++;
    assert([413, "hung up"].includes(await replied), `${route} answered a flood with ${status}`);
  }

  for (let round = 0; round < (quick ? 1 : 20); round++) {
    for (const route of ROUTES) {
      const depth = random.between(10_000, 20_000);
      const arrays = "[".repeat(3 * depth) + "]".repeat(3 * depth);
      const objects = '{"a":'.repeat(depth) + "1" + "}".repeat(depth);
      const field = random.pick(["message", "username", "title", "newPassword"]);
      const attempts = [
        expect(400, route, arrays),
        expect(400, route, `{"${field}":${random.pick([arrays, objects])}}`),
        expect(400, route, "[".repeat(6 * depth)),
        expect(413, route, " ".repeat(131_073)),
        expect(413, route, "{", `content-length: ${random.between(200_000, 100_000_000)}`),
        flood(route),
        send(rig, route, "{", "content-length: 1000").then((socket) => socket.close()),
      ];
      await Promise.all(attempts);
      sent += attempts.length;
      peak = Math.max(peak, await rig.megabytes());
    }
  }

  assert(peak - before < MAX_GROWTH_MB, `Memory grew from ${before} to ${peak} MB`);
  await assertAnswers(rig);
  assertEquals(rig.server.logs().filter(({ level }) => level === "error"), []);
  return [
    `${sent} bad bodies, from ${before} to at most ${peak} MB`,
    await rig.assertNoLeak(1),
    await audit(rig),
  ];
}
