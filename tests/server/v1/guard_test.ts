import { assertEquals } from "@std/assert";
import { delta, DONE, says } from "../../../demo/stand_ins/model.ts";
import { startScanner } from "../../../demo/stand_ins/scanner.ts";
import { startChat } from "../../support/chat.ts";
import {
  assertNoValue,
  CARD,
  ENV_FILE,
  KEY,
  MASKED_ENV_FILE,
  parrot,
  PASSWORD,
} from "../../support/guard.ts";
import { withKey } from "../../support/keys.ts";

const user = (content) => ({ role: "user", content });
const call = (input) => ({
  role: "assistant",
  tool_calls: [{ id: "a", type: "function", function: { name: "run", arguments: input } }],
});

/** A reply that calls a tool, one character of the arguments at a time. */
const spells = (json) => [
  delta({ tool_calls: [{ index: 0, id: "b", function: { name: "run", arguments: "" } }] }),
  ...[...json].map((text) => delta({ tool_calls: [{ index: 0, function: { arguments: text } }] })),
  delta({}, "tool_calls"),
  DONE,
];

for (const withService of [false, true]) {
  Deno.test(`the guard on /v1, ${withService ? "before the service" : "alone"}`, async (t) => {
    await using service = startScanner();
    await using chat = await startChat(withService ? service.env : {});
    const { model } = chat;
    const key = await withKey(await chat.signIn(), chat.url);
    /** The message that the caller gets, which is the same whether it is streamed or not. */
    async function replyTo(fields) {
      const [whole, streamed] = [await key.ask(fields), await key.stream(fields)]
        .map(({ choices: [{ message }] }) =>
          message.tool_calls?.[0].function.arguments ?? message.content
        );
      assertEquals(whole, streamed);
      return whole;
    }

    await t.step("masks a question, and restores the answer", async () => {
      model.reply = parrot;
      const text = `${ENV_FILE} ${key.key} [SEC`;
      assertEquals(await replyTo({ messages: [user(text)] }), text);
      assertEquals(model.requests.at(-1).messages, [user(`${MASKED_ENV_FILE} [SECRET_3] [SEC`)]);
    });

    await t.step("masks every text of a request, and records one finding a subject", async () => {
      model.reply = () => says("Fine");
      await key.ask({
        messages: [
          { role: "system", content: KEY },
          user([{ type: "text", text: CARD }]),
          call(`{"password": "${PASSWORD}", "card": 4111111111111111, "id": 1234567890123456789}`),
          { role: "tool", tool_call_id: "a", content: `Used ${PASSWORD}` },
        ],
        tools: [{ type: "function", function: { name: "run", description: KEY } }],
        documents: [{ text: KEY }],
      });
      assertEquals(
        model.requests.at(-1).messages[2],
        call('{"password": "[SECRET_2]", "card": "[CARD_2]", "id": 1234567890123456789}'),
      );
      const { rows } = await (await chat.signIn("admin")).get("/api/admin/findings");
      assertEquals(rows.slice(0, 2).map(({ subject, causes }) => [subject, ...causes]), [
        ["tool_result", "secret"],
        ["prompt", "card", "secret"],
      ]);
      assertNoValue([model.requests, service.scans, rows, chat.server.stdout]);
    });

    await t.step("restores tool arguments and JSON answers, escaped once", async () => {
      const pem = `-----BEGIN PRIVATE KEY-----\n${"MIIEvQ".repeat(10)}\n-----END PRIVATE KEY-----`;
      const messages = [user("Hi"), call(JSON.stringify({ file: pem })), user(`Copy ${pem}`)];
      model.reply = () => spells('{"file":"[SECRET_1]"}');
      assertEquals(JSON.parse(await replyTo({ messages })), { file: pem });
      assertEquals(model.requests.at(-1).messages.at(-1), user("Copy [SECRET_1]"));
      model.reply = () => says('{"file":"[SECRET', '_1]"}');
      const response_format = { type: "json_object" };
      assertEquals(JSON.parse(await replyTo({ messages, response_format })), { file: pem });
    });

    await t.step("masks a value before its name, in object arguments and in any id", async () => {
      model.reply = () => says("Fine");
      const parts = [`Is ${PASSWORD} good?`, ENV_FILE].map((text) => ({ type: "text", text }));
      await key.ask({ messages: [user(parts)] });
      await key.ask({ messages: [user("Hi"), call({ password: PASSWORD, id: KEY })] });
      assertEquals(
        model.requests.at(-1).messages[1],
        call('{"password":"[SECRET_1]","id":"[SECRET_2]"}'),
      );
      await key.ask({ metadata: { id: KEY }, documents: [{ name: CARD, required: [KEY] }] });
      assertNoValue([model.requests, service.scans]);
    });

    await t.step("masks a long history, and a long text within it", async () => {
      model.reply = () => says("Fine");
      const file = `${"A line of a log\n".repeat(withService ? 10 : 30_000)}Used ${PASSWORD}`;
      const steps = Array.from(
        { length: withService ? 2 : 500 },
        (_, line) => call(`{"line" : ${line}, "note": "${PASSWORD}"}`),
      );
      const messages = [user(file), ...steps, call(JSON.stringify({ file })), user(ENV_FILE)];
      await key.ask({ messages });
      const sent = model.requests.at(-1).messages;
      const [placeholder] = sent[0].content.match(/\[SECRET_\d\]/);
      assertEquals(
        JSON.stringify(sent.slice(0, -1)),
        JSON.stringify(messages.slice(0, -1)).replaceAll(PASSWORD, placeholder),
      );
    });

    await t.step("restores a function_call", async () => {
      model.reply = () => [
        delta({ function_call: { name: "run", arguments: "" } }),
        ...[...'{"key":"[SECRET_1]"}'].map((text) => delta({ function_call: { arguments: text } })),
        delta({}, "function_call"),
        DONE,
      ];
      for (const ask of [key.ask, key.stream]) {
        const [{ message }] = (await ask({ messages: [user(KEY)] })).choices;
        assertEquals(message.function_call, { name: "run", arguments: `{"key":"${KEY}"}` });
      }
    });

    await t.step("restores the input of a custom tool, which is no JSON", async () => {
      const piece = (custom, more) => delta({ tool_calls: [{ index: 0, custom, ...more }] });
      model.reply = () => [
        piece({ name: "shell", input: "" }, { id: "c", type: "custom" }),
        ...[..." use [SECRET_1] [SEC"].map((input) => piece({ input })),
        delta({}, "tool_calls"),
        DONE,
      ];
      const custom = { name: "shell", input: ` use ${KEY} [SEC` };
      const request = {
        messages: [user(KEY)],
        tools: [{ type: "custom", custom: { name: "shell" } }],
      };
      for (const ask of [key.ask, key.stream]) {
        const [{ message }] = (await ask(request)).choices;
        assertEquals(message.tool_calls, [{ id: "c", type: "custom", custom }]);
      }
      const earlier = { role: "assistant", tool_calls: [{ id: "c", type: "custom", custom }] };
      await key.ask({ messages: [user("Hi"), earlier] });
      assertNoValue([model.requests, service.scans]);
    });

    await t.step("records a history that is sent again once for each person", async () => {
      model.reply = () => says("Fine");
      const admin = await chat.signIn("admin");
      const count = async () => (await admin.get("/api/admin/findings")).total;
      const before = await count();
      for (const name of ["ann", "bo"]) {
        const { ask } = await withKey(await chat.signIn(name), chat.url);
        for (const text of [KEY, KEY, KEY, CARD]) await ask({ messages: [user(text)] });
      }
      assertEquals(await count(), before + 4);
    });

    await t.step("restores nothing in a link, or from another call", async () => {
      model.reply = () => says("https://example.com/[SECRET_1] [CARD_1]");
      assertEquals(
        await replyTo({ messages: [user(KEY)] }),
        "https://example.com/[SECRET_1] [CARD_1]",
      );
    });
  });
}
