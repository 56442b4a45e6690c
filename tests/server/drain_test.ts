import { assertEquals } from "@std/assert";
import { sleep } from "../../demo/stand_ins/model.ts";
import { startChat } from "../support/chat.ts";
import { withKey } from "../support/keys.ts";
import { BUN, until } from "../support/process.ts";
import { beginRequest } from "../support/sockets.ts";

Deno.test("a half-sent body does not hold the drain, and is told to come again", async () => {
  await using chat = await startChat({ DRAIN_SECONDS: "3600" });
  const [user, other] = [await chat.signIn(), await chat.signIn()];
  const { key } = await withKey(user, chat.url);
  async function begin(path, { cookies }) {
    const cookie = `chat_session=${cookies.get("chat_session")}`;
    const headers = { cookie, authorization: `Bearer ${key}` };
    const request = await beginRequest(chat.url, `POST ${path}`, headers, 20);
    await request.send("{");
    return request;
  }
  using login = await begin("/api/auth/local-login", user);
  using call = await begin("/v1/chat/completions", user);
  using stalled = await begin("/api/files?name=a.txt", user);
  using slow = await begin("/api/files?name=b.txt", other);
  await user.get("/api/me");

  chat.server.signal("SIGTERM");
  // Only Bun goes on reading bodies while it drains.
  for (let sent = 1; BUN && sent < 20; sent++) await sleep(200).then(() => slow.send("x"));
  const statuses = await Promise.all([login, call, stalled, slow].map(({ status }) => status()));
  assertEquals(statuses, [503, 503, 503, BUN ? 201 : 503]);
  await until(() => !chat.server.running, "the exit");
});
