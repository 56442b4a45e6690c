import { normalizeGroup } from "../../runtime/groups.ts";
import type { ToolRulesConfig } from "../config/types.ts";

/** A route's tool rules. */
export interface ToolAccess {
  /** Whether a member of `groups` may see and call a tool. */
  allows(tool: string, groups: readonly string[]): boolean;
  /** Whether callers may differ in the tools that they have. */
  isPersonal: boolean;
}

/** Gives a caller the tools in `allow` and those of their groups, and no others. */
export function createToolAccess({ allow, groups = {} }: ToolRulesConfig): ToolAccess {
  const open = new Set(allow);
  const grants = Object.entries(groups)
    .map(([group, tools]) => ({ group: normalizeGroup(group), tools: new Set(tools) }));

  return {
    allows: (tool, callersGroups) =>
      open.has(tool) ||
      grants.some(({ group, tools }) => tools.has(tool) && callersGroups.includes(group)),
    isPersonal: grants.length > 0,
  };
}
