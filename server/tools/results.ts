import { type CallToolResult, SdkHttpError } from "@modelcontextprotocol/client";
import { Failure } from "../errors.ts";
import { storable } from "../text.ts";

/** What a call gave, as text for a model. */
export interface ToolOutput {
  text: string;
  failed: boolean;
}

/** The whole text of a result. It is cut only once it has been scanned. */
export function readResult(result: CallToolResult): ToolOutput {
  const pieces = result.content.map((piece) => {
    if (piece.type === "text") return piece.text;
    if (piece.type === "resource_link") return piece.uri;
    if (piece.type === "resource" && "text" in piece.resource) return piece.resource.text;
    return `[${piece.type} left out]`;
  });
  // A server should repeat its structured content as text, but many give only a summary there.
  const data = JSON.stringify(result.structuredContent);
  if (data && !pieces.some((piece) => repeats(piece, data))) pieces.push(data);
  const text = pieces.join("\n") || "[no result]";
  return { text: storable(text), failed: result.isError === true };
}

/** Whether `text` says all that the JSON `data` does. FastMCP wraps a plain value as `{result}`. */
function repeats(text: string, data: string): boolean {
  let value: unknown = text;
  try {
    value = JSON.parse(text);
  } catch {
    // Text that is not JSON stands for itself.
  }
  const forms = [value, { result: value }, { result: text }];
  return forms.some((form) => JSON.stringify(form) === data);
}

/** What a model is told of a call that gave no result. It must not take a lost reply for a refusal. */
export function failedOutput(error: Error, { wasSent }: { wasSent: boolean }): ToolOutput {
  // A JSON-RPC error, whose code is negative, is about this call. Others would describe our network.
  const isRpcError = "code" in error && Number(error.code) < 0;
  const isRefusal = isRpcError || (error instanceof SdkHttpError && error.status < 500);
  const reason = isRpcError || error instanceof Failure ? error.message : "it cannot be used now";
  const doubt = wasSent && !isRefusal ? ". The call may or may not have taken effect." : "";
  return { text: storable(`the tool failed: ${reason}${doubt}`), failed: true };
}
