// The two ways in which replicas share a database.
import { startChat } from "./chat.ts";
import { startHrana } from "./hrana.ts";
import { temporaryFolder } from "./process.ts";

export const STORAGES = ["on one file", "over HTTP"];

/** An empty database: its `url`, the `fileUrl` behind that, and over HTTP the `hrana` stand-in. */
export async function createStorage(kind, token) {
  const folder = temporaryFolder();
  const fileUrl = `file:${folder.path}/chat.db`;
  const hrana = kind === "over HTTP" ? await startHrana(fileUrl, token) : undefined;
  return {
    folder: folder.path,
    url: hrana?.url ?? fileUrl,
    fileUrl,
    hrana,
    async [Symbol.asyncDispose]() {
      await hrana?.[Symbol.asyncDispose]();
      folder[Symbol.dispose]();
    },
  };
}

/** Two processes on one database. Clients sign in at `chat.server`; the second is `chat.other`. */
export async function startReplicas(kind, env = {}) {
  const storage = await createStorage(kind);
  const chat = await startChat({ ...env, DATABASE_URL: storage.url });
  const { close } = chat;
  return Object.assign(chat, {
    storage,
    other: await chat.replica(),
    close: () => close().finally(storage[Symbol.asyncDispose]),
  });
}
