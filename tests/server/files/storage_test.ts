import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { says } from "../../../demo/stand_ins/model.ts";
import { sql } from "../../../server/store/database/sql.ts";
import { PASSWORD, startChat } from "../../support/chat.ts";
import { createClient } from "../../support/client.ts";
import { createFakeClock } from "../../support/fake_clock.ts";
import { docx, paragraph, pdf, textCell, xlsx } from "../../support/documents.ts";
import { attached, png, upload } from "../../support/files.ts";
import { createWorld } from "../../support/in_process.ts";
import { until } from "../../support/process.ts";
import { createStorage } from "../../support/replicas.ts";
import { conversationOf } from "../../support/turns.ts";

const DAY_MS = 86_400_000;
const MEGABYTE = 1_048_576;

const namesIn = async (database) =>
  (await database.read(sql`SELECT name FROM files ORDER BY name`)).map(({ name }) => name).join(
    " ",
  );

Deno.test("a running server's files", async (t) => {
  await using chat = await startChat({ CHAT_MAX_STORAGE_MB_PER_USER: "1" });
  chat.model.reply = () => says("Fine");
  const [user, other] = [await chat.signIn(), await chat.signIn()];

  await t.step("are read by their content, whatever their names", async () => {
    const contents = [
      pdf(["In a PDF"]),
      await docx(paragraph("In Word")),
      await xlsx({ A: [[textCell("In Excel")]] }),
    ];
    const files = await Promise.all(contents.map((content) => attached(user, "a.png", content)));
    await conversationOf(user).turn({ text: "Read", files: files.map(({ id }) => id) });
    assertMatch(chat.model.requests.at(-1).messages[1].content, /In a PDF.*In Word.*In Excel/s);
  });

  await t.step("download as they came, never as a page, and only for their owner", async () => {
    const page = "\uFEFF<script>alert(1)</script>\r\n";
    const { id, name } = await attached(user, 'ü"\r\n\u202Ex.html', page);
    assertEquals(name, 'ü" x.html');
    const reply = await user.fetch(`/api/files/${id}`);
    assertEquals(await reply.bytes(), new TextEncoder().encode(page));
    assertEquals(reply.headers.get("content-type"), "application/octet-stream");
    assertMatch(reply.headers.get("content-disposition"), /^attachment; filename="__ x.html"/);
    assertStringIncludes(reply.headers.get("content-security-policy"), "sandbox");
    for (const [method, view] of [["GET", ""], ["GET", "/preview"], ["DELETE", ""]]) {
      assertEquals((await other.call(method, `/api/files/${id}${view}`)).status, 404);
    }
    assertEquals((await upload(chat.client(), "a.txt", "Hi")).status, 401);
  });

  await t.step("download under their own type only if they are an image", async () => {
    await using world = await createWorld({ GATEHOUSE_CONFIG: `${chat.folder}/images.yaml` });
    Deno.writeTextFileSync(`${chat.folder}/images.yaml`, "models: [{ id: a, images: true }]");
    const owner = await (await world.start()).signIn();
    const types = [];
    for (const content of [png(), '<svg xmlns="http://www.w3.org/2000/svg"/>', pdf(["Hi"])]) {
      const { id } = await attached(owner, "a.png", content);
      types.push((await owner.call("GET", `/api/files/${id}`)).headers.get("content-type"));
    }
    assertEquals(types, ["image/png", "application/octet-stream", "application/octet-stream"]);
  });

  await t.step("keep within a storage limit, which deleting frees", async () => {
    const large = "x".repeat(0.4 * MEGABYTE);
    const replies = await Promise.all([1, 2, 3].map(() => upload(other, "a.txt", large)));
    assertEquals(replies.map(({ status }) => status).sort(), [201, 201, 413]);
    assertMatch(
      (await upload(other, "b.docx", await docx(paragraph(large)))).body.error,
      /1 MB of storage/,
    );
    const { usedBytes, limitBytes, files } = await other.get("/api/files");
    assertEquals([usedBytes, limitBytes], [2 * large.length, MEGABYTE]);
    await other.call("DELETE", `/api/files/${files[0].id}`);
    await attached(other, "c.txt", large);
  });

  await t.step("are in a backup", async () => {
    const { id } = await attached(user, "kept.txt", "Kept");
    const { stderr } = await chat.command(["backup", `${chat.folder}/copy.db`]);
    const restored = await chat.replica({ DATABASE_URL: `file:${chat.folder}/copy.db` });
    const client = createClient(restored.url);
    await client.logIn(user.me.username, PASSWORD);
    assertEquals(await client.get(`/api/files/${id}`), "Kept", stderr);
  });
});

