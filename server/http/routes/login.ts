import * as v from "valibot";
import type { SignedOut } from "../../api/accounts.ts";
import { cookieHeaders, readCookie } from "../../auth/cookies.ts";
import { startLogin, tokenHashOf } from "../../auth/logins.ts";
import { providerLogoutUrl } from "../../auth/sso/sign_out.ts";
import { Refusal } from "../../errors.ts";
import { deleteLogin, type EndedLogin, findLogin, type Grant } from "../../store/logins.ts";
import { characters, readJson } from "../input.ts";
import { actorOf, type Call, ok, type OpenRoutes, originOf, type Services } from "../route.ts";

const INVALID = "invalid credentials";

const credentialsSchema = v.object({ username: characters(1024), password: characters(1024) });

/** Signing in by password, and signing out. */
export const loginRoutes: OpenRoutes = {
  // The address is absolute, because the cookie has to be set on the host that the provider returns to.
  "GET /api/auth/methods": (_call, { provider, baseUrl }) =>
    Response.json({ ssoUrl: provider ? new URL("/api/auth/login", baseUrl) : null }),

  async "POST /api/auth/local-login"(call, services) {
    const proof = await tryPassword(readJson(call.body, credentialsSchema), call, services);
    if (!proof) throw new Refusal(401, INVALID);
    const { userId } = proof.grant;
    const byUser = services.record.as({ kind: "login", id: userId, ...originOf(call) });
    const token = await startLogin(byUser, proof.grant);
    if (!token) {
      await noteFailure({ reason: "the account changed during the check", userId }, call, services);
      throw new Refusal(401, INVALID);
    }
    const cookies = { chat_session: token, chat_device: proof.deviceToken };
    return ok(cookieHeaders(services.baseUrl, cookies));
  },

  async "POST /api/auth/logout"(call, services) {
    return ok((await signOut(call, services)).headers);
  },

  async "POST /api/auth/sign-out"(call, services) {
    const { provider, log } = services;
    const { ended, headers } = await signOut(call, services);
    const url = ended && provider && await providerLogoutUrl(provider, ended, log);
    return Response.json({ providerUrl: url ?? null } satisfies SignedOut, { headers });
  },
};

/** Checks a password, and records why it was refused. Throws while the caller is throttled. */
export async function tryPassword(
  credentials: { username: string; password: string },
  call: Call,
  services: Services,
): Promise<{ grant: Grant; deviceToken: string } | undefined> {
  const address = call.address();
  const deviceToken = readCookie(call.request, "chat_device");
  const outcome = await services.checkPassword({ ...credentials, address, deviceToken });
  if ("grant" in outcome) return outcome;
  const { reason, userId, retryAfterSeconds } = outcome;
  await noteFailure({ reason, userId }, call, services);
  if (retryAfterSeconds) throw new Refusal(429, reason, retryAfterSeconds);
}

function noteFailure(
  failure: { reason: string; userId: string | undefined },
  call: Call,
  { failedSignIns, log }: Services,
): Promise<void> {
  log("warn", "sign-in failed", { ...failure, address: call.address() });
  return failedSignIns.note(actorOf(call), { method: "password", ...failure });
}

/** Ends the login that the request's cookie stands for, if any, without asking its provider. */
async function endLogin(
  call: Call,
  { database, record }: Services,
): Promise<EndedLogin | undefined> {
  const tokenHash = tokenHashOf(call.request);
  if (!tokenHash) return undefined;
  const caller = (await findLogin(database, tokenHash))?.caller;
  return deleteLogin(record.as(actorOf({ ...call, caller })), tokenHash, "signed out");
}

async function signOut(
  call: Call,
  services: Services,
): Promise<{ ended: EndedLogin | undefined; headers: Headers }> {
  const { logins, provider, baseUrl } = services;
  const ended = await endLogin(call, services);
  await logins.check();
  // The browser is marked because it may never reach, or may cancel, the provider's own sign-out.
  const cookies = { chat_session: "", ...provider && { chat_signed_out: "1" } };
  return { ended, headers: cookieHeaders(baseUrl, cookies) };
}
