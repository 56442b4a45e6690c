// Servers and callers that misbehave below the level of a fetch handler.
import { once } from "node:events";
import { createServer } from "node:http";

/** Puts a `node:net`, `node:http` or `node:https` server on loopback, for `await using`. */
export async function listenOn(server, scheme = "http") {
  const sockets = new Set();
  server.on("connection", (socket) => sockets.add(socket.on("error", () => {})));
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `${scheme}://127.0.0.1:${server.address().port}`,
    async [Symbol.asyncDispose]() {
      for (const socket of sockets) socket.destroy();
      await once(server.close(), "close");
    },
  };
}

/**
 * A server whose idle time-out always loses the race: it closes a connection that has been idle
 * for `idleMs` just as the next request arrives. `handled` has the bodies that it acted on.
 */
export async function startIdleCloser(idleMs) {
  const idleSince = new WeakMap();
  const handled = [];
  const server = createServer({ keepAliveTimeout: 0 }, async (request, response) => {
    const { socket } = request;
    if (performance.now() - idleSince.get(socket) >= idleMs) return socket.destroy();
    handled.push((await Array.fromAsync(request)).join(""));
    // The pause makes requests that were sent together take a connection each.
    setTimeout(() => {
      idleSince.set(socket, performance.now());
      response.end("ok");
    }, 20);
  });
  return Object.assign(await listenOn(server), { handled });
}

/** Sends the head of a request whose body has `length` bytes, and leaves the body to `send`. */
export async function beginRequest(url, line, headers, length) {
  const { hostname, port } = new URL(url);
  const socket = await Deno.connect({ hostname, port: Number(port) });
  const send = (text) => socket.write(new TextEncoder().encode(text));
  const fields = Object.entries({ host: hostname, "content-length": length, ...headers });
  await send(
    `${line} HTTP/1.1\r\n${fields.map((field) => `${field.join(": ")}\r\n`).join("")}\r\n`,
  );
  return {
    send,
    /** The status of the reply. */
    async status() {
      const start = new Uint8Array(12);
      await socket.read(start);
      return Number(new TextDecoder().decode(start).slice(-3));
    },
    [Symbol.dispose]: () => socket.close(),
  };
}
