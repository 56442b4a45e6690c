import { processEnvironment } from "../environment.ts";
import { isLoopback } from "../urls.ts";

/**
 * The longest that a connection may have been idle and still be used. Servers close idle ones after
 * as little as two seconds, and a request that meets that close cannot be sent again safely: it
 * looks just like one that the server carried out and then failed to answer.
 */
const MAX_IDLE_MS = 1_000;

/** The hosts of `isThisMachine`, as `NO_PROXY` spells them. Deno's `*` matches no IP address. */
const THIS_MACHINE = "localhost,127.0.0.0/8,::1,0.0.0.0";

/** Sends requests over a pool of connections of its own. */
type Pool = (input: RequestInfo | URL, init: RequestInit | undefined) => Promise<Response>;

/** How a pool connects. */
interface PoolOptions {
  /** Whether it ignores the proxy that the environment names. */
  direct: boolean;
  caCerts: string[];
}

declare const Bun: {
  FetchSession?: new (options: { proxy: false | undefined }) => { fetch: Pool; close(): void };
};

/**
 * Creates a `fetch` that uses no connection that its server may be about to close, and that reaches
 * this machine directly, whatever `HTTP_PROXY` says. It needs Deno or Bun 1.5; on any other runtime
 * it is the global `fetch`.
 *
 * @param caCerts Certificates in PEM form that Deno should trust besides its own.
 */
export function createFetch(caCerts: string[] = []): typeof fetch {
  const openPool = typeof Deno === "undefined" ? openBunPool : openDenoPool;
  let local: Pool | undefined;
  let remote: Pool | undefined;
  // Most requests go where the one before went, and then their URL need not be parsed.
  let last: { url: string; pool: Pool } | undefined;

  return (input, init) => {
    const url = input instanceof Request ? input.url : String(input);
    if (url !== last?.url) {
      const pool = isThisMachine(url)
        ? local ??= openPool({ direct: true, caCerts })
        : remote ??= openPool({ direct: false, caCerts });
      last = { url, pool };
    }
    return last.pool(input, init);
  };
}

/** The setting that names a proxy for `url`, if one does. `NO_PROXY` may still exempt its host. */
export function proxySettingFor(url: URL): string | undefined {
  if (isThisMachine(url)) return undefined;
  return [url.protocol === "https:" ? "HTTPS_PROXY" : "HTTP_PROXY", "ALL_PROXY"]
    .flatMap((name) => [name, name.toLowerCase()])
    .find(processEnvironment);
}

function isThisMachine(url: string | URL): boolean {
  const host = URL.parse(url)?.hostname ?? "";
  // Servers print 0.0.0.0 as their address, and people copy it.
  return isLoopback(host) || host === "0.0.0.0";
}

function openDenoPool({ direct, caCerts }: PoolOptions): Pool {
  const createClient = () => Deno.createHttpClient({ poolIdleTimeout: MAX_IDLE_MS, caCerts });
  const client = direct ? whileProxyIsBypassed(createClient) : createClient();
  return (input, init) => fetch(input, { ...init, client });
}

/** Deno has no option to go without the proxy, but a client reads `NO_PROXY` only as it is made. */
function whileProxyIsBypassed<T>(createClient: () => T): T {
  const { state } = Deno.permissions.querySync({ name: "env", variable: "NO_PROXY" });
  if (state !== "granted") return createClient();
  const original = processEnvironment("NO_PROXY");
  Deno.env.set("NO_PROXY", THIS_MACHINE);
  try {
    return createClient();
  } finally {
    if (original === undefined) Deno.env.delete("NO_PROXY");
    else Deno.env.set("NO_PROXY", original);
  }
}

function openBunPool({ direct }: PoolOptions): Pool {
  if (typeof Bun === "undefined" || !Bun.FetchSession) return (input, init) => fetch(input, init);
  const session = new Bun.FetchSession({ proxy: direct ? false : undefined });
  let emptiedAt = performance.now();

  return (input, init) => {
    // Bun's own idle time-out moves in steps of four seconds, so the pool is emptied from here.
    // `close` ends only idle connections, and the session stays usable.
    if (performance.now() - emptiedAt > MAX_IDLE_MS) {
      session.close();
      emptiedAt = performance.now();
    }
    return session.fetch(input, init);
  };
}
