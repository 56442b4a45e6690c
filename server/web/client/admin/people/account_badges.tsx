import type { Account } from "../../../../api/accounts.ts";

/** What sets an account apart from a regular one. */
export function AccountBadges({ account }: { account: Account }) {
  return (
    <>
      {account.isAdmin && <span class="badge accent">Administrator</span>}
      {account.isAuditor && <span class="badge accent">Auditor</span>}
      {account.isServiceAccount && <span class="badge">Service</span>}
      {account.onHold && <span class="badge warning">Legal hold</span>}
      {account.disabled && <span class="badge danger">Disabled</span>}
    </>
  );
}
