import type { Log } from "../../runtime/log.ts";
import { repeat } from "../../runtime/timing.ts";
import type { AuditRecord } from "../audit/record.ts";
import { reasonOf } from "../errors.ts";
import { findEndedKeys, findKey } from "../store/keys.ts";
import { type Caller, findLogin, findUnsettled } from "../store/logins.ts";
import { keyHashOf, keyLapseMs, type RefusedKey } from "./keys.ts";
import { createLoginChecks } from "./login_checks.ts";
import { tokenHashOf } from "./logins.ts";
import { accessTokenOf } from "./sso/access_token.ts";
import type { Provider } from "./sso/provider.ts";

/** Keeps the logins in use current, and tells long-running work when the one behind it has ended. */
export interface LoginWatch {
  /** Who sent a request. It costs one read, unless the provider is due to be asked again. */
  callerOf(request: Request): Promise<Caller | undefined>;
  /** The caller of a login as they are now; `undefined` once it has ended. */
  lookUp(tokenHash: string): Promise<Caller | undefined>;
  /** The identity provider's access token for a caller who has signed in there. */
  accessTokenOf(caller: Caller): Promise<string>;
  /** Whose personal key a request carries, or why that does not work. */
  keyHolderOf(request: Request): Promise<Caller | RefusedKey>;
  /** Calls `onEnd` if the login or key ends, in any process, before the returned function is called. */
  watch(caller: Caller, onEnd: () => void): () => void;
  /** Looks now, as this process has just ended some logins or keys. */
  check(): Promise<void>;
  close(): Promise<void>;
}

const WATCH_INTERVAL_MS = 1_000;

/** Starts watching, with one query for all logins and one for all keys. */
export function startLoginWatch(
  record: AuditRecord,
  provider: Provider | undefined,
  log: Log,
): LoginWatch {
  const { database } = record;
  const watchers = new Set<Caller["via"] & { onEnd: () => void }>();
  const lapseMs = keyLapseMs(provider?.config);
  const checks = createLoginChecks(record, provider, log);
  const report = (error: unknown) =>
    log("error", "cannot check logins", { reason: reasonOf(error) });

  async function check(): Promise<void> {
    const [logins, keys] = [watched("login"), watched("key")];
    if (keys.length > 0) end(new Set(await findEndedKeys(database, keys, lapseMs)));
    if (logins.length === 0) return;
    const { ended, due } = await findUnsettled(database, logins);
    end(ended);
    // Not awaited, so that a slow provider delays the end of no other login.
    for (const tokenHash of due) checks.run(tokenHash).catch(report);
  }

  function watched(wanted: Caller["via"]["kind"]): string[] {
    const ofKind = watchers.values().filter(({ kind }) => kind === wanted);
    return [...new Set(ofKind.map(({ tokenHash }) => tokenHash))];
  }

  function end(tokenHashes: Set<string>): void {
    for (const { tokenHash, onEnd } of watchers) if (tokenHashes.has(tokenHash)) onEnd();
  }

  async function lookUp(tokenHash: string): Promise<Caller | undefined> {
    const login = await findLogin(database, tokenHash);
    if (!login?.isDue) return login?.caller;
    await checks.run(tokenHash);
    return (await findLogin(database, tokenHash))?.caller;
  }

  const stop = repeat(WATCH_INTERVAL_MS, check, report, database.clock);

  return {
    async callerOf(request) {
      const tokenHash = tokenHashOf(request);
      return tokenHash ? await lookUp(tokenHash) : undefined;
    },
    lookUp,
    accessTokenOf: (caller) =>
      accessTokenOf(caller, { database, config: provider!.config, checks }),
    async keyHolderOf(request) {
      const tokenHash = keyHashOf(request);
      let key = await findKey(database, tokenHash, lapseMs);
      // While its owner has a login, a key learns through that of changes at the provider.
      if (key?.dueLogin && key.status !== "expired") {
        await checks.run(key.dueLogin);
        key = await findKey(database, tokenHash, lapseMs);
      }
      if (!key) return { status: "unknown" };
      const { status, caller } = key;
      return status === "active" ? caller : { status, userId: caller.account.id };
    },
    watch({ via }, onEnd) {
      const watcher = { ...via, onEnd };
      watchers.add(watcher);
      return () => watchers.delete(watcher);
    },
    check,
    close: () => stop().then(checks.close),
  };
}
