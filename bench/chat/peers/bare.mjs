// The least that a relay on Bun can do: no login, no storage and no parsing, with a write every 40 ms.
import process from "node:process";

const { MODEL_URL, PORT } = process.env;
let beat;
const nextBeat = () => beat ??= Bun.sleep(40).then(() => beat = undefined);

async function* paced(reader) {
  for (let read; !(read = await reader.read()).done; await nextBeat()) yield read.value;
}

Bun.serve({
  hostname: "127.0.0.1",
  port: Number(PORT),
  idleTimeout: 0,
  async fetch(request) {
    if (request.method === "GET") return new Response();
    const init = { method: "POST", body: await request.text() };
    const { body, headers } = await fetch(`${MODEL_URL}/chat/completions`, init);
    const type = { "content-type": headers.get("content-type") };
    return new Response(ReadableStream.from(paced(body.getReader())), { headers: type });
  },
});
