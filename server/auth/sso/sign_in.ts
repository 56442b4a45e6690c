import { type AuditRecord, providerAt } from "../../audit/record.ts";
import { findUserId, noteErasedAttempt, saveIdentity, turnAway } from "../../store/identities.ts";
import type { Acting, Origin } from "../../store/record.ts";
import { LOGIN_LIFE_MS, startLogin } from "../logins.ts";
import { claimNames, judge, listsGroups, nameIn, type Profile } from "./claims.ts";
import { DEFAULT_UNCONFIRMED_MS, MAX_RECHECK_MS } from "./config.ts";
import { describeFailure } from "./failures.ts";
import type { PendingLogin } from "./pending_logins.ts";
import type { Provider, Tokens } from "./provider.ts";
import { claimsOf, seal } from "./tokens.ts";

/** A new login's token, and how long it can last. */
export type SignedIn = { token: string; lifeMs: number };

/** Why a sign-in was refused, with as much as was known of the person by then. */
export type Refused = {
  reason: string;
  subject?: string;
  /** The names of the claims that were seen. */
  claims?: string;
  /** The id of the person's account, if they have one. */
  userId?: string | undefined;
  /** The id that the person's account had, if it was erased. */
  erasedId?: string;
};

/** Finishes a sign-in that has come back from the provider with `query`. */
export async function signIn(
  record: AuditRecord,
  provider: Provider,
  query: URLSearchParams,
  pending: PendingLogin,
  origin: Origin,
): Promise<SignedIn | Refused> {
  const { database } = record;
  let profile: Profile | undefined;
  const refuse = (reason: string): Refused => ({
    reason,
    ...profile && {
      subject: nameIn(profile.subject),
      claims: claimNames(profile.idToken, profile.accessToken, profile.userInfo),
    },
  });

  try {
    const tokens = await provider.finish(query, pending);
    profile = profileIn(tokens);
    profile = await addUserInfo(provider, profile, tokens);

    const byProvider = record.as({ ...providerAt(profile.issuer), ...origin });
    const verdict = judge(provider.config, profile);
    if ("refusal" in verdict) {
      // The person's earlier logins end too, as the same rule now refuses them.
      await turnAway(byProvider, profile, verdict.refusal);
      return { ...refuse(verdict.refusal), userId: await findUserId(database, profile) };
    }
    const userId = await saveIdentity(byProvider, verdict.identity);
    if (!userId) {
      const erasedId = await noteErasedAttempt(database, profile);
      return { ...refuse('the account was erased: see "user readmit"'), erasedId };
    }
    const sessionId = nameIn(profile.idToken?.sid) || undefined;
    const byUser = record.as({ kind: "login", id: userId, ...origin });
    return await startProviderLogin(byUser, provider, { userId, sessionId, ...tokens }) ??
      { ...refuse("the account is disabled"), userId };
  } catch (error) {
    return refuse(describeFailure(error));
  }
}

function profileIn(tokens: Tokens): Profile {
  const idToken = claimsOf(tokens.idToken)!;
  const accessToken = claimsOf(tokens.accessToken);
  return { issuer: String(idToken.iss), subject: String(idToken.sub), idToken, accessToken };
}

/** A failure at UserInfo stops a sign-in, unless the tokens alone admit the person, with groups. */
async function addUserInfo(provider: Provider, profile: Profile, tokens: Tokens): Promise<Profile> {
  try {
    return { ...profile, userInfo: await provider.userInfo(tokens.accessToken, profile.subject) };
  } catch (error) {
    const tokensSuffice = listsGroups(provider.config, profile.idToken, profile.accessToken) &&
      "identity" in judge(provider.config, profile);
    if (tokensSuffice) return profile;
    throw error;
  }
}

async function startProviderLogin(
  acting: Acting,
  { config }: Provider,
  { userId, sessionId, ...tokens }: Tokens & {
    userId: string;
    sessionId: string | undefined;
    idToken: string;
  },
): Promise<SignedIn | undefined> {
  const { recheckMs = MAX_RECHECK_MS, unconfirmedMs = DEFAULT_UNCONFIRMED_MS } = config;
  const lifeMs = tokens.refreshToken ? LOGIN_LIFE_MS : unconfirmedMs;
  const sealedTokens = await seal(config, userId, tokens);
  const grant = { userId, provider: { sessionId, sealedTokens, recheckMs } };
  const token = await startLogin(acting, grant, lifeMs);
  return token ? { token, lifeMs } : undefined;
}
