import { findClaimFault } from "../tokens/claim_rules.ts";
import type { Caller } from "./context.ts";
import type { RouteTable } from "./routes.ts";

/** Ends the open requests of callers whom a new configuration would refuse. */
export interface Revocation {
  /** Calls `end` once `caller` is revoked, which may be now. Gives a function to stop watching. */
  watch(caller: Caller, end: () => void): () => void;
  /** Checks every open request against the current configuration. */
  review(): void;
}

interface Watched {
  caller: Caller;
  end(): void;
  index: number;
}

/** Creates the register of open requests, which it checks against `currentTable()`. */
export function createRevocation(currentTable: () => RouteTable): Revocation {
  // An array, because adding to and deleting from a Map costs a tenth of a whole call on Bun.
  const open: Watched[] = [];

  function remove(entry: Watched): void {
    if (open[entry.index] !== entry) return;
    const last = open.pop()!;
    if (last === entry) return;
    last.index = entry.index;
    open[last.index] = last;
  }

  return {
    watch(caller, end) {
      const entry = { caller, end, index: open.length };
      // A reload may have come between the caller's admission and this call.
      if (isRevoked(caller, currentTable())) end();
      else open.push(entry);
      return () => remove(entry);
    },
    review() {
      for (const { end } of open.filter(({ caller }) => isRevoked(caller, currentTable()))) end();
    },
  };
}

/** Whether `table` no longer has a caller's route or key, or no longer accepts its claims. */
export function isRevoked({ route, keyDigest, identity }: Caller, table: RouteTable): boolean {
  const current = table.routes.get(route.name);
  if (current === route) return false;
  if (!current) return true;
  const mayEnter = keyDigest ? current.keyDigests.has(keyDigest) : current.forPeople;
  if (!mayEnter) return true;
  return findClaimFault(identity.claims, current.policy) !== undefined;
}
