import { Client, StreamableHTTPClientTransport, type Tool } from "@modelcontextprotocol/client";
import type { LogFields } from "../../../runtime/log.ts";
import { VERSION } from "../../../runtime/version.ts";
import { isObject } from "../../json/values.ts";
import { sha256 } from "../../tokens/gateway_keys.ts";
import type { Endpoint } from "./endpoints.ts";
import { type Evidence, fetchNoting, STEP_TIMEOUT_MS, StepFailure } from "./evidence.ts";
import type { Plan, ToolList } from "./plan.ts";

/** Connects, lists the tools and calls the safe one, as an application would. Gives the list. */
export async function useTools(
  evidence: Evidence,
  label: string,
  { url, headers }: Endpoint,
  { call, stateless, fetch }: Plan,
): Promise<Tool[] | undefined> {
  let currentFacts: LogFields = {};
  function step<T>(name: string, action: () => Promise<T>) {
    return evidence.step(`${label}: ${name}`, (facts) => {
      currentFacts = facts;
      return action();
    });
  }

  const transport = new StreamableHTTPClientTransport(new URL(url), {
    requestInit: { headers },
    // The client also opens a stream by GET, in the background, which belongs to no step.
    fetch: (url, init = {}) =>
      fetchNoting(fetch, init.method === "POST" ? currentFacts : {}, url, init),
  });
  const client = new Client(
    { name: "gatehouse-check", version: VERSION },
    stateless ? { versionNegotiation: { mode: "auto" } } : {},
  );
  const limits = { timeout: STEP_TIMEOUT_MS };

  try {
    const connected = await step(stateless ? "server/discover" : "initialize", async () => {
      await client.connect(transport, limits);
      return currentFacts.revision = client.getNegotiatedProtocolVersion() ?? "unknown";
    });
    if (!connected) return undefined;

    const tools = await step("tools/list", async () => {
      const { tools } = await client.listTools(undefined, limits);
      currentFacts.tools = tools.length;
      if (tools.length === 0) throw new StepFailure("the tool list is empty");
      return tools;
    });
    if (!tools) return undefined;

    await step("tools/call", async () => {
      currentFacts.tool = call.name;
      if (!tools.some(({ name }) => name === call.name)) {
        throw new StepFailure("the tool is not listed");
      }
      const { isError } = await client.callTool(call, limits);
      if (isError) throw new StepFailure("the tool reported an error: check --arguments");
    });
    return tools;
  } finally {
    await transport.terminateSession().catch(() => {});
    await client.close();
  }
}

/** A list's names and digest, whatever the order of its tools and their fields. */
export async function summarize(tools: Tool[]): Promise<ToolList> {
  const sorted = tools.toSorted((a, b) => a.name < b.name ? -1 : 1);
  const canonical = JSON.stringify(sorted, (_name, value) => {
    if (!isObject(value)) return value;
    return Object.fromEntries(Object.keys(value).sort().map((name) => [name, value[name]]));
  });
  return { names: sorted.map(({ name }) => name), sha256: await sha256(canonical) };
}

/** Throws, naming the difference, unless `actual` is the `expected` list. */
export function compareTools(actual: ToolList, expected: ToolList): void {
  const changes = [
    ...actual.names.filter((name) => !expected.names.includes(name)).map((name) => `+${name}`),
    ...expected.names.filter((name) => !actual.names.includes(name)).map((name) => `-${name}`),
  ];
  if (changes.length > 0) throw new StepFailure(`the tool list differs: ${changes.join(" ")}`);
  if (expected.sha256 && expected.sha256 !== actual.sha256) {
    throw new StepFailure("a tool's description or schema differs");
  }
}
