// The chat server, a scanner, a gateway and a tool server behind it.
import { startRealm } from "../../demo/stand_ins/realm.ts";
import { startScanner } from "../../demo/stand_ins/scanner.ts";
import { registration, startGateway, toolClient } from "../../demo/tools.ts";
import { createGatewayKey } from "../../mcp/tokens/gateway_keys.ts";
import { READS, startChatWithTools, startToolServer } from "../support/tools.ts";

/** Starts them all. Both programs get `env`. `save` waits for approval, and has no gateway. */
export async function startStack(env, result = "Found it.") {
  const [client, key] = [toolClient(), createGatewayKey()];
  const realm = await startRealm({ clients: [client] });
  const scanner = startScanner();
  const tools = startToolServer({
    find: { ...READS, run: () => result },
    fail: { ...READS, run: () => Promise.reject(new Error(result)) },
  });
  const notes = startToolServer({ save: {} });
  const route = await registration(realm, { upstream: tools.url, key });
  const gateway = await startGateway({ routes: [route] }, { env });
  const url = `${gateway.url}/ws-1/chat/mcp`;
  const chat = await startChatWithTools([{ name: "notes", url: notes.url }], {
    ...env,
    ...scanner.env,
    MCP_URL: url,
    MCP_GATEWAY_API_KEY: key,
    MCP_TOKEN_URL: realm.tokenUrl,
    MCP_CLIENT_ID: client.id,
    MCP_CLIENT_SECRET: client.secret,
  });
  return {
    chat,
    gateway,
    tools,
    url,
    secrets: [key, client.secret],
    async [Symbol.asyncDispose]() {
      await Promise.all([chat.close(), gateway.stop()]);
      await Promise.all([realm.close(), scanner.close(), tools.close(), notes.close()]);
    },
  };
}
