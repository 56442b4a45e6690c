import * as v from "valibot";
import { createProgramFetch } from "../../../runtime/outgoing/settings.ts";
import { parseArgs } from "../../../runtime/process.ts";
import type { ProgramEnvironment } from "../../../runtime/program_environment.ts";
import { httpUrl, readSetting, SettingError } from "../../../runtime/settings.ts";
import { type TokenRules, tokenRulesOf } from "../../config/token_rules.ts";
import { type GatewayConfig, type RouteConfig, routeName } from "../../config/types.ts";
import { isObject, parseJson } from "../../json/values.ts";
import { valuesOf } from "../../tokens/claim_rules.ts";
import { realmUrl } from "../../tokens/realm.ts";
import {
  allowsInsecureHttp,
  configPath,
  namesIn,
  readConfig,
  readJsonFile,
  readSecretOption,
  required,
} from "../inputs.ts";

/** A route, with the secrets of its caller. */
export interface StackCredentials {
  route: RouteConfig;
  rules: TokenRules;
  /** A route for people has no key. */
  key: string | undefined;
  /** A person's token, or the client that can get one. */
  login: { token: string } | { clientId: string; clientSecret: string };
}

/** A list of tools, as evidence records it. The digest covers descriptions and schemas too. */
export interface ToolList {
  names: string[];
  sha256?: string | undefined;
}

/** What `check` was asked to do. */
export interface Plan {
  config: GatewayConfig;
  fetch: typeof fetch;
  allowInsecureHttp: boolean;
  gatewayUrl: string;
  /** The token endpoint of `own`'s issuer. Absent: where that issuer says. */
  tokenUrl: string | undefined;
  own: StackCredentials;
  /** A second stack, whose credentials must not open the first one's route, nor the reverse. */
  other: StackCredentials | undefined;
  call: { name: string; arguments: Record<string, unknown> };
  expectedTools: ToolList | undefined;
  direct: boolean;
  stateless: boolean;
  retiredKey: string | undefined;
  retiredToken: string | undefined;
  /** The token of a person who is in none of the route's groups. */
  outsiderToken: string | undefined;
}

const OPTIONS = {
  url: { type: "string" },
  "token-url": { type: "string" },
  route: { type: "string" },
  "key-file": { type: "string" },
  "client-secret-file": { type: "string" },
  "client-id": { type: "string" },
  "token-file": { type: "string" },
  tool: { type: "string" },
  arguments: { type: "string", default: "{}" },
  "expect-tools": { type: "string", multiple: true },
  baseline: { type: "string" },
  "other-route": { type: "string" },
  "other-key-file": { type: "string" },
  "other-client-secret-file": { type: "string" },
  "other-client-id": { type: "string" },
  "other-token-file": { type: "string" },
  "outsider-token-file": { type: "string" },
  "retired-key-file": { type: "string" },
  "retired-token-file": { type: "string" },
  "skip-direct": { type: "boolean", default: false },
  stateless: { type: "boolean", default: false },
} as const;

/** Reads the command's options, and the files that they name. */
export async function readPlan(args: string[], environment: ProgramEnvironment): Promise<Plan> {
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  const config = await readConfig(configPath(positionals), environment);
  if (Object.values(values).filter((value) => value === "-").length > 1) {
    throw new SettingError("Only one secret can come from standard input: use files for the rest");
  }
  if (values.baseline && values["expect-tools"]) {
    throw new SettingError("Give --baseline or --expect-tools, not both");
  }
  const allowInsecureHttp = allowsInsecureHttp(environment);
  const tokenUrl = readSetting(
    () => values["token-url"],
    "--token-url",
    realmUrl(allowInsecureHttp),
  );

  function secret(option: keyof typeof OPTIONS & `${string}-file`): Promise<string> {
    return readSecretOption(required(values[option], `--${option}`), `--${option}`);
  }
  async function token(option: keyof typeof OPTIONS & `${string}token-file`) {
    return values[option] && (await secret(option)).replace(/^Bearer +/i, "");
  }
  function refuse(route: RouteConfig, ...options: (keyof typeof OPTIONS)[]): void {
    const given = options.find((option) => values[option]);
    const kind = route.people ? "is for people" : "has gateway keys";
    if (given) throw new SettingError(`--${given} does not apply: ${routeName(route)} ${kind}`);
  }
  async function stack(prefix: "" | "other-"): Promise<StackCredentials> {
    const route = findRoute(config, values[`${prefix}route`], `--${prefix}route`);
    const rules = tokenRulesOf(route);
    const client = async (clientId: string) => ({
      clientId,
      clientSecret: await secret(`${prefix}client-secret-file`),
    });
    if (!route.people) {
      refuse(route, `${prefix}token-file`, `${prefix}client-id`);
      const key = await secret(`${prefix}key-file`);
      return {
        route,
        rules,
        key,
        login: await client(valuesOf(route.jwt_validation.claimValues.azp)[0]!),
      };
    }
    refuse(route, `${prefix}key-file`);
    const [given, clientId] = [await token(`${prefix}token-file`), values[`${prefix}client-id`]];
    if (!given === !clientId) {
      throw new SettingError(
        `Give either --${prefix}token-file or --${prefix}client-id: ${
          routeName(route)
        } is for people`,
      );
    }
    return {
      route,
      rules,
      key: undefined,
      login: given ? { token: given } : await client(clientId!),
    };
  }

  const own = await stack("");
  refuse(own.route, own.route.people ? "retired-key-file" : "outsider-token-file");
  const hasOther = Object.keys(values).some((option) => option.startsWith("other-"));
  const other = hasOther ? await stack("other-") : undefined;
  if (other?.route.stack === own.route.stack) {
    throw new SettingError("--other-route must belong to another stack");
  }
  const url = readSetting(() => values.url, "--url", httpUrl);
  return {
    config,
    fetch: createProgramFetch(environment),
    allowInsecureHttp,
    tokenUrl,
    gatewayUrl: url?.replace(/\/+$/, "") ?? config.public_url ?? "http://127.0.0.1:8001",
    own,
    other,
    call: { name: required(values.tool, "--tool"), arguments: readArguments(values.arguments) },
    expectedTools: values.baseline
      ? readBaseline(values.baseline)
      : values["expect-tools"] && { names: namesIn(values["expect-tools"]).sort() },
    direct: !values["skip-direct"],
    stateless: values.stateless,
    retiredKey: values["retired-key-file"] && await secret("retired-key-file"),
    retiredToken: await token("retired-token-file"),
    outsiderToken: await token("outsider-token-file"),
  };
}

function findRoute({ routes }: GatewayConfig, name: string | undefined, option: string) {
  const found = routes.filter((route) => name === undefined || routeName(route) === name);
  if (found.length === 1) return found[0]!;
  throw new SettingError(`${option} must be one of: ${routes.map(routeName).join(", ")}`);
}

function readArguments(json: string): Record<string, unknown> {
  const parsed = parseJson(json);
  if (isObject(parsed)) return parsed;
  throw new SettingError(`--arguments must be a JSON object, such as '{"text":"hello"}'`);
}

function readBaseline(path: string): ToolList {
  const evidence = v.object({
    tools: v.object({ names: v.array(v.string()), sha256: v.string() }),
  });
  const result = v.safeParse(evidence, readJsonFile(path));
  if (result.success) return result.output.tools;
  throw new SettingError("--baseline must name the output of an earlier check that listed tools");
}
