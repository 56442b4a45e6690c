import { systemClock } from "../runtime/clock.ts";
import { type Environment, processEnvironment } from "../runtime/environment.ts";
import type { Log } from "../runtime/log.ts";
import { createFetch } from "../runtime/outgoing/connections.ts";
import { SettingError } from "../runtime/settings.ts";
import { admit } from "./admission/admit.ts";
import type { RequestContext, RequestRecord } from "./admission/context.ts";
import { METADATA_PREFIX, resourceMetadata } from "./admission/metadata.ts";
import { addCorsHeaders, checkOrigin, preflight } from "./admission/origins.ts";
import { createRevocation } from "./admission/revocation.ts";
import { createRouteTable, type RouteTable } from "./admission/routes.ts";
import { parseConfig } from "./config/parse.ts";
import type { GatewayConfig } from "./config/types.ts";
import { Denial } from "./denial.ts";
import { createBodyBudget } from "./relay/body_budget.ts";
import { relay } from "./relay/relay.ts";
import { createSessionSeal } from "./relay/sessions.ts";
import { REQUEST_ID_HEADER } from "./request_id.ts";

/** What a gateway needs beyond its configuration. */
export interface GatewayOptions {
  /**
   * Binds each `Mcp-Session-Id` to its route and subject. Replicas must share it, and it must have
   * 32 characters or more. Default: a random one, so that sessions end with the gateway.
   */
  sessionSecret?: string | undefined;
  /** Accepts `http:` issuers and key sets on other hosts. Default: false. */
  allowInsecureHttp?: boolean | undefined;
  /** Where a secret given as `{ env }` is looked up. Default: the process's variables. */
  environment?: Environment | undefined;
  /** The configuration's file, beside which a `{ file }` is found. Default: the working folder. */
  configPath?: string | undefined;
  /** Records each request, finding, cut stream and failed key fetch. Default: nothing is logged. */
  log?: Log | undefined;
  /** Called for each request as its response begins, for example to keep metrics. */
  onRequest?: ((record: Readonly<RequestRecord>) => void) | undefined;
  /** Aborted when the server begins to stop. A body that breaks off then gets 503, not 499. */
  draining?: AbortSignal | undefined;
  /** Makes every outgoing request. Default: a `fetch` with connections of its own. */
  fetch?: typeof fetch | undefined;
  /** Replaces `Date.now`, and the steady clock that measures durations. */
  now?: (() => number) | undefined;
}

/** A fetch handler that guards tool servers. */
export interface Gateway {
  /** Answers one request. It never rejects. */
  (request: Request): Promise<Response>;
  /**
   * Serves later requests under `config`. Sessions go on, and so do open requests and streams,
   * except those whose route, key or claims it no longer accepts.
   *
   * @throws {SettingError} When `config` is wrong. Nothing has changed then.
   */
  reload(config: GatewayConfig): void;
}

const MIN_SECRET_LENGTH = 32;
/** The path in a request's URL. Parsing the whole URL would take several times as long. */
const URL_PATH = /^https?:\/\/[^/?#]*([^?#]*)/;
/** A route's path. Clients add a slash at the end, or double the first by joining it to a base. */
const ROUTE_PATH = /^\/+([^/]+\/([^/]+))\/mcp\/?$/;

/**
 * Creates a gateway, which relays `/<workspace>/<stack>/mcp` to that stack's tool server for
 * callers with a token that its registration accepts and, unless it is for people, one of its keys.
 *
 * @throws {SettingError} When `config` is wrong or unsafe. The message names the field.
 */
export function createGateway(config: GatewayConfig, options: GatewayOptions = {}): Gateway {
  const { allowInsecureHttp = false, sessionSecret = crypto.randomUUID() } = options;
  const { fetch = createFetch(), now = Date.now, log = () => {}, onRequest } = options;
  const elapsed = options.now ?? systemClock.elapsed;
  if (sessionSecret.length < MIN_SECRET_LENGTH) {
    throw new SettingError(
      `GATEWAY_SESSION_SECRET must have ${MIN_SECRET_LENGTH} random characters or more`,
    );
  }
  const currentTable = () => table;
  const revocation = createRevocation(currentTable);
  const sessions = createSessionSeal(sessionSecret);
  const bodyBudget = createBodyBudget();
  const { environment: env = processEnvironment, configPath: file = "gateway.json" } = options;
  const dependencies = {
    fetch,
    now,
    elapsed,
    log,
    allowInsecureHttp,
    secrets: { env, file },
    currentTable,
    revocation,
    sessions,
    bodyBudget,
    draining: options.draining,
  };
  let table: RouteTable = createRouteTable(parseConfig(config, allowInsecureHttp), dependencies);

  async function dispatch(
    context: RequestContext,
    path: string,
    startedAt: number,
  ): Promise<Response> {
    const { request, table, record } = context;
    const wantsMetadata = path.startsWith(METADATA_PREFIX);
    const [, name, stack] =
      ROUTE_PATH.exec(path.slice(wantsMetadata ? METADATA_PREFIX.length : 0)) ??
        [];
    if (!name || !stack) throw new Denial(404, "not found");
    const route = table.routes.get(name);
    record.route = route?.name;

    if (request.method === "OPTIONS" && request.headers.has("origin")) return preflight(request);
    if (wantsMetadata) {
      if (!route) throw new Denial(404, "not found");
      checkMethod(request, ["GET", "HEAD"]);
      return resourceMetadata(table, route, request);
    }
    checkMethod(request, ["POST", "GET", "DELETE"]);
    return await relay(context, await admit(context, { stack, route }, startedAt), dependencies);
  }

  async function gateway(request: Request): Promise<Response> {
    const path = URL_PATH.exec(request.url)?.[1] ?? "";
    if (path === "/healthz") return Response.json({ status: "ok" });

    const startedAt = elapsed();
    const record = createRecord(request);
    let origin: string | null = null;
    let response: Response;
    try {
      origin = checkOrigin(request, table.allowedOrigins);
      response = await dispatch({ request, table, record }, path, startedAt);
    } catch (error) {
      // Only the name of an unexpected error is logged, because its message might quote a header.
      const denial = error instanceof Denial
        ? error
        : new Denial(500, "internal error", (error as Error).name);
      record.error = denial.message;
      record.reason = denial.reason;
      response = denial.toResponse();
    }
    response.headers.set(REQUEST_ID_HEADER, record.requestId);
    if (origin) addCorsHeaders(origin, response);

    record.status = response.status;
    record.durationMs = Math.round(elapsed() - startedAt);
    log(record.status >= 500 ? "error" : record.error ? "warn" : "info", "request", record);
    onRequest?.(record);
    return response;
  }

  function reload(config: GatewayConfig): void {
    table = createRouteTable(parseConfig(config, allowInsecureHttp), dependencies, table);
    revocation.review();
  }

  return Object.assign(gateway, { reload });
}

function checkMethod({ method }: Request, allowed: string[]): void {
  if (allowed.includes(method)) return;
  throw new Denial(405, "method not allowed", "method", { allow: allowed.join(", ") });
}

function createRecord({ method }: Request): RequestRecord {
  return {
    requestId: crypto.randomUUID(),
    // Cut short for the log, because some HTTP servers accept a method of any length.
    method: method.slice(0, 16),
    route: undefined,
    status: 0,
    durationMs: 0,
    key: undefined,
    clientId: undefined,
    subject: undefined,
    rpcMethod: undefined,
    tool: undefined,
    error: undefined,
    reason: undefined,
  };
}
