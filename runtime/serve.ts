import { delay } from "./timing.ts";
import { httpOrigin } from "./urls.ts";

/** Answers one request. `peerAddress` gives the address at the other end of its connection. */
export type Handler = (request: Request, peerAddress: () => string) => Response | Promise<Response>;

/** Where to listen. Port 0 takes any free port. */
export interface Address {
  host: string;
  port: number;
}

/** A listening HTTP server. */
export interface Listener {
  /** Its origin, with the port that it really took. */
  url: string;
  /** Takes no more connections, and resolves when the open requests have been answered. */
  drain(): Promise<void>;
  /** Ends every connection at once. After `drain`, Deno can only wait for them to end. */
  close(): Promise<void>;
}

interface BunServer {
  port: number;
  pendingRequests: number;
  requestIP(request: Request): { address: string } | null;
  stop(closeConnections: boolean): Promise<void>;
}

declare const Bun: {
  serve(options: {
    hostname: string;
    port: number;
    idleTimeout: number;
    development: boolean;
    fetch(request: Request, server: BunServer): Response | Promise<Response>;
  }): BunServer;
};

const DRAIN_POLL_MS = 20;

/** Serves HTTP with the runtime's own server. */
export function serve(handler: Handler, address: Address): Listener {
  return typeof Deno === "undefined" ? serveOnBun(handler, address) : serveOnDeno(handler, address);
}

async function untilAnswered(pendingRequests: () => number): Promise<void> {
  do await delay(DRAIN_POLL_MS); while (pendingRequests() > 0);
}

function serveOnBun(handler: Handler, { host, port }: Address): Listener {
  const server = Bun.serve({
    hostname: host,
    port,
    // No idle time-out, because Bun's default cuts any stream that is quiet for ten seconds.
    idleTimeout: 0,
    // Development mode, Bun's default, would show source code to the caller when a handler throws.
    development: false,
    fetch: (request, server) => handler(request, () => server.requestIP(request)?.address ?? ""),
  });
  return {
    url: httpOrigin(host, server.port),
    async drain() {
      // `stop` resolves only when every socket has closed, even one that never sent a request.
      server.stop(false);
      await untilAnswered(() => server.pendingRequests);
    },
    close: () => server.stop(true),
  };
}

function serveOnDeno(handler: Handler, { host, port }: Address): Listener {
  let draining = false;
  let pendingRequests = 0;
  const settle = () => pendingRequests--;
  const closing = new AbortController();
  const server = Deno.serve(
    { hostname: host, port, signal: closing.signal, onListen() {} },
    (request, info) => {
      pendingRequests++;
      info.completed.then(settle, settle);
      return handler(request, () => info.remoteAddr.hostname);
    },
  );
  return {
    url: httpOrigin(host, server.addr.port),
    async drain() {
      draining = true;
      // `shutdown` also waits for the rest of a body whose request has been answered.
      server.shutdown();
      await untilAnswered(() => pendingRequests);
    },
    close() {
      // A draining server is not aborted, because Deno throws an uncaught error at an abort after
      // `shutdown`.
      if (!draining) closing.abort();
      return server.finished;
    },
  };
}
