import { assert, assertEquals, assertThrows } from "@std/assert";
import { readServiceSettings } from "../../runtime/service.ts";
import { launch, startProgram, until } from "../support/process.ts";

const SERVICE = "tests/runtime/noisy_service.ts";

const start = (env) => startProgram(SERVICE, { env: { METRICS_PORT: "0", ...env } });
const get = async (url) => await (await fetch(url, { signal: AbortSignal.timeout(20_000) })).text();
const dropped = async ({ metricsUrl }) =>
  Number((await get(metricsUrl)).match(/^log_lines_dropped_total (\d+)/m)[1]);
const messages = (program) => program.logs().map(({ message }) => message);

/** Makes the service log until it has had to drop a line. */
const flood = (service) =>
  until(async () => (await get(`${service.url}?lines=1000`), await dropped(service)), "a drop");

Deno.test("a service outlasts a stalled log reader, and then says what it dropped", async () => {
  await using service = await start();
  service.child.stdout.pause();
  const count = await flood(service);
  service.child.stdout.resume();
  assertEquals((await service.logged("log lines dropped")).count, count);
});

Deno.test("SIGTERM ends a service whose log reader never reads again", async () => {
  await using service = await start();
  service.child.stdout.pause();
  await flood(service);
  service.signal("SIGTERM");
  await until(() => service.child.exitCode === 0, "the exit");
  service.child.stdout.resume();
});

Deno.test("a service serves on when its log reader has gone", async () => {
  await using service = await start();
  service.child.stdout.destroy();
  await until(async () => (await get(`${service.url}?lines=1`), await dropped(service)), "a drop");
  assertEquals([await service.stop("SIGTERM"), service.stderr], [0, ""]);
});

Deno.test("a log reader that is behind at SIGTERM gets every line", async () => {
  await using service = await start();
  service.child.stdout.pause();
  await get(`${service.url}?lines=2000`);
  service.signal("SIGTERM");
  setTimeout(() => service.child.stdout.resume(), 1000);
  assertEquals(await service.exited, 0);
  assertEquals(messages(service), [
    "listening",
    ...Array(2000).fill("noise"),
    "draining",
    "stopped",
  ]);
});

Deno.test("a socket with no whole request does not hold the drain", async () => {
  await using service = await start({ DRAIN_SECONDS: "3600" });
  const address = { hostname: "127.0.0.1", port: Number(new URL(service.url).port) };
  using _silent = await Deno.connect(address);
  using unfinished = await Deno.connect(address);
  await unfinished.write(new TextEncoder().encode("GET / HT"));
  await get(service.url);
  service.signal("SIGTERM");
  await service.logged("stopped");
});

Deno.test("signals during start-up", async (t) => {
  async function startHeld(signal) {
    const service = launch(SERVICE, { env: { START: "held" } });
    await service.logged("held");
    service.signal(signal);
    return service;
  }

  await t.step("SIGHUP reloads once it is over", async () => {
    await using service = await startHeld("SIGHUP");
    service.signal("SIGUSR2");
    await service.logged("reloaded");
    assert(service.running);
  });

  await t.step("SIGTERM lets it finish, and then stops in order", async () => {
    await using service = await startHeld("SIGTERM");
    service.signal("SIGUSR2");
    assertEquals([await service.exited, messages(service).at(-1)], [0, "stopped"]);
  });

  await t.step("SIGINT ends one that hangs", async () => {
    await using service = await startHeld("SIGINT");
    assertEquals([await service.exited, messages(service).at(-1)], [0, "stopped in start-up"]);
  });
});

Deno.test("a command whose reader has gone ends quietly", async () => {
  for (const script of ["server/main.ts", "mcp/main.ts"]) {
    await using command = launch(script, { args: ["--help"] });
    command.child.stdout.destroy();
    assertEquals([await command.exited, command.stderr], [0, ""]);
  }
});

Deno.test("one port for both the service and its metrics is refused with the settings", () => {
  const read = (env) => readServiceSettings((name) => env[name], { name: "a", defaultPort: 8000 });
  for (const env of [{ METRICS_PORT: "8000" }, { PORT: "9464", METRICS_PORT: "9464" }]) {
    assertThrows(() => read(env), Error, "METRICS_PORT must differ from PORT");
  }
  assertEquals(read({ PORT: "0", METRICS_PORT: "0" }).metricsPort, 0);
});
