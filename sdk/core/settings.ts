import * as v from "valibot";
import { processEnvironment } from "../../runtime/environment.ts";
import { isProtected } from "../../runtime/urls.ts";
import { MAX_NUMBER_OF_RETRIES } from "../constants.ts";
import { check } from "./check.ts";
import { invalidArgument, missingSetting } from "./errors.ts";
import * as is from "./schemas.ts";
import type { ClientOptions } from "./types.ts";

/** Completes "Cannot ..." in an error about a client's options. */
export const CREATE_CLIENT = "create the client";

const clientOptionsSchema = is.object<ClientOptions>({
  numRetries: v.optional(is.integer(0, MAX_NUMBER_OF_RETRIES)),
  timeoutMs: v.optional(is.milliseconds),
  fetch: v.optional(
    v.custom<typeof fetch>((value) => typeof value === "function", "must be a function"),
  ),
  allowInsecureHttp: v.optional(v.boolean()),
});

/** Refuses options that no client can work with. */
export function checkClientOptions(options: ClientOptions): void {
  check(clientOptionsSchema, options, CREATE_CLIENT);
}

/** An option, or else the first of `variables` that is set. Blank counts as unset. */
export function readOption<Options>(
  options: Options,
  name: keyof Options & string,
  variables: string[],
): string | undefined {
  const given = check(v.optional(v.string()), options[name], CREATE_CLIENT, name)?.trim();
  return given || variables.map((variable) => processEnvironment(variable)?.trim()).find(Boolean);
}

/** Reads an option as {@linkcode readOption} does, and insists on it. */
export function requireOption<Options>(
  options: Options,
  name: keyof Options & string,
  variables: string[],
): string {
  const value = readOption(options, name, variables);
  if (value) return value;
  const fallback = variables.length > 0 ? `, or set ${variables.join(" or ")}` : "";
  throw missingSetting(`Cannot ${CREATE_CLIENT}: pass ${name}${fallback}`);
}

/** Reads an address as {@linkcode readOption} does, and refuses one that would leak secrets. */
export function readEndpoint<Options extends ClientOptions>(
  options: Options,
  name: keyof Options & string,
  variables: string[],
  fallback: string,
): string {
  const url = URL.parse(readOption(options, name, variables) ?? fallback);
  const refusal = (problem: string) =>
    invalidArgument(`Cannot ${CREATE_CLIENT}: ${[name, ...variables].join(" or ")} ${problem}`);
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw refusal("must be a URL that starts with https://");
  }
  if (url.href !== url.origin + url.pathname) {
    throw refusal("must have no user name, password, query or fragment");
  }
  if (!options.allowInsecureHttp && !isProtected(url)) {
    throw refusal("must use https beyond loopback, unless allowInsecureHttp is set");
  }
  return url.href;
}
