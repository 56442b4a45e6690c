// https://opentelemetry.io/docs/specs/otel/configuration/sdk-environment-variables/
import * as v from "valibot";
import { type Environment, processEnvironment } from "../environment.ts";
import {
  flag,
  httpUrl,
  integer,
  list,
  readSecret,
  readSetting,
  SettingError,
  type SettingSchema,
  text,
} from "../settings.ts";

/** Where spans go, and which of them. An unset limit is the library's, which is the standard's. */
export interface TracingConfig {
  exporter: ExporterConfig;
  resource: Record<string, string>;
  /** The share of traces to keep, and whether a caller's own choice comes before that. */
  sampler: { ratio: number; followsParent: boolean };
  batch: Record<
    "scheduledDelayMillis" | "exportTimeoutMillis" | "maxQueueSize" | "maxExportBatchSize",
    number | undefined
  >;
}

/** How the collector is reached. */
export interface ExporterConfig {
  url: string;
  protocol: "http/protobuf" | "http/json";
  headers: Record<string, string>;
  gzip: boolean;
  timeoutMs: number;
}

const OTLP = "OTEL_EXPORTER_OTLP";
const DEFAULT_ENDPOINT = "http://localhost:4318";
const SAMPLERS = ["always_on", "always_off", "traceidratio"]
  .flatMap((name) => [name, `parentbased_${name}`]);
const MILLISECONDS = integer(1, 3_600_000);
const SPANS = integer(1, 1_000_000);

const ratio: SettingSchema<number> = v.pipe(
  v.string(),
  v.transform(Number),
  v.check((share) => share >= 0 && share <= 1, "must be a number from 0 to 1"),
);

const propagators: SettingSchema<string[]> = v.pipe(
  v.string(),
  v.toLowerCase(),
  list,
  v.check((names) => names.includes("tracecontext"), "must include tracecontext"),
);

const unsupported: SettingSchema<string> = v.pipe(
  v.string(),
  v.empty(
    "is not supported: name a private authority in NODE_EXTRA_CA_CERTS, and sign in by a header",
  ),
);

/** Reads the `OTEL_*` settings. Gives `undefined` unless they ask for traces. */
export function readTracingConfig(
  environment: Environment,
  program: string,
): TracingConfig | undefined {
  refuseDenosOwnTelemetry();
  const isOn = !readSetting(environment, "OTEL_SDK_DISABLED", flag) && asksForTraces(environment);
  // A platform may set these for all its programs, so they are only looked up while traces are off.
  const config = read(isOn ? environment : (name) => void environment(name), program);
  return isOn ? config : undefined;
}

function refuseDenosOwnTelemetry(): void {
  if (typeof Deno === "undefined" || !/^(true|1)$/i.test(processEnvironment("OTEL_DENO") ?? "")) {
    return;
  }
  throw new SettingError(
    "OTEL_DENO has Deno export URLs with their searches and sign-in codes: unset it. " +
      "Gatehouse sends its own traces without it",
  );
}

function asksForTraces(environment: Environment): boolean {
  const exporter = readSetting(environment, "OTEL_TRACES_EXPORTER", oneOf("otlp", "none"));
  return exporter ? exporter === "otlp" : !!environment(nameFor(environment, "ENDPOINT"))?.trim();
}

function read(environment: Environment, program: string): TracingConfig {
  const setting = <T>(name: string, schema: SettingSchema<T>) =>
    readSetting(environment, name, schema);
  const attributes = "OTEL_RESOURCE_ATTRIBUTES";
  const resource = { "service.name": program, ...pairsIn(setting(attributes, text), attributes) };
  const service = setting("OTEL_SERVICE_NAME", text);
  setting("OTEL_PROPAGATORS", propagators);

  return {
    exporter: readExporter(environment),
    resource: { ...resource, ...service && { "service.name": service } },
    sampler: readSampler(environment),
    batch: {
      scheduledDelayMillis: setting("OTEL_BSP_SCHEDULE_DELAY", MILLISECONDS),
      exportTimeoutMillis: setting("OTEL_BSP_EXPORT_TIMEOUT", MILLISECONDS),
      maxQueueSize: setting("OTEL_BSP_MAX_QUEUE_SIZE", SPANS),
      maxExportBatchSize: setting("OTEL_BSP_MAX_EXPORT_BATCH_SIZE", SPANS),
    },
  };
}

function readSampler(environment: Environment): TracingConfig["sampler"] {
  const name = readSetting(environment, "OTEL_TRACES_SAMPLER", oneOf(...SAMPLERS)) ??
    "parentbased_always_on";
  const share = readSetting(environment, "OTEL_TRACES_SAMPLER_ARG", ratio) ?? 1;
  return {
    ratio: name.endsWith("ratio") ? share : name.endsWith("on") ? 1 : 0,
    followsParent: name.startsWith("parentbased"),
  };
}

function readExporter(environment: Environment): ExporterConfig {
  const setting = <T>(ending: string, schema: SettingSchema<T>) =>
    readSetting(environment, nameFor(environment, ending), schema);
  for (const ending of ["CERTIFICATE", "CLIENT_CERTIFICATE", "CLIENT_KEY"]) {
    setting(ending, unsupported);
  }
  const url = readSetting(environment, `${OTLP}_TRACES_ENDPOINT`, httpUrl);
  const base = new URL(!url && setting("ENDPOINT", httpUrl) || DEFAULT_ENDPOINT);
  base.pathname = base.pathname.replace(/\/?$/, "/v1/traces");

  return {
    url: url ?? base.href,
    protocol: setting("PROTOCOL", oneOf("http/protobuf", "http/json")) ?? "http/protobuf",
    headers: {
      ...readHeaders(environment, `${OTLP}_HEADERS`),
      ...readHeaders(environment, `${OTLP}_TRACES_HEADERS`),
    },
    gzip: setting("COMPRESSION", oneOf("gzip", "none")) === "gzip",
    timeoutMs: setting("TIMEOUT", MILLISECONDS) ?? 10_000,
  };
}

/** The name of an exporter's setting: the one for traces if that is set, or else the general one. */
function nameFor(environment: Environment, ending: string): string {
  const names = [`${OTLP}_TRACES_${ending}`, `${OTLP}_${ending}`];
  return names.filter((name) => environment(name)?.trim())[0] ?? names[1]!;
}

function readHeaders(environment: Environment, name: string): Record<string, string> {
  const headers = pairsIn(readSecret(environment, name), name);
  try {
    new Headers(headers);
    return headers;
  } catch {
    // The error is left out, because it quotes the header.
    throw new SettingError(`${name} holds a name or a value that HTTP does not allow`);
  }
}

/** Parses `a=1,b=2`, whose values may be percent-encoded. `name` is the setting that holds it. */
function pairsIn(written = "", name: string): Record<string, string> {
  const pairs = written.split(",").filter((pair) => pair.trim()).map((pair) => {
    try {
      const [, key, value] = /^\s*([^=\s]+)\s*=(.*)$/.exec(pair)!;
      return [key, decodeURIComponent(value!.trim())];
    } catch {
      throw new SettingError(`${name} must be like a=1,b=2, with %2C for a comma and %25 for %`);
    }
  });
  return Object.fromEntries(pairs);
}

function oneOf<const T extends string>(...words: T[]): SettingSchema<T> {
  const choices = `${words.slice(0, -1).join(", ")} or ${words.at(-1)}`;
  return v.pipe(v.string(), v.toLowerCase(), v.picklist(words, `must be ${choices}`));
}
