import { findClaimFault } from "./claims.ts";
import type { Caller } from "./exchange.ts";
import type { RouteTable } from "./routes.ts";

/** Ends the open requests of callers whom a new configuration would refuse. */
export interface Revocation {
  /** Calls `end` when that happens to `caller`, or now if it has. Gives a function that stops. */
  watch(caller: Caller, end: () => void): () => void;
  /** Holds every open request against the current configuration. */
  review(): void;
}

interface Watched {
  caller: Caller;
  end(): void;
  index: number;
}

/** Starts with no open requests. */
export function createRevocation(currentTable: () => RouteTable): Revocation {
  // Every call joins and leaves, and on Bun a Map's turnover costs a tenth of the whole call.
  const open: Watched[] = [];

  function remove(entry: Watched): void {
    if (open[entry.index] !== entry) return;
    const last = open.pop()!;
    if (last === entry) return;
    last.index = entry.index;
    open[last.index] = last;
  }

  function isRevoked({ route, keyDigest, identity }: Caller): boolean {
    const current = currentTable().routes.get(route.name);
    if (current === route) return false;
    if (!current?.keyDigests.has(keyDigest)) return true;
    return findClaimFault(identity.claims, current.policy) !== undefined;
  }

  return {
    watch(caller, end) {
      const entry = { caller, end, index: open.length };
      // A caller can put off its body, and so its place here, until after a reload.
      if (isRevoked(caller)) end();
      else open.push(entry);
      return () => remove(entry);
    },
    review() {
      for (const { end } of open.filter(({ caller }) => isRevoked(caller))) end();
    },
  };
}
