import { Denial } from "../denial.ts";
import { membersOf } from "../json/members.ts";
import type { RpcBody, RpcMessage } from "./messages.ts";
import { decodeHeader } from "./mirrored_headers.ts";

/** The members that decide which tool runs. */
const DECIDING_MEMBERS = ["method", "params", "name"];

/** Throws unless the tool server will read the same characters in the body as the gateway did. */
export function requireReadable(rpc: RpcBody | undefined, headers: Headers): RpcBody {
  if (!rpc) throw new Denial(400, "body is not JSON-RPC in UTF-8");
  if (/charset(?!="?utf-?8"?\s*(;|$))/i.test(headers.get("content-type") ?? "")) {
    throw new Denial(415, "charset must be utf-8");
  }
  return rpc;
}

/**
 * Throws unless the request is sure to call only tools that are allowed. The tool server reads the
 * same bytes with another parser, so whatever two parsers could read differently is refused.
 */
export function enforceToolRules(
  isAllowed: (tool: string) => boolean,
  body: RpcBody | undefined,
  headers: Headers,
): void {
  const rpc = requireReadable(body, headers);
  if (isAmbiguous(rpc.json)) {
    throw new Denial(400, "method, params and name must each be in lower case, and there once");
  }
  for (const message of rpc.messages) {
    if (headersDisagree(headers, message)) throw new HeaderMismatch();
    if (message.method === "tools/call" && !(message.tool && isAllowed(message.tool))) {
      throw new Denial(403, "tool not allowed");
    }
  }
}

function isAmbiguous(json: string): boolean {
  for (const { name, repeated } of membersOf(json, 2)) {
    // Go's decoder ignores case, and by Unicode's rules, under which "ſ" is an "s".
    const folded = name.toUpperCase().toLowerCase();
    if (DECIDING_MEMBERS.includes(folded) && (repeated || name !== folded)) return true;
  }
  return false;
}

/** Whether `Mcp-Method` or `Mcp-Name` contradicts the body. A 2026 server may route by them. */
function headersDisagree(headers: Headers, { method, tool }: RpcMessage): boolean {
  const mirroredMethod = headers.get("mcp-method");
  if (mirroredMethod !== null && decodeHeader(mirroredMethod) !== method) return true;
  const mirroredName = headers.get("mcp-name");
  return tool !== undefined && mirroredName !== null && decodeHeader(mirroredName) !== tool;
}

/** A refusal in JSON-RPC's form, because clients recognise a 2026 server by its error code. */
class HeaderMismatch extends Denial {
  constructor() {
    super(400, "Mcp-Method or Mcp-Name disagrees with the body");
  }

  override toResponse(): Response {
    const error = { code: -32020, message: this.message };
    return Response.json({ jsonrpc: "2.0", error }, { status: this.status });
  }
}
