import { errors, jwtVerify } from "jose";
import { LRUCache } from "lru-cache";
import { type ClaimPolicy, type Claims, findClaimFault, type TokenFault } from "./claim_rules.ts";
import { CompactIdentity } from "./identity.ts";
import { type KeySet, NoKeysError, type SigningKeys } from "./signing_keys.ts";

/** How far the realm's clock may be from ours. */
export const CLOCK_TOLERANCE_SECONDS = 5;

const MAX_TOKEN_LENGTH = 16 * 1024;
/** The total length of the tokens whose verdicts are kept: 20,000 to 40,000 of Keycloak's. */
const MAX_CACHED_LENGTH = 32 * 1024 * 1024;

/** What was decided about a token. A refused one has an `identity` if it is genuine and ours. */
export type TokenVerdict =
  | { identity: CompactIdentity; fault?: never }
  | { identity?: CompactIdentity; fault: TokenFault };

/** Checks the value of a header that should read `Bearer <JWT>`. */
export type TokenChecker = (header: string | null) => TokenVerdict | Promise<TokenVerdict>;

/** Creates the token check of both the gateway and `createVerifier`. It caches accepted tokens. */
export function createTokenChecker(
  policy: ClaimPolicy,
  keys: SigningKeys,
  now: () => number,
): TokenChecker {
  const clockTolerance = policy.clockTolerance ?? CLOCK_TOLERANCE_SECONDS;
  const accepted = new LRUCache<string, { identity: CompactIdentity; keySet: KeySet }>({
    maxSize: MAX_CACHED_LENGTH,
    sizeCalculation: (_verdict, header) => header.length,
  });

  async function verify(header: string): Promise<TokenVerdict> {
    const token = /^Bearer +(\S+)$/i.exec(header)?.[1];
    if (!token) return { fault: { kind: "missing", reason: "no Bearer prefix" } };
    if (token.length > MAX_TOKEN_LENGTH) return invalid("token too long");

    let keySet!: KeySet;
    let claims: Claims;
    try {
      ({ payload: claims } = await jwtVerify(token, async (protectedHeader) => {
        const found = await keys.find(protectedHeader);
        keySet = found.keySet;
        return found.key;
      }, {
        algorithms: policy.algorithms,
        requiredClaims: ["exp", "iat"],
        clockTolerance,
        currentDate: new Date(now()),
      }));
    } catch (error) {
      if (error instanceof NoKeysError) return { fault: { kind: "no_keys", reason: "no keys" } };
      return invalid(describe(error));
    }
    if (Number(claims.iat) > now() / 1000 + clockTolerance) return invalid("claim iat");

    const fault = findClaimFault(claims, policy);
    if (fault?.kind === "invalid") return { fault };
    const identity = new CompactIdentity(token, claims, policy.groupSource);
    if (fault) return { identity, fault };
    const verdict = { identity, keySet };
    forgetExpired();
    accepted.set(header, verdict);
    return verdict;
  }

  /** Without this, the tokens of even a few callers would fill the cache in the end. */
  function forgetExpired(): void {
    const leastUsed = () => accepted.rvalues().next().value;
    while ((leastUsed()?.identity.expiresAt ?? Infinity) <= now()) accepted.pop();
  }

  return (header) => {
    if (!header) return { fault: { kind: "missing", reason: "no token" } };
    const known = accepted.get(header);
    // Any change to the realm's keys may have retired this token's, so it is verified again.
    if (known && now() < known.identity.expiresAt && known.keySet === keys.current()) return known;
    return verify(header);
  };
}

function invalid(reason: string): TokenVerdict {
  return { fault: { kind: "invalid", reason } };
}

/** Why jose refused a token. Its own message is not used, as that can quote the token's header. */
function describe(error: unknown): string {
  if (error instanceof errors.JWTExpired) return "expired";
  if (error instanceof errors.JWTClaimValidationFailed) return `claim ${error.claim}`;
  if (error instanceof errors.JOSEAlgNotAllowed) return "algorithm";
  if (error instanceof errors.JWSSignatureVerificationFailed) return "signature";
  if (error instanceof errors.JWKSNoMatchingKey) return "unknown signing key";
  return error instanceof errors.JOSEError ? "malformed token" : "unusable signing key";
}
