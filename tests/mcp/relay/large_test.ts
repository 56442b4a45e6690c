// Large calls and answers, which the gateway does not read as it does small ones.
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { assert, assertEquals } from "@std/assert";
import { until } from "../../support/process.ts";
import { listenOn } from "../../support/sockets.ts";
import { logLineOf, readerOf, rpc, startRig } from "../rig.ts";

const MIB = 1024 * 1024;
const LARGE_CALL = rpc("tools/call", { arguments: { text: 'é"}'.repeat(7e5) }, name: "save" });

Deno.test("a large call arrives whole, after a redirect too, and is logged by name", async () => {
  await using rig = await startRig();
  rig.answer = ({ url, body }) =>
    url.endsWith("/") ? new Response(body) : Response.redirect(`${url}/`, 307);
  // These take more than a route's room, so each answer must give its call's room back.
  for (let i = 0; i < 9; i++) {
    const response = await rig.send({ message: LARGE_CALL });
    assert(response.text === JSON.stringify(LARGE_CALL));
    const { rpcMethod, tool } = await logLineOf(rig, response);
    assertEquals([rpcMethod, tool], ["tools/call", "save"]);
  }
});

Deno.test("a long answer that is no event stream", async (t) => {
  const answers = [];
  await using upstream = await listenOn(createServer((request, response) => {
    const answer = { response, closed: false };
    request.resume().socket.on("close", () => answer.closed = true);
    response.writeHead(200, { "content-length": 500 * MIB }).write("start\n\n");
    answers.push(answer);
  }));
  await using rig = await startRig({ fields: { upstream: upstream.url } });
  const reasons = () => rig.gateway.logs().flatMap(({ reason }) => reason ?? []);

  async function begin() {
    const reader = readerOf(await rig.open());
    assertEquals(await reader.next(), "start\n\n");
    return [reader, answers.at(-1)];
  }

  await t.step("is taken no faster than its caller reads, and ends when that leaves", async () => {
    const [reader, answer] = await begin();
    const piece = new Uint8Array(MIB);
    let written = 0;
    const write = () => answer.response.write(piece, (error) => error || ++written > 99 || write());
    write();
    await sleep(500);
    assert(written < 50, `${written} MiB were taken`);
    await reader.cancel();
    await until(() => answer.closed, "the cancellation");
  });

  await t.step("is a line in the log when the tool server cuts it", async () => {
    const [reader, answer] = await begin();
    answer.response.socket.destroy();
    assertEquals(await reader.next().catch(() => "cut"), "cut");
    await until(() => reasons().length > 0, "the log line");
    assertEquals(reasons(), ["answer broke off"]);
  });

  await t.step("ends when its key is removed, with no output but the log", async () => {
    const [reader, answer] = await begin();
    const { stderr } = rig.gateway;
    rig.config.routes[0].api_keys = [];
    rig.gateway.reload(rig.config);
    assertEquals(await reader.next().catch(() => "cut"), "cut");
    await until(() => answer.closed && reasons().length > 1, "the cancellation");
    assertEquals([reasons(), rig.gateway.stderr], [["answer broke off", "access revoked"], stderr]);
  });
});

Deno.test("an answer that breaks off at once has a status, or callers would repeat", async () => {
  let head;
  await using upstream = await listenOn(createServer((request) => {
    request.resume().on(
      "end",
      () => request.socket.end(`HTTP/1.1 200 OK\r\n${head}\r\n\r\n1\r\n{`),
    );
  }));
  await using rig = await startRig({ fields: { upstream: upstream.url } });
  const heads = [
    "transfer-encoding: chunked",
    `content-length: ${MIB}`,
    "content-encoding: gzip\r\ncontent-length: 4",
  ];
  for (head of heads.flatMap((head) => Array(10).fill(head))) {
    const response = await rig.open();
    await response.body.cancel().catch(() => {});
    assert([200, 502].includes(response.status));
  }
});

Deno.test("an answer of unknown length is watched no more once it has ended", async () => {
  await using rig = await startRig();
  for (const [status, text] of [[204], [202, ""], [200, "{}"], [200, "x".repeat(MIB)]]) {
    const body = text === undefined ? null : ReadableStream.from([new TextEncoder().encode(text)]);
    rig.answer = () => new Response(body, { status });
    const answer = await rig.send();
    assertEquals([answer.status, answer.text.length], [status, text?.length ?? 0]);
  }
  rig.config.routes[0].api_keys = [];
  rig.gateway.reload(rig.config);
  await rig.gateway.logged("reloaded");
  assertEquals(rig.gateway.logs().filter(({ message }) => message === "stream ended"), []);
});
