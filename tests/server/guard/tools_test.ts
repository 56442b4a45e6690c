import { assertEquals } from "@std/assert";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { listen } from "../../../demo/stand_ins/listen.ts";
import { calls } from "../../../demo/stand_ins/model.ts";
import { startRealm } from "../../../demo/stand_ins/realm.ts";
import { startScanner } from "../../../demo/stand_ins/scanner.ts";
import { toolClient } from "../../../demo/tools.ts";
import { adminViews, assertNoValue, CARD, KEY, parrot, PASSWORD } from "../../support/guard.ts";
import { createWorld } from "../../support/in_process.ts";

Deno.test("the guard and tools", async (t) => {
  let text = "";
  const bodies = [];
  const handler = createMcpHandler(() => {
    const mcp = new McpServer({ name: "files", version: "1" });
    mcp.registerTool("read", {}, () => ({ content: [{ type: "text", text }] }));
    return mcp;
  });
  await using tools = listen(async (request) => {
    bodies.push(await request.clone().text());
    return handler.fetch(request);
  });
  const client = toolClient();
  await using realm = await startRealm({ clients: [client] });
  await using service = startScanner();
  await using world = await createWorld({
    MCP_URL: tools.url,
    MCP_TOKEN_URL: realm.tokenUrl,
    MCP_CLIENT_ID: client.id,
    MCP_CLIENT_SECRET: client.secret,
  });
  const { model } = world;
  model.reply = (body) =>
    body.messages.at(-1).role === "user"
      ? calls("read", { path: body.messages.at(-1).content })
      : parrot(body);
  const server = await world.start();
  const [user, admin] = [await server.signIn(), await server.signIn("admin")];
  const lastSent = () => model.requests.at(-1).messages.at(-1).content;

  await t.step(
    "a result is masked for all but the owner, and a call that would reveal a value is declined",
    async () => {
      text = `It holds ${CARD}`;
      const turn = await user.say("Read");
      assertEquals([lastSent(), turn.text], ["It holds [CARD_1]", text]);
      await user.say(KEY, turn.id);
      const activity = await user.get(`/api/conversations/${turn.id}/activity`);
      assertEquals(activity.flatMap((action) => action.result ?? action.allow ?? []), [
        text,
        false,
      ]);
      assertNoValue([bodies, model.requests, await adminViews(admin, turn.id)]);
    },
  );

  await t.step("a password from before the guard is hidden in views without its name", async () => {
    text = `Signed in with ${PASSWORD}`;
    const unguarded = (await world.start({ GUARD: "off" })).as(user);
    const { id } = await unguarded.say("Read");
    const { body } = await user.call("POST", `/api/conversations/${id}/share`, { tools: true });
    const readCopy = () => admin.get(`/api/shared/${body.token}`);
    await readCopy();
    await unguarded.say(`DB_PASSWORD=${PASSWORD}`, id);
    // The second reading goes by what the first has surveyed.
    const [first, second] = [await readCopy(), await readCopy()];
    assertNoValue(first);
    assertEquals(second, first);
    assertNoValue(await adminViews(admin, id));
  });

  await t.step("a shared copy has calls and results only on request, and masked", async () => {
    text = `It holds ${CARD}`;
    const { id } = await user.say("Read");
    async function sharedParts(includes) {
      const { body } = await user.call("POST", `/api/conversations/${id}/share`, includes);
      const { parts } = (await admin.get(`/api/shared/${body.token}`)).messages[1];
      return parts.map((part) => part.arguments ?? part.result ?? part.text);
    }
    const masked = "It holds [CARD_1]";
    assertEquals(await sharedParts({}), [masked]);
    assertEquals(await sharedParts({ tools: true }), ['{"path":"Read"}', masked, masked]);
  });

  await t.step(
    "a value that straddles a result's cut is masked, by guard or by service",
    async () => {
      text = `${"x".repeat(15_981)} ${CARD} ${"y".repeat(500)}`;
      await user.say("Read");
      assertEquals(lastSent().slice(15_981), " [CARD_1] yyyyyyyyy\n[the rest was cut]");
      await (await world.start({ ...service.env, GUARD: "off" })).as(user).say("Read");
      assertEquals(lastSent().slice(15_981), ` ${"X".repeat(18)}\n[the rest was cut]`);
    },
  );
});
