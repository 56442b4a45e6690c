import { isObject } from "../json/values.ts";

/** What policy and the log need to know of one JSON-RPC message. */
export interface RpcMessage {
  /** The JSON-RPC method. A response has none. */
  method: string | undefined;
  /** The tool that a `tools/call` names. */
  tool: string | undefined;
}

/** A request's body, parsed. */
export interface RpcBody {
  json: string;
  /** The one message, or the members of a batch. */
  messages: RpcMessage[];
}

/** The most messages in a batch, as in the official server. */
export const MAX_BATCH_SIZE = 100;

/** What a method or tool must look like to be logged. A gateway key or a JWT does not match. */
const LOGGABLE_NAME = /^(?!gwk_|eyJ)[\w./:-]{1,128}$/;

const decoder = new TextDecoder("utf-8", { fatal: true });

/** Reads a body, or gives `undefined` when it is not JSON-RPC in UTF-8. */
export function parseRpcBody(body: Uint8Array): RpcBody | undefined {
  let json: string;
  let parsed: unknown;
  try {
    json = decoder.decode(body);
    parsed = JSON.parse(json);
  } catch {
    return undefined;
  }

  const messages: RpcMessage[] = [];
  for (const message of Array.isArray(parsed) ? parsed : [parsed]) {
    if (!isObject(message)) return undefined;
    const { method, params } = message;
    if (method !== undefined && typeof method !== "string") return undefined;
    const name = method === "tools/call" && isObject(params) ? params.name : undefined;
    messages.push({ method, tool: typeof name === "string" ? name : undefined });
  }
  return { json, messages };
}

/** The methods or tools in `messages`, for the log. What does not look like a name becomes `?`. */
export function namesForLog(messages: RpcMessage[], field: keyof RpcMessage): string | undefined {
  const names: string[] = [];
  for (const { [field]: written } of messages) {
    if (written === undefined) continue;
    const name = LOGGABLE_NAME.test(written) ? written : "?";
    if (!names.includes(name)) names.push(name);
  }
  return names.join() || undefined;
}
