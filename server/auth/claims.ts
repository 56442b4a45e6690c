import * as v from "valibot";
import type { Identity } from "../store/users.ts";
import { characterBoundary } from "../text.ts";

/** Who may sign in through the identity provider, and who is an administrator. */
export interface AccessPolicy {
  /** This application's client id. */
  clientId: string;
  /** The role or group that makes an administrator. */
  adminRole?: string | undefined;
  /** The role or group needed to sign in. */
  requiredRole?: string | undefined;
  /** The domains, one of which has to be the user's. */
  allowedDomains?: string[] | undefined;
  /** The claim that holds roles, by its name or a dotted path, in place of the usual ones. */
  roleClaim?: string | undefined;
}

type Claims = Record<string, unknown>;

const MAX_NAME_LENGTH = 256;

/** The identity in an ID token, or `undefined` when the policy does not admit it. */
export function admitIdentity(
  policy: AccessPolicy,
  idToken: Claims & { iss: string; sub: string },
  accessToken: Claims,
): Identity | undefined {
  // Keycloak puts roles in the access token alone, until a mapper says otherwise.
  const roles = [idToken, accessToken].flatMap((claims) => rolesIn(claims, policy));
  const { requiredRole, allowedDomains, adminRole } = policy;
  if (requiredRole && !roles.includes(requiredRole)) return undefined;
  if (allowedDomains && !allowedDomains.some((name) => name.toLowerCase() === domainOf(idToken))) {
    return undefined;
  }

  const email = nameIn(idToken.email);
  const username = nameIn(idToken.preferred_username) || email || idToken.sub;
  return {
    issuer: idToken.iss,
    subject: idToken.sub,
    username,
    displayName: nameIn(idToken.name),
    email,
    isAdmin: adminRole !== undefined && roles.includes(adminRole),
  };
}

function rolesIn(claims: Claims, { clientId, roleClaim }: AccessPolicy): unknown[] {
  const paths = roleClaim
    // Auth0's claims are URLs, whose dots are not steps of a path.
    ? [[roleClaim], roleClaim.split(".")]
    : [["realm_access", "roles"], ["resource_access", clientId, "roles"], ["roles"], ["groups"]];
  return paths.flatMap((path) =>
    path.reduce<unknown>((value, key) => (value as Claims | undefined)?.[key], claims)
  );
}

function domainOf({ iss, hd, email, email_verified }: Claims): string | undefined {
  // Anyone can open a Google account under a work address; only `hd` says that work manages it.
  if (iss === "https://accounts.google.com") return nameIn(hd).toLowerCase();
  const verified = email_verified === true || email_verified === "true";
  return verified ? /@([^@]+)$/.exec(String(email))?.[1]?.toLowerCase() : undefined;
}

function nameIn(claim: unknown): string {
  const name = v.parse(v.fallback(v.string(), ""), claim).trim();
  return name.slice(0, characterBoundary(name, MAX_NAME_LENGTH));
}
