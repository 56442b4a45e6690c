import type { Tool } from "@modelcontextprotocol/client";
import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import { PLACEHOLDER_IN_JSON } from "../../sdk/guard/masking/placeholders.ts";
import { type AuditRecord, SERVER } from "../audit/record.ts";
import { digest } from "../auth/tokens.ts";
import { Failure } from "../errors.ts";
import type { Policy } from "../scanning/policy.ts";
import { noteDefinitions } from "../store/tool_definitions.ts";
import { parseArguments } from "./arguments.ts";
import type { ToolServerConfig } from "./config.ts";

/** One definition of one server's tool. */
export interface ToolId {
  server: string;
  /** The server's own name for it. */
  tool: string;
  /** Changes with the definition, and with the server's address. */
  digest: string;
}

/** A tool whose definition a model may read. */
export interface ClearedTool extends ToolId, Wording {
  /** As the server gave it. */
  definition: Tool;
}

/** What a model reads of a tool. */
interface Wording {
  description?: string | undefined;
  inputSchema: Record<string, unknown>;
}

/** Gives those of a server's tools that the policy lets through. Throws if a scan gave no verdict. */
export type ClearTools = (
  tools: Tool[],
  options: { isShared: boolean; signal: AbortSignal },
) => Promise<ClearedTool[]>;

const MAX_DEFINITION_LENGTH = 65_536;
const MAX_KEPT_VERDICTS = 2_000;
const SCANS_AT_ONCE = 8;

/** Creates the judge of one server's definitions. Each is judged once, whoever is offered it. */
export function createClearTools(
  { name: server, url }: ToolServerConfig,
  { policy, record }: { policy: Policy; record: AuditRecord },
): ClearTools {
  const verdicts = new LRUCache<string, Promise<Wording | undefined>>({ max: MAX_KEPT_VERDICTS });
  const limit = pLimit(SCANS_AT_ONCE);
  const acting = record.as(SERVER);

  async function judge(id: ToolId, tool: Tool, signal: AbortSignal): Promise<Wording | undefined> {
    const { name, description, inputSchema } = tool;
    const text = JSON.stringify({ name, description, inputSchema });
    const note = (verdict: "blocked" | "masked", causes: string[]) =>
      acting.write({ action: "tool.screened", details: { ...id, verdict, causes } });
    if (text.length > MAX_DEFINITION_LENGTH) return void await note("blocked", ["too_long"]);

    const causes: string[] = [];
    const ids = { turnId: crypto.randomUUID(), conversationId: id.digest, userId: "gatehouse" };
    // A definition comes from a tool server and goes to a model, as a result does.
    const judgement = await policy.screening(ids, []).judge(
      { subject: "tool_result", text, tool: name },
      { signal, keep() {}, report: ({ detail }) => causes.push(...detail.causes ?? []) },
    );
    if (judgement.verdict === "failed") throw new Failure("its tools could not be scanned");
    if (judgement.verdict === "allowed") return { description, inputSchema };

    // These placeholders belong to no conversation, and must not pass for those of one.
    const masked = parseArguments(judgement.text?.replace(PLACEHOLDER_IN_JSON, "[hidden]") ?? "");
    const isUsable = masked?.name === name && typeof masked.inputSchema === "object";
    await note(isUsable ? "masked" : "blocked", causes);
    return isUsable ? masked as unknown as Wording : undefined;
  }

  function verdictOn(id: ToolId, tool: Tool, signal: AbortSignal): Promise<Wording | undefined> {
    let verdict = verdicts.get(id.digest);
    if (!verdict) {
      verdicts.set(id.digest, verdict = limit(judge, id, tool, signal));
      verdict.catch(() => verdicts.delete(id.digest));
    }
    return verdict;
  }

  function identify(tool: Tool): ToolId {
    const { name, description, inputSchema, annotations } = tool;
    const text = JSON.stringify([url, name, description, inputSchema, annotations], sortKeys);
    return { server, tool: name, digest: digest(text) };
  }

  return async (tools, { isShared, signal }) => {
    const ids = tools.map(identify);
    await noteDefinitions(acting, ids, isShared);
    const wordings = await Promise.all(ids.map((id, at) => verdictOn(id, tools[at]!, signal)));
    return wordings.flatMap((wording, at) =>
      wording ? { ...wording, ...ids[at]!, definition: tools[at]! } : []
    );
  };
}

/** Some servers write the keys of one definition in a new order each time. */
function sortKeys(_key: string, value: unknown): unknown {
  if (!value || typeof value !== "object" || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => a < b ? -1 : 1));
}
