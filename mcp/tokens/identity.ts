import { decodeJwt } from "jose";
import { groupsOf, type GroupSource } from "../../runtime/groups.ts";
import { type Claims, clientOf, grantedScopes } from "./claim_rules.ts";

/** Who a verified token speaks for. Requests with the same token share one such object. */
export interface Identity {
  /** The `sub` claim. */
  readonly subject: string;
  /** The OAuth client that the token was issued to: `azp`, or else `client_id`. */
  readonly clientId: string;
  /** The `gateway_workspace` claim. A person's token may have none, and then this is empty. */
  readonly workspace: string;
  /** The groups and roles that the token names. */
  readonly groups: readonly string[];
  /** Every scope that the token carries. */
  readonly scopes: readonly string[];
  /** When the token expires, in Unix milliseconds. */
  readonly expiresAt: number;
  /** The whole payload. It may hold personal data: keep it out of logs. */
  readonly claims: Readonly<Record<string, unknown>>;
}

/**
 * An identity as it is cached, for tens of thousands of tokens. It holds what every request needs,
 * and decodes the token again for the rest, because parsed claims weigh more than the token.
 */
export class CompactIdentity {
  readonly subject: string;
  readonly clientId: string;
  readonly expiresAt: number;
  readonly #token: string;
  readonly #groupSource: GroupSource;
  #groups: readonly string[] | undefined;
  #whole: Identity | undefined;

  constructor(token: string, claims: Claims, groupSource: GroupSource) {
    this.subject = String(claims.sub);
    this.clientId = clientOf(claims);
    this.expiresAt = Number(claims.exp) * 1000;
    this.#token = token;
    this.#groupSource = groupSource;
  }

  get claims(): Claims {
    return decodeJwt(this.#token);
  }

  get groups(): readonly string[] {
    return this.#groups ??= Object.freeze(groupsOf(this.#groupSource, this.claims));
  }

  /** All of the identity, as plain data. */
  whole(): Identity {
    if (this.#whole) return this.#whole;
    const { subject, clientId, groups, expiresAt, claims } = this;
    return this.#whole = Object.freeze({
      subject,
      clientId,
      workspace: String(claims.gateway_workspace ?? ""),
      groups,
      scopes: Object.freeze(grantedScopes(claims)),
      expiresAt,
      claims: Object.freeze(claims),
    });
  }
}
