import { LRUCache } from "lru-cache";
import { describeFailure } from "../../auth/sso/failures.ts";
import { type AccessToken, isFresh } from "../../auth/sso/tokens.ts";
import { Failure } from "../../errors.ts";
import type { Caller } from "../../store/logins.ts";
import { withToken } from "../../with_token.ts";
import type { TokenTarget } from "../config.ts";
import { bearer, type Credential, type CredentialServices } from "./credential.ts";

const MAX_KEPT_TOKENS = 5_000;

/** The signed-in user's token, exchanged at the identity provider for the server's (RFC 8693). */
export function tokenExchange(
  target: TokenTarget,
  { provider, logins, clock }: CredentialServices,
): Credential {
  /** By login and groups, because a token names the groups that its user had when it was made. */
  const kept = new LRUCache<string, AccessToken>({ max: MAX_KEPT_TOKENS });
  const holderOf = ({ via, groups }: Caller) => JSON.stringify([via.tokenHash, groups]);

  async function get(caller: Caller): Promise<string> {
    let token = kept.get(holderOf(caller));
    if (!token || !isFresh(token, clock)) {
      const own = await logins.accessTokenOf(caller);
      token = await provider!.exchange(own, target).catch((error) => {
        throw new Failure(`the token exchange failed: ${describeFailure(error)}`);
      });
      kept.set(holderOf(caller), token);
    }
    return token.accessToken;
  }

  return {
    holderOf: (caller) => Promise.resolve(holderOf(caller)),
    send(caller, request) {
      const tokens = { get: () => get(caller), discard: () => kept.delete(holderOf(caller)) };
      return withToken(tokens, (token) => request(bearer(token)));
    },
  };
}
