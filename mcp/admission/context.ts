import type { CompactIdentity } from "../tokens/identity.ts";
import type { Route, RouteTable } from "./routes.ts";

/** What the gateway learnt about one request. It holds nothing secret. */
export type RequestRecord = {
  /** The correlation id, which is sent both ways as `X-Request-Id`. */
  requestId: string;
  /** The HTTP method. */
  method: string;
  /** `<workspace>/<stack>`, if such a route is registered. */
  route: string | undefined;
  /** The status of the response. 499 means that the caller left first. */
  status: number;
  /** The time until the response began. */
  durationMs: number;
  /** The name of the gateway key. */
  key: string | undefined;
  /** The OAuth client of a verified token. */
  clientId: string | undefined;
  /** The `sub` claim of a verified token, on a route for people. */
  subject: string | undefined;
  /** The JSON-RPC methods in the body, with commas between. */
  rpcMethod: string | undefined;
  /** The tools that the body calls, with commas between. */
  tool: string | undefined;
  /** What the gateway told a caller whom it refused. */
  error: string | undefined;
  /** The step or claim behind `error`. */
  reason: string | undefined;
};

/** One request on its way through the gateway. */
export interface RequestContext {
  request: Request;
  /** The configuration that the request is checked against. */
  table: RouteTable;
  /** Filled in step by step, so that a refusal is logged with all that was known by then. */
  record: RequestRecord;
}

/** A caller whose credentials have been accepted. */
export interface Caller {
  route: Route;
  /** A person has no key. */
  keyDigest: string | undefined;
  identity: CompactIdentity;
  /** `Bearer <JWT>`. */
  authorization: string;
}
