import { isObject, parseExactly, parseJson } from "../json/values.ts";
import type { ToolAccess } from "./access.ts";

interface ToolList {
  tools: unknown[];
  cacheScope?: unknown;
}

/** A JSON-RPC response with only the allowed tools in any list. Other text comes back as it is. */
export function filterToolLists(
  json: string,
  { allows, isPersonal }: ToolAccess,
  groups: readonly string[],
): string {
  if (toolListsIn(parseJson(json)).length === 0) return json;

  const exact = parseExactly(json);
  for (const list of toolListsIn(exact)) {
    list.tools = list.tools
      .filter((tool) =>
        isObject(tool) && typeof tool.name === "string" && allows(tool.name, groups)
      );
    // The list is now this caller's, so no cache may show it to another.
    if (isPersonal && list.cacheScope === "public") list.cacheScope = "private";
  }
  return JSON.stringify(exact);
}

function toolListsIn(response: unknown): ToolList[] {
  return [response].flat()
    .map((message): unknown => isObject(message) && message.result)
    .filter((result): result is ToolList => isObject(result) && Array.isArray(result.tools));
}
