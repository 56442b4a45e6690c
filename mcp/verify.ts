import { systemClock } from "../runtime/clock.ts";
import { formatLine, type Log } from "../runtime/log.ts";
import { createFetch } from "../runtime/outgoing/connections.ts";
import { challenge, Denial, keysUnavailable } from "./denial.ts";
import { requestIdIn } from "./request_id.ts";
import { createTokenChecker } from "./tokens/checker.ts";
import type { TokenFault } from "./tokens/claim_rules.ts";
import { findEndpoint } from "./tokens/discovery.ts";
import type { Identity } from "./tokens/identity.ts";
import { createSigningKeys, MAX_KEY_AGE_SECONDS } from "./tokens/signing_keys.ts";
import { readOptions, type VerifierOptions } from "./verifier_options.ts";

/** Resolves to the caller's identity, or rejects with a {@linkcode Denial}. */
export type Verify = (request: Request) => Promise<Identity>;

/**
 * Creates the check of a request's `Authorization` header: a signature by a key that the
 * issuer publishes, the token's times, and every claim in the options.
 *
 * It leaves `Origin`, the body, and which identity may use which tool or session to the caller.
 *
 * @throws {SettingError} When an option is missing or unsafe.
 */
export function createVerifier(options: VerifierOptions = {}): Verify {
  const { issuer, jwksUri, allowInsecureHttp, scope, policy } = readOptions(options);
  const { fetch = createFetch(), now = Date.now, log = logToConsole } = options;
  const elapsed = options.now ?? systemClock.elapsed;
  const address = jwksUri ?? (() => findEndpoint(issuer, "jwks_uri", { fetch, allowInsecureHttp }));
  const keys = createSigningKeys(address, MAX_KEY_AGE_SECONDS, { fetch, elapsed, log });
  const check = createTokenChecker(policy, keys, now);

  return async (request) => {
    const verdict = await check(request.headers.get("authorization"));
    if (verdict.fault) throw denialFor(verdict.fault, scope);
    return verdict.identity.whole();
  };
}

/**
 * Wraps a tool server's fetch handler, so that only verified requests reach it. `/healthz` is
 * answered here, without a token: a handler that ignores the path is never reached through it.
 *
 * @throws {SettingError} When an option is missing or unsafe.
 */
export function protect(
  handler: (request: Request, identity: Identity) => Response | Promise<Response>,
  options: VerifierOptions = {},
): (request: Request) => Promise<Response> {
  const verify = createVerifier(options);
  const { log = logToConsole } = options;

  return async (request) => {
    if (new URL(request.url).pathname === "/healthz") return Response.json({ status: "ok" });
    let identity: Identity;
    try {
      identity = await verify(request);
    } catch (error) {
      if (!(error instanceof Denial)) throw error;
      const requestId = requestIdIn(request.headers);
      log("warn", error.message, { requestId, status: error.status, reason: error.reason });
      return error.toResponse();
    }
    return await handler(request, identity);
  };
}

function denialFor({ kind, reason }: TokenFault, scope: string): Denial {
  const refuse = (status: number, message: string, error?: string) =>
    new Denial(status, message, reason, challenge({ error, scope }));
  switch (kind) {
    case "missing":
      return refuse(401, "unauthorized");
    case "invalid":
    case "client":
    case "workspace":
      return refuse(401, "invalid forwarded token", "invalid_token");
    case "scope":
      return refuse(403, "missing required scope", "insufficient_scope");
    case "group":
    case "role":
      return new Denial(403, "missing required role", reason);
    case "no_keys":
      return keysUnavailable();
  }
}

const logToConsole: Log = (...event) => console.error(formatLine(...event).trimEnd());
