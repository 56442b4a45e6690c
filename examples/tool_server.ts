// A tool server on the official MCP package, which verifies every token again behind the gateway.
//
//   MCP_OIDC_ISSUER=https://auth.example/realms/main MCP_OIDC_AUDIENCE=chat-mcp \
//   MCP_OIDC_AUTHORIZED_PARTY=chat-client MCP_OIDC_WORKSPACE=ws-1 bun run examples/tool_server.ts
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { toStandardJsonSchema } from "@valibot/to-json-schema";
import * as v from "valibot";
import { protect } from "../mcp/mod.ts";
import { createProgramFetch } from "../runtime/outgoing/settings.ts";
import { runMain } from "../runtime/process.ts";
import { loadEnvironment } from "../runtime/program_environment.ts";
import { runService } from "../runtime/service.ts";
import { catchSignals } from "../runtime/signals.ts";
import { searchHandbook } from "./handbook.ts";

function createServer(): McpServer {
  const server = new McpServer({ name: "handbook", version: "1.0.0" });
  const annotations = { readOnlyHint: true };
  const shortText = v.pipe(v.string(), v.maxLength(1000));

  server.registerTool("search", {
    description: "Searches a sample staff handbook: leave, expenses, remote work and security.",
    inputSchema: toStandardJsonSchema(v.object({ query: shortText })),
    annotations,
  }, ({ query }) => {
    const pages = searchHandbook(query).map(({ title, text }) => `${title}: ${text}`);
    return answer(pages.join("\n\n") || "The handbook has nothing on that.");
  });

  server.registerTool("echo", {
    description: "Answers with the text that it is given.",
    inputSchema: toStandardJsonSchema(v.object({ text: v.string() })),
    annotations,
  }, ({ text }) => answer(text));

  server.registerTool("time", {
    description: "Tells the date and time, in UTC.",
    annotations,
  }, () => answer(new Date().toISOString()));

  return server;
}

function answer(text: string) {
  return { content: [{ type: "text" as const, text }] };
}

await runMain(() => {
  const environment = loadEnvironment();
  const fetch = createProgramFetch(environment);
  const program = { name: "handbook", defaultPort: 9000, fetch };
  return runService(environment, catchSignals(), program, ({ log }) => {
    const mcp = createMcpHandler(createServer);

    function handle(request: Request): Response | Promise<Response> {
      if (!["/mcp", "/mcp/"].includes(new URL(request.url).pathname)) {
        return refuse(404, "not found");
      }
      // Pages go through the gateway, which checks their origin and does not pass it on.
      if (request.headers.has("origin")) return refuse(403, "origin not allowed");
      return mcp.fetch(request);
    }

    const handler = protect(handle, { environment, fetch, log });
    environment.refuseMisspellings();
    return { fetch: handler, close: () => mcp.close() };
  });
});

function refuse(status: number, error: string): Response {
  return Response.json({ error }, { status });
}