Deno.test("a file of 20 MB goes to a libSQL server and back, and a larger one is refused", async () => {
  await using storage = await createStorage("over HTTP");
  await using world = await createWorld({ DATABASE_URL: storage.url });
  const user = await (await world.start()).signIn();
  const text = "é".repeat(10 * MEGABYTE);
  assertMatch((await upload(user, "a.txt", `${text}.`)).body.error, /limit of 20 MB/);
  assert(await user.get(`/api/files/${(await attached(user, "a.txt", text)).id}`) === text);
});

Deno.test("files go by expiry, deletion, retention and erasure, unless they are held", async () => {
  await using world = await createWorld({ CHAT_RETENTION_DAYS: "10" });
  const clock = createFakeClock();
  const server = await world.start({ clock });
  const signIn = (name) => server.signIn(name);
  async function send(name, file) {
    // Turns that end at the same moment wait for the clock, to share a write.
    clock.advance(1_000);
    await conversationOf(await signIn(name)).turn({ text: "Read", files: [file.id] });
  }
  const ids = {};
  const asAdmin = async (method, name, body) =>
    (await signIn("admin")).call(method, `/api/admin/users/${ids[name]}`, body);
  const leaves = (names) =>
    until(async () => (clock.advance(60_000), await namesIn(world.database) === names), names);
  world.model.reply = () => says("Fine");

  const files = {};
  for (const name of ["free", "held"]) {
    const user = await signIn(name);
    ids[name] = (await user.get("/api/me")).id;
    for (const fate of ["deleted", "resent", "sent", "unsent"]) {
      const file = files[`${name}-${fate}`] = await attached(user, `${name}-${fate}`, "Text");
      if (fate !== "unsent") await send(name, file);
    }
    if (name === "held") await asAdmin("PATCH", name, { onHold: true });
    await user.call("DELETE", `/api/files/${files[`${name}-deleted`].id}`);
    assertEquals((await user.get("/api/files")).count, 3);
  }
  const held = "held-deleted held-resent held-sent held-unsent";
  await leaves(`free-resent free-sent free-unsent ${held}`);
  clock.advance(7 * DAY_MS);
  await leaves(`free-resent free-sent ${held}`);
  await send("free", files["free-resent"]);
  clock.advance(5 * DAY_MS);
  await leaves(`free-resent ${held}`);
  await attached(await signIn("free"), "free-new", "Text");
  await asAdmin("DELETE", "free");
  assertEquals(await namesIn(world.database), held);
  await asAdmin("PATCH", "held", { onHold: false });
  clock.advance(DAY_MS);
  await leaves("");
  assertEquals(
    await world.database.read(sql`SELECT 1 FROM file_pieces UNION SELECT 1 FROM attachments`),
    [],
  );
});

Deno.test("an upload whose connection has died is given up, and the next one taken", async () => {
  await using world = await createWorld();
  const clock = createFakeClock();
  const user = await (await world.start({ clock })).signIn();
  const { promise: isRead, resolve: pull } = Promise.withResolvers();
  const dead = upload(user, "a.txt", new ReadableStream({ pull }, { highWaterMark: 0 }));
  await isRead;
  const next = attached(user, "a.txt", "Again");
  clock.advance(20_000);
  assertMatch((await dead).body.error, /cut short/);
  await next;
});
