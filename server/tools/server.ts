import { LRUCache } from "lru-cache";
import { finishesWithin } from "../../runtime/timing.ts";
import { Failure } from "../errors.ts";
import type { Policy } from "../scanning/policy.ts";
import type { Caller } from "../store/logins.ts";
import { findUnseenTools } from "../store/tool_definitions.ts";
import type { ToolServerConfig } from "./config.ts";
import { connectToTools, listTools, type ToolConnection } from "./connection.ts";
import { type Credential, type CredentialServices, EVERYONE } from "./credentials/credential.ts";
import { tokenExchange } from "./credentials/exchange.ts";
import { type OwnGrant, ownGrant } from "./credentials/own_grant.ts";
import { sharedAuthorization } from "./credentials/shared.ts";
import { type ClearedTool, createClearTools } from "./definitions.ts";
import { strayRules } from "./rules.ts";

/** What tool servers are reached with. */
export interface ToolServices extends CredentialServices {
  policy: Policy;
}

/** One tool server. Its lists are kept apart for each holder of a credential. */
export interface ToolServer {
  config: ToolServerConfig;
  /** Set where each user connects their own account. */
  grant: OwnGrant | undefined;
  /** The tools that it lists for a caller: none, if they have not connected it. */
  list(caller: Caller, wait: Wait): Promise<ClearedTool[]>;
  /** Opens a protocol session as the caller. */
  connect(caller: Caller, signal: AbortSignal): Promise<ToolConnection>;
  /** Drops a caller's list, which may be out of date. */
  forget(caller: Caller): Promise<void>;
  /** Ends the listings under way. */
  close(): Promise<void>;
}

/** How long a list is waited for. `anew` takes no list that is kept, and waits to the end. */
export type Wait = { patienceMs: number } | "anew";

interface Listing {
  tools: Promise<ClearedTool[]>;
  startedAt: number;
  expiresAt: number;
  state: "pending" | "listed" | "failed";
  followsFailure: boolean;
}

/** How long a server has to list its tools. */
export const LIST_TIMEOUT_MS = 5_000;
const LIST_LIFETIME_MS = 60_000;
/** A server that has failed is left alone for this long, and then waited for only briefly. */
const FAILURE_LIFETIME_MS = 5_000;
const PATIENCE_AFTER_FAILURE_MS = 500;
const MAX_LISTED_TOOLS = 512;
const MAX_NAME_LENGTH = 256;
const MAX_KEPT_LISTS = 500;

/** Creates a server. Nothing is sent to it until a list is asked for. */
export function createToolServer(config: ToolServerConfig, services: ToolServices): ToolServer {
  const { fetch, clock, record: { database } } = services;
  const { name: server, url, auth } = config;
  const credential = credentialOf(config, services);
  const grant = auth.kind === "oauth" ? credential as OwnGrant : undefined;
  const clearTools = createClearTools(config, services);
  const listings = new LRUCache<string, Listing>({ max: MAX_KEPT_LISTS });
  const closing = new AbortController();

  function connect(caller: Caller, signal: AbortSignal): Promise<ToolConnection> {
    const authorize = credential.send.bind(credential, caller);
    return connectToTools(url, { authorize, fetch, signal });
  }

  async function fetchTools(caller: Caller, isShared: boolean): Promise<ClearedTool[]> {
    const signal = AbortSignal.any([closing.signal, AbortSignal.timeout(LIST_TIMEOUT_MS)]);
    const listed = await listTools(await connect(caller, signal), { isShared, signal });
    await refuseStrayRules(listed.map(({ name }) => name), isShared);
    const tools = listed.filter(({ name }) => name.length <= MAX_NAME_LENGTH);
    return clearTools(tools.slice(0, MAX_LISTED_TOOLS), { isShared, signal: closing.signal });
  }

  /** A misspelt rule would leave its tool open, so the list is refused. */
  async function refuseStrayRules(listed: string[], isShared: boolean): Promise<void> {
    let stray = strayRules(config, listed);
    // One person's list may lack a tool that another's has had.
    if (stray.length > 0 && !isShared) stray = await findUnseenTools(database, server, stray);
    if (stray.length === 0) return;
    throw new Failure(
      `the server has listed no tool called ${stray.join(" or ")}: correct that name under ` +
        "tools:, or give each of its other tools an entry there",
    );
  }

  function startListing(caller: Caller, holder: string): Listing {
    const listing: Listing = {
      tools: fetchTools(caller, holder === EVERYONE),
      startedAt: clock.elapsed(),
      expiresAt: Infinity,
      state: "pending",
      followsFailure: listings.get(holder)?.state === "failed",
    };
    const end = (state: Listing["state"], lifetimeMs: number) => () =>
      Object.assign(listing, { state, expiresAt: clock.elapsed() + lifetimeMs });
    listing.tools.then(end("listed", LIST_LIFETIME_MS), end("failed", FAILURE_LIFETIME_MS));
    listings.set(holder, listing);
    return listing;
  }

  return {
    config,
    grant,
    connect,

    async list(caller, wait) {
      const holder = await credential.holderOf(caller);
      if (holder === undefined) return [];
      if (wait === "anew") return startListing(caller, holder).tools;
      const kept = listings.get(holder);
      const { tools, state, startedAt, followsFailure } = kept && clock.elapsed() < kept.expiresAt
        ? kept
        : startListing(caller, holder);
      if (state !== "pending") return tools;
      const patienceMs = followsFailure ? PATIENCE_AFTER_FAILURE_MS : wait.patienceMs;
      const leftMs = Math.max(0, startedAt + patienceMs - clock.elapsed());
      if (await finishesWithin(tools, leftMs, clock)) return tools;
      throw new Failure("it did not list its tools in time");
    },

    forget: async (caller) => void listings.delete(await credential.holderOf(caller) ?? ""),

    async close() {
      closing.abort();
      await Promise.allSettled([...listings.values()].map(({ tools }) => tools));
    },
  };
}

function credentialOf(config: ToolServerConfig, services: CredentialServices): Credential {
  const { auth } = config;
  if (auth.kind === "oauth") return ownGrant(config, auth, services);
  if (auth.kind === "exchange") return tokenExchange(auth, services);
  const authorize = sharedAuthorization(auth, services);
  return {
    holderOf: () => Promise.resolve(EVERYONE),
    send: (_caller, request) => authorize(request),
  };
}
