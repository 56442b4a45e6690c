// The chat route of the AI SDK's guides: `streamText`, sent on as a UI message stream.
import process from "node:process";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { streamText } from "ai";

const baseURL = process.env.MODEL_URL;
const model = createOpenAICompatible({ name: "bench", baseURL, includeUsage: true })("stand-in");

async function fetch(request) {
  if (request.method !== "POST") return new Response();
  const { messages } = await request.json();
  return streamText({ model, messages }).toUIMessageStreamResponse();
}

const address = { hostname: "127.0.0.1", port: Number(process.env.PORT) };
if (globalThis.Bun) Bun.serve({ ...address, fetch });
else Deno.serve(address, fetch);
