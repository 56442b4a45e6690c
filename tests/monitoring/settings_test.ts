import { assertEquals, assertMatch, assertStringIncludes, assertThrows } from "@std/assert";
import { SettingError } from "../../runtime/settings.ts";
import { readTracingConfig } from "../../runtime/tracing/settings.ts";
import { run, temporaryFolder } from "../support/process.ts";

const ON = { OTEL_EXPORTER_OTLP_ENDPOINT: "http://127.0.0.1:4318" };
const read = (env) => readTracingConfig((name) => env[name], "gatehouse");

Deno.test("traces are off unless asked for, whatever else a platform has set", () => {
  const grpc = { OTEL_EXPORTER_OTLP_PROTOCOL: "grpc" };
  const off = [
    {},
    { ...grpc, OTEL_SERVICE_NAME: "chat" },
    { OTEL_EXPORTER_OTLP_ENDPOINT: " " },
    { ...ON, ...grpc, OTEL_SDK_DISABLED: "TRUE" },
    { ...ON, ...grpc, OTEL_TRACES_EXPORTER: "none" },
  ];
  for (const env of off) assertEquals(read(env), undefined);
  const { url } = read({ OTEL_TRACES_EXPORTER: "otlp" }).exporter;
  assertEquals(url, "http://localhost:4318/v1/traces");
});

Deno.test("a setting for traces comes before the general one", () => {
  const { exporter, resource } = read({
    ...ON,
    OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: "https://collector.example/spans",
    OTEL_EXPORTER_OTLP_PROTOCOL: "grpc",
    OTEL_EXPORTER_OTLP_TRACES_PROTOCOL: "HTTP/JSON",
    OTEL_EXPORTER_OTLP_HEADERS: "a=1,b=2,",
    OTEL_EXPORTER_OTLP_TRACES_HEADERS: " b = x%2Cy= ",
    OTEL_RESOURCE_ATTRIBUTES: "service.name=chat,deployment.environment.name=test",
  });
  assertEquals(
    [exporter.url, exporter.protocol, exporter.headers],
    ["https://collector.example/spans", "http/json", { a: "1", b: "x,y=" }],
  );
  assertEquals(resource, { "service.name": "chat", "deployment.environment.name": "test" });
});

Deno.test("a value that is not supported is refused by its setting's name, and not quoted", () => {
  const wrong = [
    ["OTEL_EXPORTER_OTLP_ENDPOINT", "collector:4317"],
    ["OTEL_EXPORTER_OTLP_PROTOCOL", "grpc"],
    ["OTEL_EXPORTER_OTLP_TRACES_COMPRESSION", "zstd"],
    ["OTEL_EXPORTER_OTLP_TIMEOUT", "10s"],
    ["OTEL_EXPORTER_OTLP_HEADERS", "Authorization: Bearer hush"],
    ["OTEL_EXPORTER_OTLP_HEADERS", "key=hush%0Amore"],
    ["OTEL_EXPORTER_OTLP_HEADERS", "key=hush%"],
    ["OTEL_EXPORTER_OTLP_CERTIFICATE", "no-such.pem"],
    ["OTEL_TRACES_EXPORTER", "zipkin"],
    ["OTEL_TRACES_SAMPLER", "xray"],
    ["OTEL_TRACES_SAMPLER_ARG", "10%"],
    ["OTEL_PROPAGATORS", "b3"],
    ["OTEL_SDK_DISABLED", "maybe"],
  ];
  for (const [name, value] of wrong) {
    const { message } = assertThrows(() => read({ ...ON, [name]: value }), SettingError);
    assertMatch(message, new RegExp(`^${name} [^\n]+$`));
    assertEquals(message.includes(value), false);
  }
});

Deno.test("start-up stops at a misspelt name, and at Deno's own telemetry", async () => {
  using folder = temporaryFolder();
  const start = (env) =>
    run("server/main.ts", { env: { PORT: "0", ...env }, cwd: folder.path, bun: "" });
  const misspelt = await start({ OTEL_EXPORTER_OLTP_ENDPOINT: ON.OTEL_EXPORTER_OTLP_ENDPOINT });
  assertStringIncludes(misspelt.stderr, "did you mean OTEL_EXPORTER_OTLP_ENDPOINT?");
  const denos = await start({ OTEL_DENO: "true", OTEL_EXPORTER_OTLP_PROTOCOL: "console" });
  assertStringIncludes(denos.stdout + denos.stderr, "OTEL_DENO has Deno export URLs");
  assertEquals([misspelt.code, denos.code], [1, 1]);
});
