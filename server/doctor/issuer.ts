import * as v from "valibot";
import type { Check } from "../api/doctor.ts";
import type { OidcConfig } from "../auth/sso/config.ts";
import { createDiscovery } from "../auth/sso/discovery.ts";
import { describeFailure, isClientRefused, isRevocation } from "../auth/sso/failures.ts";
import { createProvider } from "../auth/sso/provider.ts";
import { randomToken } from "../auth/tokens.ts";
import { reasonOf } from "../errors.ts";
import { failed, ok, type Outcome, quoted, skipped, toCheck, warning } from "./outcome.ts";
import { attempt, type Run, type Trial, unreachable } from "./trial.ts";

/** The OAuth library allows this much between two clocks. */
const TOLERATED_SKEW_SECONDS = 30;
/** Keycloak's tokens last this long, so with more skew they are expired when they arrive. */
const FATAL_SKEW_SECONDS = 300;

/** Where oauth4webapi keeps the issuer that a discovery document named, when it is another. */
const mismatchSchema = v.object({
  cause: v.object({
    cause: v.object({ attribute: v.literal("issuer"), body: v.object({ issuer: v.string() }) }),
  }),
});

/** Tries single sign-on, as far as it goes without a person. */
export async function checkIssuer(config: OidcConfig, baseUrl: URL, run: Run): Promise<Check[]> {
  const issuer = await attempt(run, (trial) => checkDiscovery(config, trial));
  const step = <Result extends Outcome>(
    check: (config: OidcConfig, baseUrl: URL, trial: Trial) => Promise<Result>,
  ) =>
    issuer.status === "ok"
      ? attempt(run, (trial) => check(config, baseUrl, trial))
      : skipped("the issuer failed");
  const [client, redirect] = await Promise.all([step(checkClient), step(checkRedirect)]);
  return [
    toCheck("issuer", issuer),
    toCheck("sign-in client", client),
    toCheck("redirect address", redirect),
    toCheck("clock", judgeClock("aheadMs" in client ? client.aheadMs : NaN)),
  ];
}

async function checkDiscovery(config: OidcConfig, trial: Trial): Promise<Outcome> {
  try {
    await createDiscovery(config, trial.fetch)();
    return ok(`${new URL(config.issuer).origin} publishes its endpoints under that name`);
  } catch (error) {
    if (v.is(mismatchSchema, error)) {
      return failed(
        `it calls itself ${quoted(error.cause.cause.body.issuer)}, which is not OIDC_ISSUER`,
        "set OIDC_ISSUER to exactly that, or correct the identity provider's own public address",
      );
    }
    return unreachable(trial.exchanges.at(-1), "OIDC_ISSUER") ?? failed(
      reasonOf(error),
      "set OIDC_ISSUER to the address before /.well-known/openid-configuration, and check the document there",
    );
  }
}

/**
 * A made-up code is refused either for the client or for itself (RFC 6749, section 5.2). No cache
 * has kept that reply, so its date also tells how far this machine's clock is ahead.
 */
async function checkClient(
  config: OidcConfig,
  baseUrl: URL,
  trial: Trial,
): Promise<Outcome & { aheadMs: number }> {
  const provider = createProvider(config, { ...trial, baseUrl });
  const { server } = await createDiscovery(config, trial.fetch)();
  const { pending } = (await provider.begin({ asksWho: false, refusals: 0 }))!;
  const query = new URLSearchParams({
    code: randomToken(),
    state: pending.state,
    iss: server.issuer,
  });
  const error = await provider.finish(query, pending).catch((error) => error);
  const last = trial.exchanges.at(-1);
  const aheadMs = trial.clock.now() - Date.parse(last?.response?.headers.get("date") ?? "");

  if (isRevocation(error)) {
    return { ...ok("the identity provider has no objection to its id and secret"), aheadMs };
  }
  const fix = isClientRefused(error)
    ? "correct OIDC_CLIENT_ID and OIDC_CLIENT_SECRET, or try the other OIDC_CLIENT_AUTH"
    : "read the identity provider's own log: its token endpoint does not work";
  const outcome = unreachable(last, "the identity provider's token_endpoint") ??
    failed(describeFailure(error), fix);
  return { ...outcome, aheadMs };
}

/** A provider must not send a browser back to an address that it does not know (RFC 6749, 4.1.2.1). */
async function checkRedirect(config: OidcConfig, baseUrl: URL, trial: Trial): Promise<Outcome> {
  const provider = createProvider(config, { ...trial, baseUrl });
  for (let refusals = 0;; refusals++) {
    const begun = await provider.begin({ asksWho: false, refusals });
    if (!begun) {
      return failed(
        "the identity provider refuses the scopes",
        "correct OIDC_SCOPE, or allow the client those scopes",
      );
    }
    const address = new URL(begun.url).searchParams.get("redirect_uri")!;
    const register =
      `register ${address} as a redirect address of OIDC_CLIENT_ID, or correct BASE_URL`;
    const response = await trial.fetch(begun.url, { redirect: "manual" }).catch(() => undefined);
    await response?.body?.cancel();
    if (response?.status === 400) {
      return failed("the identity provider refuses to begin a sign-in", register);
    }
    // Only browsers need that page, so it may be closed to this machine.
    if (!response || response.status > 400) {
      return skipped("the sign-in page does not open from here", register);
    }

    const next = URL.parse(response.headers.get("location") ?? "", begun.url);
    const error = next?.href.startsWith(address) && next.searchParams.get("error");
    // Some identity providers look at the address only after the password.
    if (!error) return ok(`${address} is not refused so far; sign in once to be sure`);
    if (error === "invalid_scope") continue;
    return failed(
      `the identity provider answered ${quoted(error)}`,
      "allow the client the authorization code flow, with PKCE",
    );
  }
}

function judgeClock(aheadMs: number): Outcome {
  if (Number.isNaN(aheadMs)) return skipped("the identity provider has not said what time it is");
  const skew = Math.round(Math.abs(aheadMs) / 1000);
  if (skew <= TOLERATED_SKEW_SECONDS) {
    return ok("this machine's agrees with the identity provider's");
  }
  return (skew < FATAL_SKEW_SECONDS ? warning : failed)(
    `this machine's is ${skew} s ${aheadMs > 0 ? "ahead of" : "behind"} the identity provider's`,
    "set both clocks by NTP, or tokens are refused as expired or not yet valid",
  );
}
