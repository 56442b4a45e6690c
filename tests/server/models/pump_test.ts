import { assertEquals, assertRejects } from "@std/assert";
import { delta, DONE } from "../../../demo/stand_ins/model.ts";
import { systemClock } from "../../../runtime/clock.ts";
import { delay } from "../../../runtime/timing.ts";
import { Completion } from "../../../server/models/completion.ts";
import { InferenceError } from "../../../server/models/failure.ts";
import { pump } from "../../../server/models/pump.ts";

/** A reply that the test writes, pumped at a pace whose steps the test takes. */
function startPump() {
  const shown = [];
  const stopping = new AbortController();
  let step = Promise.withResolvers();
  let body;
  const reader = new ReadableStream({ start: (given) => void (body = given) }).getReader();
  const ended = pump(reader, new Completion(({ text }) => shown.push(text)), {
    pace: () => step.promise,
    clock: systemClock,
    signal: stopping.signal,
  });
  ended.catch(() => {});
  return {
    shown,
    ended,
    body,
    stopping,
    async send(...frames) {
      for (const frame of frames) {
        const text = typeof frame === "string" ? frame : `data: ${JSON.stringify(frame)}\n\n`;
        body.enqueue(new TextEncoder().encode(text));
      }
      await delay(0);
    },
    async takeStep() {
      step.resolve();
      step = Promise.withResolvers();
      await delay(0);
    },
  };
}

Deno.test("pump() passes the first token on at once, and later ones together", async () => {
  const reply = startPump();
  await reply.send(delta(""), delta("a"), delta("b"), delta("c"));
  assertEquals(reply.shown, ["a"]);
  await reply.takeStep();
  assertEquals(reply.shown, ["a", "bc"]);

  await reply.send(delta("d"), DONE);
  reply.body.close();
  await reply.ended;
  assertEquals(reply.shown, ["a", "bc", "d"]);
});

Deno.test("pump() lets no long text wait for a step", async () => {
  const reply = startPump();
  const long = "b".repeat(20_000);
  await reply.send(delta("a"), delta(long));
  assertEquals(reply.shown, ["a", long]);
  reply.body.close();
  await reply.ended;
});

Deno.test("pump() keeps the tokens that were waiting when the connection broke", async () => {
  const reply = startPump();
  await reply.send(delta("a"), delta("b"));
  reply.body.error(new Error("reset"));
  await assertRejects(() => reply.ended, InferenceError, "broke");
  assertEquals(reply.shown, ["a", "b"]);
});

Deno.test("pump() fails with an error that it finds at a step, and then shows nothing", async () => {
  const reply = startPump();
  await reply.send(delta("a"), delta("b"), { error: { message: "overloaded" } });
  await reply.takeStep();
  await assertRejects(() => reply.ended, InferenceError, "reported an error");
  await reply.send(delta("c"));
  await reply.takeStep();
  assertEquals(reply.shown, ["a", "b"]);
});

Deno.test("pump() shows nothing after it has been stopped", async () => {
  const reply = startPump();
  await reply.send(delta("a"), delta("b"));
  reply.stopping.abort(new Error("stopped"));
  await reply.takeStep();
  await reply.send(delta("c"));
  await assertRejects(() => reply.ended, Error, "stopped");
  assertEquals(reply.shown, ["a"]);
});

Deno.test("pump() ends at [DONE], though the body stays open", async () => {
  const reply = startPump();
  await reply.send(delta("a"), DONE);
  await reply.takeStep();
  await reply.ended;
  assertEquals(reply.shown, ["a"]);
  reply.body.close();
  await delay(0);
});
