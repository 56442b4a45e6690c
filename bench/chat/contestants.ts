import { FETCH_LIMIT } from "../../runtime/fetch_slots.ts";
import { startLogin } from "../../server/auth/logins.ts";
import { fileUrl } from "../../server/store/database/connection.ts";
import { openDatabase } from "../../server/store/database/database.ts";
import { findCredentials } from "../../server/store/users.ts";
import { MODEL_URL } from "./backend.ts";
import { addUsers } from "./seed.ts";
import { type Running, type Runtime, scratch, start } from "./stage.ts";
import { asOperator } from "../../tests/support/acting.ts";

/** Something that streams a model's answers. */
export interface Relay {
  /** Sends a message as the user with this number. */
  send(message: string, user: number): Promise<Response>;
  /** The answer's text in one event's data, if any. */
  textOf(data: string): string | undefined;
}

/** The chat server, whose users are signed in. */
export type Gatehouse = Running & Relay & { cookies: string[] };

/** How a chat server differs from a new one with default settings. */
export interface Setup {
  /** How many users are signed in. Default: 150. */
  users?: number;
  /** A database to use, with its users. */
  path?: string;
  settings?: Record<string, string>;
}

function post(url: string, body: object, headers = {}): Promise<Response> {
  const json = { "content-type": "application/json" };
  return fetch(url, {
    method: "POST",
    body: JSON.stringify(body),
    headers: { ...json, ...headers },
  });
}

/** Starts the chat server. Each message begins a conversation. */
export async function gatehouse(runtime: Runtime, setup: Setup = {}): Promise<Gatehouse> {
  const { users = 150, path = scratch(), settings } = setup;
  const database = await openDatabase({ url: fileUrl(path) });
  if (!setup.path) await addUsers(database, users);
  const cookies: string[] = [];
  for (let user = 0; user < users; user++) {
    const { id, passwordHash } = (await findCredentials(database, `user${user}`))!;
    cookies.push(
      `chat_session=${await startLogin(asOperator(database), { userId: id, passwordHash })}`,
    );
  }
  await database.close();

  const server = await start(runtime, "../../server/main.ts", {
    DATABASE_URL: fileUrl(path),
    INFERENCE_BASE_URL: MODEL_URL,
    ...settings,
  });
  return {
    ...server,
    cookies,
    send: (message, user) =>
      post(`${server.origin}/api/chat`, { conversationId: crypto.randomUUID(), message }, {
        cookie: cookies[user % users],
      }),
    textOf: (data) => JSON.parse(data).content,
  };
}

/** Starts the chat server, to be asked at `/v1` with each user's personal key. */
export async function gatehouseV1(runtime: Runtime): Promise<Running & Relay> {
  const server = await gatehouse(runtime);
  const relays = await Promise.all(server.cookies.map(async (cookie) => {
    const made = await post(`${server.origin}/api/me/keys`, { name: "Benchmark" }, { cookie });
    return completions(`${server.origin}/v1`, {
      authorization: `Bearer ${(await made.json()).key}`,
    });
  }));
  return {
    ...server,
    textOf: direct.textOf,
    send: (message, user) => relays[user % relays.length]!.send(message, user),
  };
}

/** Starts a route that relays through Vercel's AI SDK. */
export async function aiSdk(runtime: Runtime): Promise<Running & Relay> {
  const server = await start(runtime, "peers/ai_sdk.mjs", { MODEL_URL });
  return {
    ...server,
    send: (content) => post(server.origin, { messages: [{ role: "user", content }] }),
    textOf: (data) => JSON.parse(data).delta,
  };
}

/** Starts Portkey's gateway, which does not stream on Deno. */
export async function portkey(): Promise<Running & Relay> {
  const server = await start("Bun", "peers/portkey.mjs");
  const headers = { "x-portkey-provider": "openai", "x-portkey-custom-host": MODEL_URL };
  return { ...server, ...completions(`${server.origin}/v1`, headers) };
}

/** Starts a relay that does nothing else, which shows what Bun itself costs. */
export async function bareRelay(): Promise<Running & Relay> {
  const server = await start("Bun", "peers/bare.mjs", { MODEL_URL, [FETCH_LIMIT]: "65535" });
  return { ...server, ...completions(server.origin) };
}

/** The model itself, with nothing in between. */
export const direct: Relay = completions(MODEL_URL);

function completions(baseUrl: string, headers = {}): Relay {
  const fields = { model: "stand-in", stream: true, stream_options: { include_usage: true } };
  return {
    send: (content) =>
      post(`${baseUrl}/chat/completions`, {
        ...fields,
        messages: [{ role: "user", content }],
      }, headers),
    textOf: (data) => JSON.parse(data).choices[0]?.delta.content,
  };
}
