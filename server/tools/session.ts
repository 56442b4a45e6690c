import { unlessAborted } from "../../sdk/core/time.ts";
import { SERVER } from "../audit/record.ts";
import { Failure, reasonOf } from "../errors.ts";
import type { Monitor } from "../monitoring/monitor.ts";
import type { Caller } from "../store/logins.ts";
import type { ToolLimits, ToolServerConfig } from "./config.ts";
import type { ToolConnection } from "./connection.ts";
import type { ClearedTool, ToolId } from "./definitions.ts";
import { byOfferedName } from "./names.ts";
import { failedOutput, readResult, type ToolOutput } from "./results.ts";
import { mayUseServer, mayUseTool, needsApproval } from "./rules.ts";
import { LIST_TIMEOUT_MS, type ToolServer, type ToolServices } from "./server.ts";

/** Someone who uses tools in a conversation. */
export interface ToolUser {
  caller: Caller;
  /** The servers that they have turned off there. */
  off: string[];
}

/** Whom a session is for. */
export interface SessionOptions {
  user: ToolUser;
  /** Reads the user again; `undefined` once their login has ended. */
  lookUpUser(): Promise<ToolUser | undefined>;
  ids: { conversationId: string; turnId: string };
  /** A server whose list must be a new one, because a call to it has been waiting. */
  listAnew?: string | undefined;
  signal: AbortSignal;
}

/** What may become of a call now: it is `free` to be made, it `asks` first, or it cannot be made. */
export type Standing = "free" | "asks" | "changed" | "withdrawn";

/** One user's tools, on protocol sessions that nobody else shares. */
export interface ToolSession extends Pick<ToolLimits, "maxRounds" | "maxResultLength"> {
  /** The tools, by names that model APIs accept. */
  tools: ReadonlyMap<string, ClearedTool>;
  /** The servers whose tools are missing, and why. */
  unavailable: { server: string; reason: string }[];
  /** Applies the rules as they are now, to the user as they are now. */
  check(id: ToolId): Promise<Standing>;
  /** Records a call that has been checked, and makes it. A failure of the tool is an output too. */
  call(id: ToolId, callId: string, input: Record<string, unknown>): Promise<ToolOutput>;
  /** Records that a call was declined because its user could not be asked. */
  decline(id: ToolId, callId: string): Promise<void>;
  close(): void;
}

/** What sessions are opened on. */
export interface SessionContext extends ToolServices {
  limits: ToolLimits;
  monitor: Monitor;
  /** The servers, as the last reload has left them. */
  servers(): ToolServer[];
}

/** With other servers to go on with, a turn waits less for a slow one. */
const SHORT_PATIENCE_MS = 2_000;

/** Lists a user's tools at all their servers at once, and opens the session. */
export async function openSession(
  context: SessionContext,
  { user, lookUpUser, ids, listAnew, signal }: SessionOptions,
): Promise<ToolSession> {
  const { limits: { maxRounds, maxResultLength, timeoutMs }, record, log, monitor } = context;
  let { caller } = user;
  const servers = context.servers().filter(({ config }) => isOn(config, user));
  const patienceMs = servers.length > 1 ? SHORT_PATIENCE_MS : LIST_TIMEOUT_MS;
  const unavailable: ToolSession["unavailable"] = [];
  const connections = new Map<ToolServer, ToolConnection>();

  async function listAt({ config, list }: ToolServer): Promise<ClearedTool[]> {
    try {
      const tools = await list(caller, config.name === listAnew ? "anew" : { patienceMs });
      return tools.filter(({ tool }) => mayUseTool(config, tool, caller));
    } catch (error) {
      unavailable.push({ server: config.name, reason: reasonOf(error) });
      return [];
    }
  }

  // Lists are shared between turns, so an abort ends the wait for them and cancels no request.
  const lists = await unlessAborted(Promise.all(servers.map(listAt)), signal);

  function find({ server, tool }: ToolId): { at: ToolServer; found: ClearedTool } | undefined {
    const index = servers.findIndex(({ config }) => config.name === server);
    const found = lists[index]?.find((listed) => listed.tool === tool);
    return found && { at: servers[index]!, found };
  }

  function entryOn({ server, tool }: ToolId, callId: string) {
    const details = { server, tool, callId };
    return { personId: caller.account.id, targetId: ids.conversationId, details };
  }

  async function check(id: ToolId): Promise<Standing> {
    const now = await lookUpUser();
    const listed = find(id);
    const config = context.servers().find(({ config }) => config.name === id.server)?.config;
    if (!now || !listed || !config) return "withdrawn";
    if (!isOn(config, now) || !mayUseTool(config, id.tool, now.caller)) return "withdrawn";
    if (listed.found.digest !== id.digest || listed.at.config.url !== config.url) return "changed";
    ({ caller } = now);
    return needsApproval(config, listed.found.definition) ? "asks" : "free";
  }

  async function call(id: ToolId, callId: string, input: Record<string, unknown>) {
    const actor = { kind: caller.via.kind, id: caller.account.id };
    await record.as(actor).write({ action: "tool.called", ...entryOn(id, callId) });
    const facts = { turnId: ids.turnId, server: id.server, tool: id.tool };
    return monitor.tool(facts, (meta) => send(id, input, meta));
  }

  async function send(id: ToolId, input: Record<string, unknown>, _meta?: Record<string, string>) {
    const { at, found: { definition } } = find(id)!;
    const inTime = AbortSignal.any([signal, AbortSignal.timeout(timeoutMs)]);
    try {
      if (!connections.has(at)) connections.set(at, await at.connect(caller, inTime));
      const { client, flooded } = connections.get(at)!;
      const result = await client.callTool({ name: id.tool, arguments: input, _meta }, {
        signal: AbortSignal.any([inTime, flooded]),
        timeout: 2 * timeoutMs,
        toolDefinition: definition,
      });
      return readResult(result);
    } catch (error) {
      signal.throwIfAborted();
      const cause = connections.get(at)?.flooded.reason ??
        (inTime.aborted ? new Failure("it did not answer in time") : error);
      // The list and the protocol session are dropped, as either may be what is out of date.
      connections.get(at)?.close();
      const wasSent = connections.delete(at);
      await at.forget(caller);
      const { server, tool } = id;
      log("warn", "tool call failed", {
        turnId: ids.turnId,
        server,
        tool,
        reason: reasonOf(error),
      });
      return failedOutput(cause, { wasSent });
    }
  }

  return {
    tools: byOfferedName(lists),
    unavailable,
    maxRounds,
    maxResultLength,
    check,
    call,
    decline: async (id, callId) =>
      void await record.as(SERVER).write({ action: "tool.declined", ...entryOn(id, callId) }),
    close: () => connections.forEach((connection) => connection.close()),
  };
}

function isOn(server: ToolServerConfig, { caller, off }: ToolUser): boolean {
  return mayUseServer(server, caller) && !off.includes(server.name);
}
