import { sentOnce } from "../../runtime/body.ts";
import type { Log } from "../../runtime/log.ts";
import { isRepeatableMcpMethod } from "../../runtime/outgoing/repeat.ts";
import type { Caller, RequestContext, RequestRecord } from "../admission/context.ts";
import { bodyTooLarge, Denial } from "../denial.ts";
import type { GuardReport, RouteGuard } from "../guard/route_guard.ts";
import { enforceToolRules, requireReadable } from "../tools/call_rules.ts";
import { filterToolLists } from "../tools/list_filter.ts";
import { MAX_BATCH_SIZE, namesForLog, parseRpcBody } from "../tools/messages.ts";
import { outlineOf } from "../tools/outline.ts";
import { headersForToolServer, type HeaderValues } from "./headers.ts";
import type { Rewrite } from "./rewrite.ts";

/** What is sent to the tool server, and what that means for the response. */
export interface Outgoing {
  headers: HeaderValues;
  body: BodyInit | null;
  /** Whether the tool server may get it twice without harm. */
  repeatable: boolean;
  /** Whether the response may hold a list of tools, which tool rules have to filter. */
  mayListTools: boolean;
  /** Whether it only waits for notifications. */
  listens: boolean;
}

/** A route's guard, and where its findings in one request go. */
export interface Guarding {
  guard: RouteGuard;
  report(report: GuardReport): void;
}

/** Logs what `guard` finds, under the request and its caller. */
export function guardingFor(guard: RouteGuard, record: RequestRecord, log: Log): Guarding {
  return {
    guard,
    report(report) {
      const { requestId, route, key, subject, tool } = record;
      log("warn", "guard finding", { requestId, route, key, subject, tool, ...report });
    },
  };
}

/** Notes what a POST's body asks for, and holds it to the route's limits, rules and guard. */
export function withBody(
  bytes: Uint8Array<ArrayBuffer>,
  context: RequestContext,
  caller: Caller,
  guarding: Guarding | undefined,
): Outgoing {
  const { request, record } = context;
  const { route: { maxBodyBytes, toolAccess }, identity } = caller;
  // A reload may have lowered the limit since the body was read.
  if (bytes.length > maxBodyBytes) throw bodyTooLarge(maxBodyBytes);
  // Without rules or a guard, the body is read only for the log and the limit on batches. If it
  // makes no sense, the tool server refuses it in its own words.
  const rpc = parseRpcBody(toolAccess || guarding ? bytes : outlineOf(bytes));
  const messages = rpc?.messages ?? [];
  if (messages.length > MAX_BATCH_SIZE) {
    throw new Denial(413, `batch over ${MAX_BATCH_SIZE} messages`);
  }
  record.rpcMethod = namesForLog(messages, "method");
  record.tool = namesForLog(messages, "tool");
  if (toolAccess) {
    enforceToolRules((tool) => toolAccess.allows(tool, identity.groups), rpc, request.headers);
  }

  const headers = headersForToolServer(context, caller);
  const masked = guarding?.guard
    .request(requireReadable(rpc, request.headers), headers, guarding.report);
  return {
    headers: masked?.headers ?? headers,
    body: sentOnce(masked?.json ?? bytes),
    repeatable: messages.length > 0 &&
      messages.every(({ method }) => isRepeatableMcpMethod(method)),
    mayListTools: messages.some(({ method }) => method === "tools/list"),
    listens: messages.some(({ method }) => method === "subscriptions/listen"),
  };
}

/** What is sent for a GET or a DELETE. */
export function withoutBody(context: RequestContext, caller: Caller): Outgoing {
  return {
    headers: headersForToolServer(context, caller),
    body: null,
    repeatable: true,
    // A resumed stream replays earlier responses, lists of tools among them.
    mayListTools: true,
    listens: context.request.method === "GET",
  };
}

/** What has to be done to each message of a response, if anything. */
export function rewriteFor(
  { route: { toolAccess }, identity }: Caller,
  mayListTools: boolean,
  guarding: Guarding | undefined,
): Rewrite | undefined {
  const access = mayListTools ? toolAccess : undefined;
  if (!access && !guarding) return undefined;
  return (text) => {
    const listed = access ? filterToolLists(text, access, identity.groups) : text;
    return guarding ? guarding.guard.response(listed, guarding.report) : listed;
  };
}
