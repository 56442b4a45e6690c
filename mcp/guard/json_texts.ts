import { closingQuote } from "../json/members.ts";

/** A name, string or number in a JSON-RPC body that may hold someone's data. */
export interface JsonText {
  /** Where it is written, quotes included. */
  start: number;
  end: number;
  /** What it says, without escapes. */
  value: string;
  /** Which message of a batch it is in. */
  message: number;
}

/** The most texts in one body. Each takes memory, and a body can hold one in every two bytes. */
export const MAX_TEXTS = 500_000;

/** Members of a message, or of its `params`, `result` or `error`, that the protocol needs intact. */
const PROTOCOL_MEMBERS = new Set([
  ...["jsonrpc", "id", "method", "code", "name", "uri", "url", "ref", "protocolVersion"],
  ...["requestId", "requestState", "progressToken", "elicitationId", "taskId"],
  ...["cursor", "nextCursor", "capabilities", "clientInfo", "serverInfo"],
  ...["tools", "prompts", "resources", "resourceTemplates"],
]);
const PROTOCOL_META = /^(progressToken|traceparent|tracestate|io\.modelcontextprotocol\/.*)$/;
const CONTENT_MEMBERS = ["content", "contents", "messages"];
const NUMBER = /-?\d[\d.eE+-]*/y;
/** How many names, from the top, decide what a text is. Those above the last are no data themselves. */
const DECIDING_DEPTH = 3;

/**
 * The texts in valid JSON, in order, or `undefined` if there are too many. It reads what is written
 * and not what a parser makes of it, so a member that is there twice is seen twice. A member that it
 * does not know counts as data.
 */
export function textsIn(json: string): JsonText[] | undefined {
  const texts: JsonText[] = [];
  /** For each open object, the name of the member that is being read. Arrays add nothing. */
  const path: string[] = [];
  let message = -1;
  // Only a name near the top, or the end of an object there, can change this.
  let place = placeOf(path);

  function add(start: number, end: number, value: string): void {
    if (place === "protocol" || (place === "content" && isBinary(path.at(-1)!, value))) return;
    texts.push({ start, end, value, message });
  }

  for (let i = 0; i < json.length && texts.length <= MAX_TEXTS; i++) {
    const character = json[i]!;
    if (character === "{") {
      if (path.push("") === 1) message++;
    } else if (character === "}") {
      path.pop();
      if (path.length < DECIDING_DEPTH) place = placeOf(path);
    } else if (character === '"') {
      const end = closingQuote(json, i) + 1;
      const written = json.slice(i + 1, end - 1);
      const value: string = written.includes("\\") ? JSON.parse(`"${written}"`) : written;
      const isName = isBeforeColon(json, end);
      if (isName) path[path.length - 1] = value;
      if (isName && path.length <= DECIDING_DEPTH) place = placeOf(path);
      if (!isName || path.length >= DECIDING_DEPTH) add(i, end, value);
      i = end - 1;
    } else if (character === "-" || (character >= "0" && character <= "9")) {
      NUMBER.lastIndex = i;
      NUMBER.test(json);
      add(i, NUMBER.lastIndex, json.slice(i, NUMBER.lastIndex));
      i = NUMBER.lastIndex - 1;
    }
  }
  return texts.length > MAX_TEXTS ? undefined : texts;
}

function isBeforeColon(json: string, index: number): boolean {
  // Valid JSON has nothing below a space here but white space.
  while (json.charCodeAt(index) <= 0x20) index++;
  return json[index] === ":";
}

/** What the members at `path` hold: what the protocol needs, content such as images, or any data. */
function placeOf(path: string[]): "protocol" | "content" | "data" {
  const [part = "", member = "", inner = ""] = path;
  if (PROTOCOL_MEMBERS.has(part) || PROTOCOL_MEMBERS.has(member)) return "protocol";
  if (member === "_meta" && PROTOCOL_META.test(inner)) return "protocol";
  return CONTENT_MEMBERS.includes(member) ? "content" : "data";
}

/** An image or a file is not decoded, and a chance match in its Base64 would only spoil it. */
function isBinary(name: string, value: string): boolean {
  return (name === "data" || name === "blob") && !/[^A-Za-z\d+/=]/.test(value);
}
