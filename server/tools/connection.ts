import { Client, StreamableHTTPClientTransport, type Tool } from "@modelcontextprotocol/client";
import { sentOnce } from "../../runtime/body.ts";
import { describeRedirect, followRedirects } from "../../runtime/outgoing/redirects.ts";
import { isRepeatableMcpMethod, repeatIfDropped } from "../../runtime/outgoing/repeat.ts";
import { VERSION } from "../../runtime/version.ts";
import { Failure } from "../errors.ts";
import type { Authorize } from "./credentials/credential.ts";

/** An MCP client with a protocol session of its own. */
export interface ToolConnection {
  client: Client;
  /** Aborted when a reply is too large. A broken stream alone would leave its call waiting. */
  flooded: AbortSignal;
  close(): Promise<void>;
}

/** What a connection is made with. `signal` gives up on making it. */
export interface ConnectionOptions {
  authorize: Authorize;
  fetch: typeof fetch;
  signal: AbortSignal;
}

const MAX_REPLY_BYTES = 4_194_304;
const SESSION_END_TIMEOUT_MS = 2_000;

/** Connects in whichever generation of the protocol the server speaks. */
export async function connectToTools(
  url: string,
  { authorize, fetch, signal }: ConnectionOptions,
): Promise<ToolConnection> {
  const flood = new AbortController();
  let ownFailure: Failure | undefined;

  async function send(input: string | URL, init?: RequestInit): Promise<Response> {
    const isHarmless = !init?.body || isRepeatableMcpMethod(JSON.parse(init.body as string).method);
    const response = await authorize((credential) => {
      const headers = new Headers(init?.headers);
      for (const [name, value] of Object.entries(credential)) headers.set(name, value);
      const body = init?.body ? sentOnce(init.body as string) : undefined;
      return followRedirects(isHarmless ? repeatIfDropped(fetch) : fetch)(input, {
        ...init,
        headers,
        body,
      });
    });
    if (response.status >= 300 && response.status < 400) {
      await response.body?.cancel();
      throw new Failure(describeRedirect(response, input));
    }
    return limitSize(response, flood, init?.signal ?? undefined);
  }

  const transport = new StreamableHTTPClientTransport(new URL(url), {
    fetch: (input, init) =>
      send(input, init).catch((error) => {
        if (error instanceof Failure) ownFailure = error;
        throw error;
      }),
  });
  const client = new Client(
    { name: "gatehouse", version: VERSION },
    { versionNegotiation: { mode: "auto" } },
  );

  async function close(): Promise<void> {
    // Closing the client aborts the request that ends the session, should that get no answer.
    const timer = setTimeout(() => client.close(), SESSION_END_TIMEOUT_MS);
    await transport.terminateSession().catch(() => {});
    clearTimeout(timer);
    await client.close();
  }

  // The client's version probe does not heed a signal, but does end with its transport.
  const abandon = () => transport.close();
  signal.throwIfAborted();
  signal.addEventListener("abort", abandon);
  try {
    await client.connect(transport, { signal });
    return { client, flooded: flood.signal, close };
  } catch (error) {
    await client.close();
    // The client wraps what went wrong with its first request, such as a token that cannot be had.
    throw ownFailure ?? error;
  } finally {
    signal.removeEventListener("abort", abandon);
  }
}

/** Lists a server's tools, and closes the connection. `isShared` says that the list is everyone's. */
export async function listTools(
  { client, close }: ToolConnection,
  { isShared, signal }: { isShared: boolean; signal: AbortSignal },
): Promise<Tool[]> {
  const { tools } = await client.listTools(undefined, { signal }).finally(() => void close());
  // One person may have no tools, but a server for everyone that has none is broken.
  if (isShared && tools.length === 0) throw new Failure("the tool list is empty");
  // Of two tools with one name, only one definition can be the one that is run.
  return [...new Map(tools.map((tool) => [tool.name, tool])).values()];
}

function limitSize(response: Response, flood: AbortController, signal?: AbortSignal): Response {
  if (!response.body || response.status === 204) return response;
  let size = 0;
  const limited = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      size += chunk.length;
      if (size <= MAX_REPLY_BYTES) return controller.enqueue(chunk);
      flood.abort(new Failure("its reply is over the size limit"));
      controller.error(flood.signal.reason);
    },
  });
  // On Deno, the request's signal no longer reaches a body whose Response has been collected.
  return new Response(response.body.pipeThrough(limited, { signal }), response);
}
