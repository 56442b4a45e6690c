import { proxySettingFor } from "../../runtime/outgoing/connections.ts";
import { describeFetchError } from "../../runtime/outgoing/failures.ts";
import { unlessAborted } from "../../sdk/core/time.ts";
import { reasonOf } from "../errors.ts";
import type { Surroundings } from "../surroundings.ts";
import { failed, type Outcome, skipped } from "./outcome.ts";

/** What one run of the checks is made with. */
export interface Run extends Pick<Surroundings, "fetch" | "clock"> {
  /** How long one check may take. */
  limitMs: number;
  /** Ends the whole run. */
  signal: AbortSignal;
}

/** A request that a check has made. With neither `response` nor `failure`, no reply came in time. */
export interface Exchange {
  url: URL;
  method: string;
  response?: Pick<Response, "status" | "headers">;
  /** Why no response came. */
  failure?: string;
}

/**
 * What one check hands to the server's own clients. Those tell a user little of why they failed, so
 * `fetch` notes what became of each request. It keeps no body.
 */
export interface Trial extends Pick<Surroundings, "fetch" | "clock" | "log"> {
  exchanges: Exchange[];
  /** Aborted when the check is out of time. */
  signal: AbortSignal;
}

/** What to do about each reason that `describeFetchError` gives. The first match wins. */
const NETWORK_FIXES: [reason: RegExp, fix: (setting: string) => string][] = [
  [
    /unknown authority/,
    () => "get the authority's certificate as a PEM file, and restart with that setting",
  ],
  [
    /self-signed/,
    () =>
      "give it a certificate from an authority, and name a private one's file in NODE_EXTRA_CA_CERTS",
  ],
  [/expired|not valid yet/, () => "renew its certificate, or correct this machine's clock"],
  [
    /^certificate/,
    (setting) => `correct its certificate, or use a host in ${setting} that the certificate names`,
  ],
  [
    /^TLS|not HTTP|closed/,
    (setting) => `check the port in ${setting}, and whether it takes http or https`,
  ],
  [/^proxy/, () => "have the proxy allow this host, and check the proxy's user and password"],
  [/unknown host/, (setting) => `correct the host in ${setting}, or this machine's DNS`],
  [/refused/, (setting) => `start it, or correct the host and port in ${setting}`],
  [/./, (setting) => `check the scheme, host and port in ${setting}, and any firewall on the way`],
];

/** Runs one check within its time limit. It never rejects, and its requests end with its time. */
export async function attempt<Result extends Outcome>(
  { fetch, clock, limitMs, signal: run }: Run,
  check: (trial: Trial) => Promise<Result>,
): Promise<Result | Outcome> {
  const overdue = new AbortController();
  const cancel = clock.after(limitMs, () => overdue.abort());
  const signal = AbortSignal.any([run, overdue.signal]);
  const exchanges: Exchange[] = [];
  const trial = { fetch: watch(fetch, exchanges, signal), clock, log() {}, exchanges, signal };
  try {
    signal.throwIfAborted();
    return withProxyAdvice(await unlessAborted(check(trial), signal), exchanges.at(-1));
  } catch (error) {
    if (run.aborted) {
      return skipped("the run ended first", "run the doctor command, which waits for all");
    }
    if (!overdue.signal.aborted) {
      return failed(reasonOf(error), "check its settings, and read its own log");
    }
    return failed(
      `no answer came in ${limitMs / 1000} s`,
      "read its own log; if it is only slow, as a model is while it loads, run doctor with a longer --timeout",
    );
  } finally {
    cancel();
  }
}

function watch(send: typeof fetch, exchanges: Exchange[], signal: AbortSignal): typeof fetch {
  return async (input, init) => {
    const { url, method = "GET" } = input instanceof Request ? input : { ...init, url: input };
    const exchange: Exchange = { url: new URL(url), method };
    exchanges.push(exchange);
    try {
      const either = init?.signal ? AbortSignal.any([init.signal, signal]) : signal;
      const response = await send(input, { ...init, signal: either });
      exchange.response = { status: response.status, headers: response.headers };
      return response;
    } catch (error) {
      if (!init?.signal?.aborted) exchange.failure = describeFetchError(error);
      throw error;
    }
  };
}

/**
 * The failure of a request that did not get through to its peer, whose address is in `setting`. It
 * names only the origin, because a path or a query can hold a key.
 */
export function unreachable(exchange: Exchange | undefined, setting: string): Outcome | undefined {
  if (!exchange || (exchange.response && exchange.response.status !== 407)) return undefined;
  const { url, response, failure = response ? "proxy asks for a password" : "timed out" } =
    exchange;
  const [, fixFor] = NETWORK_FIXES.find(([reason]) => reason.test(failure))!;
  return failed(`${url.origin} cannot be reached: ${failure}`, fixFor(setting));
}

/** A proxy can fail a connection, and over plain HTTP its refusals look like the peer's own. */
function withProxyAdvice<Result extends Outcome>(
  outcome: Result,
  last: Exchange | undefined,
): Result {
  if (outcome.status !== "failed" || !last) return outcome;
  const { url, response } = last;
  const mayBeProxys = !response || (url.protocol === "http:" && response.status >= 400);
  const setting = mayBeProxys && proxySettingFor(url);
  if (!setting) return outcome;
  const advice = `${setting} is set, so check that proxy too, or add ${url.hostname} to NO_PROXY`;
  return { ...outcome, fix: `${outcome.fix}. ${advice}` };
}
