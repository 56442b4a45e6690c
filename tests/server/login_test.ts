import { assert, assertEquals, assertMatch, assertNotEquals } from "@std/assert";
import { sql } from "../../server/store/database/sql.ts";
import { PASSWORD, startChat } from "../support/chat.ts";
import { beginRequest } from "../support/sockets.ts";

const from = (address) => ({ headers: { "x-forwarded-for": address } });

Deno.test("local login", async (t) => {
  await using chat = await startChat({ TRUSTED_PROXIES: "1" });

  await t.step("sets a week's cookie, of which only a hash is stored", async () => {
    await chat.addUser("Ann");
    const client = chat.client();
    const { status, body, headers } = await client.logIn(" ANN ", PASSWORD);
    assertEquals([status, body], [200, { ok: true }]);
    assertMatch(
      headers.getSetCookie()[0],
      /^chat_session=[\w-]{43}; Max-Age=604800; Path=\/; HttpOnly; SameSite=Lax$/,
    );
    const { id, ...me } = await client.get("/api/me");
    assertMatch(id, /^[\da-f-]{36}$/);
    assertEquals(me, { username: "Ann", displayName: "", email: "", isAdmin: false });
    const stored = JSON.stringify(await chat.database.read(sql`SELECT * FROM sessions`));
    assert(stored.includes("token_hash") && !stored.includes(client.cookies.get("chat_session")));
  });

  await t.step("answers a wrong password, an unknown name and a disabled user alike", async () => {
    await chat.addUser("gone");
    await chat.command(["user", "disable", "gone"]);
    for (const [name, password] of [["admin", "wrong"], ["nobody", PASSWORD], ["gone", PASSWORD]]) {
      const { status, body, headers } = await chat.client().logIn(name, password);
      assertEquals([status, body, headers.getSetCookie()], [
        401,
        { error: "invalid credentials" },
        [],
      ]);
    }
  });

  await t.step("refuses a bad body without quoting it", async () => {
    const cases = [
      ['{"username":"a"}', "invalid body: password is missing"],
      ['{"username":"a","password":12345678}', "invalid body: password must be string"],
      ['{"username":"","password":"x"}', "invalid body: username must have 1 to 1024 characters"],
      ["username=a&password=secret", "invalid body: it is not JSON"],
      ["null", "invalid body: it must be Object"],
    ];
    for (const [body, error] of cases) {
      const reply = await chat.client().call("POST", "/api/auth/local-login", undefined, { body });
      assertEquals([reply.status, reply.body], [400, { error }]);
    }
  });

  await t.step("logout ends the login, and always succeeds", async () => {
    const client = await chat.signIn();
    const token = client.cookies.get("chat_session");
    for (const _ of [1, 2]) {
      const { body, headers } = await client.call("POST", "/api/auth/logout");
      assertEquals(body, { ok: true });
      assertMatch(headers.get("set-cookie"), /^chat_session=; Max-Age=0/);
    }
    client.cookies.set("chat_session", token);
    assertEquals((await client.call("GET", "/api/me")).status, 401);
  });

  await t.step("a request whose body comes after its login has ended is refused", async () => {
    const client = await chat.signIn();
    const body = JSON.stringify({ conversationId: crypto.randomUUID(), message: "Hi" });
    const cookie = `chat_session=${client.cookies.get("chat_session")}`;
    using request = await beginRequest(chat.url, "POST /api/chat", { cookie }, body.length);
    await client.call("POST", "/api/auth/logout");
    await request.send(body);
    assertEquals(await request.status(), 401);
  });

  await t.step("the Host header cannot choose the route", async () => {
    using request = await beginRequest(chat.url, "GET /api/me", { host: "a/healthz?" }, 0);
    assertEquals(await request.status(), 400);
  });

  await t.step("an expired login is refused", async () => {
    const client = await chat.signIn();
    await chat.database.write(sql`UPDATE sessions SET expires_at = ${Date.now() - 1}`);
    assertEquals((await client.call("GET", "/api/me")).status, 401);
  });

  await t.step("a guesser is throttled, and the user is not locked out", async () => {
    const known = await chat.signIn("target");
    const guesses = await Promise.all(Array.from(
      { length: 30 },
      // Only the last address is the proxy's word.
      (_, n) => chat.client().logIn("target", `guess ${n}`, from(`192.0.2.${n}, 192.0.2.200`)),
    ));
    const checked = guesses.filter(({ status }) => status === 401).length;
    assert(checked >= 10 && checked < 10 + navigator.hardwareConcurrency, `${checked} checked`);

    const locked = await chat.client().logIn("target", PASSWORD, from("192.0.2.200"));
    assertEquals(locked.status, 429);
    assert(Number(locked.headers.get("retry-after")) > 800);
    assertEquals((await chat.client().logIn("target", PASSWORD, from("192.0.2.9"))).status, 200);
    assertEquals((await known.logIn("target", PASSWORD, from("192.0.2.200"))).status, 200);

    const other = await chat.signIn("other");
    assertEquals((await other.logIn("target", PASSWORD, from("192.0.2.200"))).status, 429);
  });

  await t.step("an unknown name is throttled like a known one", async () => {
    const statuses = [];
    for (let n = 0; n < 11; n++) {
      statuses.push((await chat.client().logIn("no-such", "guess", from("192.0.2.201"))).status);
    }
    assertEquals(statuses, [...Array(10).fill(401), 429]);
  });

  await t.step("changing the password ends the other logins", async () => {
    const [here, elsewhere] = [await chat.signIn("cy"), await chat.signIn("cy")];
    const change = (currentPassword, newPassword) =>
      here.call("POST", "/api/me/password", { currentPassword, newPassword });
    assertEquals((await change("wrong", "café au lait")).status, 403);
    assertEquals((await change(PASSWORD, "short")).status, 400);
    assertEquals((await change(PASSWORD, "café au lait")).status, 200);
    assertEquals((await here.call("GET", "/api/me")).status, 200);
    assertEquals((await elsewhere.call("GET", "/api/me")).status, 401);
    assertEquals((await elsewhere.logIn("cy", "café au lait".normalize("NFD"))).status, 200);
    const [{ hash }] = await chat.database.read(
      sql`SELECT password_hash AS hash FROM users WHERE username = 'cy'`,
    );
    assertMatch(hash, /^pbkdf2-sha256\$600000\$[\w-]{22}\$[\w-]{43}$/);
  });

  await t.step("writes from another origin are refused", async () => {
    const { port } = new URL(chat.url);
    const status = async (headers) =>
      (await chat.client().logIn("admin", PASSWORD, { headers })).status;
    for (const origin of ["https://evil.example", "null", "http://localhost:1"]) {
      assertEquals(await status({ origin }), 403);
    }
    assertEquals(await status({ "sec-fetch-site": "cross-site" }), 403);
    assertEquals(await status({ origin: `http://localhost:${port}` }), 200);
    assertEquals(await status({ origin: chat.url }), 200);
  });

  await t.step("cookies are Secure under an https address", async () => {
    const replica = await chat.replica({ BASE_URL: "https://chat.example/" });
    const client = chat.client().at(replica.url);
    const logIn = (origin) => client.logIn("admin", PASSWORD, { headers: { origin } });
    assertMatch((await logIn("https://chat.example")).headers.getSetCookie()[0], /; Secure/);
    assertNotEquals((await logIn(replica.url)).status, 200);
  });
});
