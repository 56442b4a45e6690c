import type { AuditRecord } from "../../audit/record.ts";
import type { LoginWatch } from "../../auth/login_watch.ts";
import type { Provider } from "../../auth/sso/provider.ts";
import type { Caller } from "../../store/logins.ts";
import type { Surroundings } from "../../surroundings.ts";

/** Has a request sent with the headers that say who is calling. */
export type Authorize = (
  request: (headers: Record<string, string>) => Promise<Response>,
) => Promise<Response>;

/** One way to prove to a tool server who is calling. */
export interface Credential {
  /**
   * Whom the server takes a caller for, which is what its list of tools is kept under.
   * `undefined` while the caller has nothing to prove that with.
   */
  holderOf(caller: Caller): Promise<string | undefined>;
  /** Has `request` sent with the headers that prove it, and once more if a token is refused. */
  send(
    caller: Caller,
    request: (headers: Record<string, string>) => Promise<Response>,
  ): Promise<Response>;
}

/** What credentials are made with. */
export interface CredentialServices extends Surroundings {
  baseUrl: URL;
  record: AuditRecord;
  logins: LoginWatch;
  provider: Provider | undefined;
}

/** The holder of a credential that all users share. */
export const EVERYONE = "everyone";

/** The header that carries an access token. */
export function bearer(token: string): Record<string, string> {
  return { authorization: `Bearer ${token}` };
}
