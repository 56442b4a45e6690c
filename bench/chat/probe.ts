// Times `GET URL` with `COOKIE`, 50 times a second, and prints each time in ms. This is a process
// of its own so that its figures do not include the wait for a benchmark that is busy with streams.
import process from "node:process";
import { serve } from "../../runtime/serve.ts";

const { URL, COOKIE, PORT } = process.env as Record<"URL" | "COOKIE" | "PORT", string>;

// On the clock, not after each answer: a stall must count for every request that it would delay.
setInterval(async () => {
  const startedAt = performance.now();
  const response = await fetch(URL, { headers: { cookie: COOKIE } });
  await response.arrayBuffer();
  console.log(response.ok ? performance.now() - startedAt : Infinity);
}, 20);
serve(() => new Response(), { host: "127.0.0.1", port: Number(PORT) });
