// Requests written straight to a socket, for what `fetch` is too well-mannered to do.

/** Writes all of `text`. Says whether the server took it, and did not hang up first. */
export async function write(socket, text) {
  const bytes = new TextEncoder().encode(text);
  try {
    for (let sent = 0; sent < bytes.length;) sent += await socket.write(bytes.subarray(sent));
    return true;
  } catch {
    return false;
  }
}

/** Sends a signed-in request such as `GET /api/me`, and gives its socket, unread. */
export async function send(rig, route, body = "", framing = `content-length: ${body.length}`) {
  const { host, hostname, port } = new URL(rig.server.url);
  const socket = await Deno.connect({ hostname, port: Number(port) });
  const cookie = `cookie: chat_session=${rig.client.cookies.get("chat_session")}`;
  await write(
    socket,
    [`${route} HTTP/1.1`, `host: ${host}`, cookie, framing, "", body].join("\r\n"),
  );
  return socket;
}

/** The status of the reply, or `undefined` when the server has hung up without one. */
export async function readStatus(socket) {
  const bytes = new Uint8Array(12);
  const length = await socket.read(bytes).catch(() => null);
  return length ? Number(new TextDecoder().decode(bytes).slice(9)) : undefined;
}
