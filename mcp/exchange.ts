import type { Route, RouteTable } from "./routes.ts";
import type { Identity } from "./tokens.ts";

/** The header that carries the correlation id, to the tool server and back to the caller. */
export const REQUEST_ID_HEADER = "x-request-id";

/** The correlation id in `headers`, if it has the gateway's shape: all else is a stranger's text. */
export function requestIdIn(headers: Headers): string | undefined {
  return headers.get(REQUEST_ID_HEADER)?.match(/^[\da-f-]{36}$/)?.[0];
}

/** A request's line in the log. Each step adds what it has learnt, and nothing that is secret. */
export type RequestRecord = {
  requestId: string;
  method: string;
  route: string | undefined;
  status: number;
  /** Until the answer began. */
  durationMs: number;
  /** The name of the gateway key. */
  key: string | undefined;
  clientId: string | undefined;
  rpcMethod: string | undefined;
  tool: string | undefined;
  /** What the gateway told a caller whom it refused, and why. */
  error: string | undefined;
  reason: string | undefined;
};

/** One request on its way through the gateway. */
export interface Exchange {
  request: Request;
  /** The configuration that it arrived under. */
  table: RouteTable;
  record: RequestRecord;
}

/** A caller whose key and token have been accepted. */
export interface Caller {
  route: Route;
  keyDigest: string;
  identity: Identity;
  /** `Bearer <JWT>`. */
  authorization: string;
}
