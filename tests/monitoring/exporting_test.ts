import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { readTracingConfig } from "../../runtime/tracing/settings.ts";
import { startTracing } from "../../runtime/tracing/start.ts";
import { startChat } from "../support/chat.ts";
import { until } from "../support/process.ts";
import { startCollector } from "./collector.ts";

function tracingWith(env) {
  const logs = [];
  const config = readTracingConfig((name) => env[name], "test");
  const tracing = startTracing(config, fetch, (_, message) => logs.push(message));
  const span = (traceparent) =>
    tracing.span({ name: "step", kind: "server", attributes: {}, traceparent }, async () => {});
  return { span, close: tracing.close, logs };
}

Deno.test("spans that wait are sent as the server stops, as the settings say", async () => {
  await using collector = startCollector();
  await using proxy = startCollector();
  await using chat = await startChat({
    OTEL_EXPORTER_OTLP_ENDPOINT: `${collector.url}/otlp/`,
    OTEL_EXPORTER_OTLP_HEADERS: "Authorization=Basic%20YQ==, x-team=blue",
    OTEL_EXPORTER_OTLP_COMPRESSION: "gzip",
    OTEL_SERVICE_NAME: "team-chat",
    OTEL_BSP_SCHEDULE_DELAY: "3600000",
    // The collector is on this machine, so it is reached without the proxy.
    HTTP_PROXY: proxy.url,
    // These are for other programs, and no misspellings of ours.
    OTEL_EXPORTER_OTLP_METRICS_ENDPOINT: "unused",
    OTEL_EXPORTER_OTLP_LOGS_HEADERS: "unused",
    OTEL_EXPORTER_OTLP_INSECURE: "true",
    OTEL_METRICS_EXPORTER: "none",
    OTEL_BLRP_SCHEDULE_DELAY: "1",
    OTEL_LOG_LEVEL: "info",
  });
  await (await chat.signIn()).say("Hi");
  assertEquals(collector.requests, []);
  assertEquals(await chat.server.stop("SIGTERM"), 0);

  const [{ path, headers, text }] = collector.requests;
  assertEquals(
    [path, headers["content-type"], headers["content-encoding"], headers.authorization],
    ["/otlp/v1/traces", "application/x-protobuf", "gzip", "Basic YQ=="],
  );
  for (const word of ["team-chat", "invoke_agent"]) assertStringIncludes(text, word);
});

Deno.test("a collector that never answers holds up neither a turn nor the stop", async () => {
  await using collector = startCollector();
  const held = Promise.withResolvers();
  collector.reply = () => held.promise;
  await using chat = await startChat({
    ...collector.env,
    OTEL_EXPORTER_OTLP_TIMEOUT: "3600000",
    OTEL_BSP_EXPORT_TIMEOUT: "3600000",
  });
  const user = await chat.signIn();
  await until(() => collector.requests.length > 0, "an export");
  assertEquals((await user.say("say Hello")).text, "Hello");
  assertEquals(await chat.server.stop("SIGTERM"), 0);
  held.resolve(new Response());
});

Deno.test("while the collector is slow, spans past the queue's size are dropped", async () => {
  await using collector = startCollector();
  const held = Promise.withResolvers();
  collector.reply = () => held.promise.then(() => new Response());
  const { span, close } = tracingWith(collector.env);
  for (let made = 0; made < 10_000; made++) await span();
  held.resolve();
  await close();
  assertEquals(collector.spans().length, 512 + 2048);
});

Deno.test("an outage of the collector is logged once, and so is its end", async () => {
  await using collector = startCollector();
  const { span, close, logs } = tracingWith(collector.env);
  for (const [index, status] of [401, 401, 200].entries()) {
    collector.reply = () => new Response(null, { status });
    await span();
    await until(() => collector.requests.length > index, "an export");
  }
  await close();
  assertEquals(logs, ["cannot export traces", "exporting traces again"]);
});

Deno.test("a batch that a busy collector turns down is sent once more", async () => {
  await using collector = startCollector();
  collector.reply = () => new Response(null, { status: 503, headers: { "retry-after": "0.01" } });
  const { span, close, logs } = tracingWith(collector.env);
  await span();
  await close();
  assertEquals([collector.requests.length, logs], [2, ["cannot export traces"]]);
});

Deno.test("each sampler keeps the traces that the standard says", async () => {
  const parent = (flags) => `00-${"1".repeat(32)}-${"2".repeat(16)}-${flags}`;
  const expected = {
    always_on: 4,
    always_off: 0,
    traceidratio: 0,
    parentbased_always_on: 3,
    parentbased_always_off: 1,
    parentbased_traceidratio: 1,
  };
  for (const [OTEL_TRACES_SAMPLER, kept] of Object.entries(expected)) {
    await using collector = startCollector();
    const env = { ...collector.env, OTEL_TRACES_SAMPLER, OTEL_TRACES_SAMPLER_ARG: "0" };
    const { span, close } = tracingWith(env);
    for (const traceparent of [null, "nonsense", parent("00"), parent("01")]) {
      await span(traceparent);
    }
    await close();
    assert(collector.spans().length === kept, OTEL_TRACES_SAMPLER);
  }
});
