// This module is imported on first use, so that a gateway without `guard` never loads its rules.
import { createGuard, type Guard, type GuardOptions } from "../../sdk/guard/mod.ts";
import { answerTooLarge, Denial } from "../denial.ts";
import { isObject, parseExactly, parseJson } from "../json/values.ts";
import type { RpcBody } from "../tools/messages.ts";
import { decodeHeader, encodeHeader } from "../tools/mirrored_headers.ts";
import { MAX_TEXTS } from "./json_texts.ts";
import { findMask, type MaskedJson, maskJson } from "./mask_json.ts";

/** How many values of a kind were found, where, and what was done. It never holds a value. */
export type GuardReport = {
  in: "request" | "response";
  kind: string;
  action: string;
  count: number;
};

type Reporter = (report: GuardReport) => void;

/** The guard of one route. */
export interface RouteGuard {
  /** A request and its headers, masked. Throws a `Denial` if it holds a blocked value or a mask. */
  request(
    rpc: RpcBody,
    headers: Record<string, string>,
    report: Reporter,
  ): { json: string; headers: Record<string, string> };
  /** A response's body or one event, masked. A result with a blocked value becomes an error. */
  response(text: string, report: Reporter): string;
}

/** The JSON-RPC error of a withheld result. It is outside the range that the protocol reserves. */
const WITHHELD = 403;

/** Creates a route's guard. Rejects with a `TypeError` if a pattern is not valid. */
export async function createRouteGuard(options: GuardOptions): Promise<RouteGuard> {
  const guard = await createGuard(options);

  function mask(json: string, where: GuardReport["in"], report: Reporter) {
    const masked = maskJson(guard, json);
    if (!masked) {
      throw where === "request"
        ? new Denial(413, `body has over ${MAX_TEXTS} values`)
        : answerTooLarge();
    }
    for (const [kind, { length: count }] of Map.groupBy(masked.findings, ({ kind }) => kind)) {
      report({ in: where, kind, action: guard.actionOf(kind), count });
    }
    return { ...masked, blocked: blockedIn(masked, guard) };
  }

  return {
    request({ json, messages }, headers, report) {
      const { json: masked, replacements, blocked, texts } = mask(json, "request", report);
      if (blocked.length > 0) {
        throw new Denial(403, `blocked by the guard: ${kindsOf(blocked)}`, "guard");
      }
      for (const { value, message } of texts) {
        if (messages[message]!.method === "tools/call") refuseMask(guard, value);
      }
      return { json: masked, headers: maskMirrors(headers, replacements) };
    },
    response(text, report) {
      // An error page, or JSON that only a lenient client would take, is guarded as one text.
      if (parseJson(text) === undefined) {
        return JSON.parse(mask(JSON.stringify(text), "response", report).json);
      }
      const { json, blocked } = mask(text, "response", report);
      return blocked.length > 0 ? withhold(json, blocked) : json;
    },
  };
}

/** Throws at a mask: a client that writes back what it has read would store it over the value. */
function refuseMask(guard: Guard, text: string): void {
  const mask = findMask(guard, text);
  if (!mask) return;
  const advice = "which could overwrite the value that the guard hid: leave that part out";
  throw new Denial(403, `the call holds ${mask}, ${advice}`, "guard");
}

function blockedIn({ findings }: MaskedJson, guard: Guard): MaskedJson["findings"] {
  return findings.filter(({ kind }) => guard.actionOf(kind) === "block");
}

function kindsOf(findings: MaskedJson["findings"]): string {
  return [...new Set(findings.map(({ kind }) => kind))].join(", ");
}

/** `Mcp-Param-*` headers repeat arguments, so they must hide the same values and still agree. */
function maskMirrors(
  headers: Record<string, string>,
  replacements: Map<string, string>,
): Record<string, string> {
  if (replacements.size === 0) return headers;
  return Object.fromEntries(
    Object.entries(headers).map(([name, value]) => {
      const masked = name.startsWith("mcp-param-") &&
        replacements.get(decodeHeader(value) ?? value);
      return [name, masked ? encodeHeader(masked) : value];
    }),
  );
}

/**
 * Turns each result that holds a blocked value into an error. A server's own request or notification
 * goes on masked: without it, a call might never end.
 */
function withhold(json: string, blocked: MaskedJson["findings"]): string {
  const parsed = parseExactly(json);
  const byMessage = Map.groupBy(blocked, ({ message }) => message);
  const messages = [parsed].flat().filter(isObject).map((message, index) => {
    const findings = byMessage.get(index);
    if (!findings || "method" in message) return message;
    const error = { code: WITHHELD, message: `result blocked by the guard: ${kindsOf(findings)}` };
    return { jsonrpc: "2.0", id: message.id, error };
  });
  return JSON.stringify(Array.isArray(parsed) ? messages : messages[0] ?? parsed);
}
