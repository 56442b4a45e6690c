// Stands in for the realm and the tool server, as cheaply as it can: they are not what is measured.
import { readFileSync } from "node:fs";
import process from "node:process";
import { serve } from "../../runtime/serve.ts";

const EVENT_INTERVAL_MS = 100;

const keySet = readFileSync(process.argv[2]!, "utf8");
const smallAnswer = new TextEncoder().encode(
  '{"jsonrpc":"2.0","id":1,"result":{"content":[{"type":"text","text":"hello"}]}}',
);
const event = new TextEncoder().encode(
  'event: message\ndata: {"jsonrpc":"2.0","method":"notifications/resources/list_changed"}\n\n',
);

function events(): Response {
  let timer: ReturnType<typeof setInterval>;
  const body = new ReadableStream({
    start: (stream) => void (timer = setInterval(() => stream.enqueue(event), EVENT_INTERVAL_MS)),
    cancel: () => clearInterval(timer),
  });
  return new Response(body, { headers: { "content-type": "text/event-stream" } });
}

serve(async (request) => {
  if (request.url.endsWith("/certs")) return new Response(keySet);
  if (!request.headers.has("authorization")) return new Response(null, { status: 400 });
  if (request.method === "GET") return events();
  const call = await request.arrayBuffer();
  const headers = { "content-type": "application/json" };
  return new Response(call.byteLength < 1000 ? smallAnswer : call, { headers });
}, { host: "127.0.0.1", port: Number(process.env.PORT) });
