import {
  type AuthorizationServerMetadata,
  checkResourceAllowed,
  discoverOAuthServerInfo,
  extractWWWAuthenticateParams,
  type FetchLike,
} from "@modelcontextprotocol/client";
import { readBody } from "../../../runtime/body.ts";
import { isProtected } from "../../../runtime/urls.ts";
import { Failure } from "../../errors.ts";
import type { OwnGrantConfig } from "../config.ts";

/** The authorization server that a tool server names, and what to ask it for. */
export interface Discovery {
  metadata: AuthorizationServerMetadata;
  scope: string | undefined;
  resource: string | undefined;
}

/** Finds a tool server's authorization server, and reaches it. */
export interface Discoverer {
  discover(): Promise<Discovery>;
  /** Gives an address back, unless it is unsafe to use. */
  checked(address: string | URL): string;
  /** Fetches a safe address, within limits of time and size. */
  fetchFn: FetchLike;
}

const TIMEOUT_MS = 10_000;
const MAX_REPLY_BYTES = 1_048_576;

/** Creates the discoverer for the tool server at `url`. It keeps nothing. */
export function createDiscoverer(
  url: string,
  config: OwnGrantConfig,
  fetch: typeof globalThis.fetch,
): Discoverer {
  /** Every address here is the tool server's word, so each is checked before it is used. */
  function checked(address: string | URL): string {
    const { href, protocol } = new URL(address);
    if (isProtected(href) || (config.allowInsecureHttp && protocol === "http:")) return href;
    throw new Failure("an address of its authorization server is not https");
  }

  async function fetchFn(address: string | URL, init?: RequestInit): Promise<Response> {
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    const response = await fetch(checked(address), { ...init, redirect: "manual", signal });
    const body = await readBody(response, MAX_REPLY_BYTES);
    if (!body) throw new Failure("a reply of its authorization server is over the size limit");
    return new Response(body.length > 0 ? body : null, response);
  }

  async function discover(): Promise<Discovery> {
    // A request without a token gets the challenge, which may name the metadata and the scopes.
    const challenge = extractWWWAuthenticateParams(
      await fetchFn(url, {
        method: "POST",
        headers: {
          "content-type": "application/json",
          accept: "application/json, text/event-stream",
        },
        body: JSON.stringify({ jsonrpc: "2.0", id: 0, method: "ping" }),
      }),
    );
    const { authorizationServerMetadata: metadata, resourceMetadata: own } =
      await discoverOAuthServerInfo(url, { ...challenge, fetchFn });
    if (!metadata) throw new Failure("it names no authorization server that can be reached");
    if (
      own && !checkResourceAllowed({ requestedResource: url, configuredResource: own.resource })
    ) {
      throw new Failure("its metadata is that of another address");
    }
    const scopes = config.scope ?? challenge.scope ?? own?.scopes_supported?.join(" ");
    const staysConnected = scopes && !config.scope &&
      metadata.scopes_supported?.includes("offline_access") && !scopes.includes("offline_access");
    return {
      metadata,
      scope: staysConnected ? `${scopes} offline_access` : scopes,
      resource: config.resource === url ? own?.resource ?? url : config.resource,
    };
  }

  return { discover, checked, fetchFn };
}
