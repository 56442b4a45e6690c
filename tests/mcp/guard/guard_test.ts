import { assert, assertEquals } from "@std/assert";
import fc from "fast-check";
import { maskJson } from "../../../mcp/guard/mask_json.ts";
import { encodeHeader } from "../../../mcp/tools/mirrored_headers.ts";
import { createGuard } from "../../../sdk/guard/mod.ts";
import { startPeopleRig } from "../people_rig.ts";
import { eventStream, readerOf, rpc } from "../rig.ts";
import { checkProperty } from "../../support/properties.ts";

const CARD = "4111 1111 1111 1111";
const call = (args) => rpc("tools/call", { name: "note", arguments: args });
const result = (text, id = 1) => ({
  jsonrpc: "2.0",
  id,
  result: { content: [{ type: "text", text }] },
});

Deno.test("a guarded route", async (t) => {
  const patterns = [{ name: "project", pattern: "APOLLO-\\d{4}", action: "block" }];
  await using rig = await startPeopleRig({ guard: { email: "flag", patterns } });
  const token = await rig.token("ann");
  const findings = () =>
    rig.logs.filter(({ message }) => message === "guard finding")
      .map((line) =>
        [line.subject, line.tool, line.in, line.kind, line.action, line.count].join(" ")
      );

  await t.step(
    "masks arguments, their headers and the result, and logs what it found",
    async () => {
      rig.answer = () => Response.json(result(`Paid by ${CARD} and ${CARD}`));
      const args = { text: `é ${CARD}`, to: "ann@mail.example" };
      const headers = { "mcp-param-text": encodeHeader(args.text), "mcp-param-to": args.to };
      const response = await rig.open(token, { message: call(args), headers });
      assertEquals(await response.json(), result("Paid by [CARD] and [CARD]"));
      const [seen] = rig.received;
      assertEquals(JSON.parse(seen.body), call({ ...args, text: "é [CARD]" }));
      assertEquals(seen.headers["mcp-param-text"], "=?base64?w6kgW0NBUkRd?=");
      assertEquals(seen.headers["mcp-param-to"], args.to);
      assertEquals(findings(), [
        "ann note request card mask 1",
        "ann note request email flag 1",
        "ann note response card mask 2",
      ]);
    },
  );

  await t.step("refuses a blocked argument, and what it cannot read", async () => {
    rig.received.length = 0;
    const message = [call({}), call({ deep: [{ text: "APOLLO-1969" }] })];
    assertEquals(await rig.outcome(token, { message }), [403, "blocked by the guard: project"]);
    assertEquals((await rig.outcome(token, { body: `{"a": NaN, "b": "${CARD}"}` }))[0], 400);
    assertEquals(rig.received, []);
  });

  await t.step("refuses a call that would write a mask over the real value", async () => {
    const write = (text) => rig.outcome(token, { message: [rpc("ping"), call({ file: [text] })] });
    for (const mask of ["[SECRET]", "[CARD]", "[PROJECT]"]) {
      const [status, error] = await write(`[INFO]\nkey=${mask}\n`);
      assertEquals([status, error.split(",")[0]], [403, `the call holds ${mask}`]);
    }
    assertEquals(rig.received, []);
    assertEquals(await write("[EMAIL] [INFO] [secret] [SECRET_1]"), [200]);
  });

  await t.step(
    "turns a blocked result into an error, and keeps the rest of its batch",
    async () => {
      rig.answer = () => Response.json([result("fine"), result("APOLLO-1969", 2)]);
      const error = { code: 403, message: "result blocked by the guard: project" };
      assertEquals(await (await rig.open(token)).json(), [result("fine"), {
        jsonrpc: "2.0",
        id: 2,
        error,
      }]);
    },
  );

  await t.step("guards each event as it comes, in a resumed stream too", async () => {
    for (const method of ["POST", "GET"]) {
      const stream = eventStream();
      rig.answer = () => stream.response;
      const event = (message) => `id: 7\ndata: ${JSON.stringify(message)}\n\n`;
      const progress = (message) => ({ method: "notifications/progress", params: { message } });
      stream.write(event(progress("at APOLLO-1969")));
      const reader = readerOf(await rig.open(token, { method }));
      assertEquals(await reader.next(), event(progress("at [PROJECT]")));
      for (const character of event(result(CARD))) stream.write(character);
      assertEquals(await reader.next(), event(result("[CARD]")));
      await reader.cancel();
    }
  });

  await t.step("masks errors, in JSON or not", async () => {
    rig.answer = () => Response.json({ id: 1, error: { code: -32603, message: `Bad ${CARD}` } });
    assertEquals((await (await rig.open(token)).json()).error.message, "Bad [CARD]");
    rig.answer = () => new Response(`Crashed on "${CARD}"`, { status: 500 });
    assertEquals(await (await rig.open(token)).text(), 'Crashed on "[CARD]"');
  });

  await t.step("refuses a message with more values than it reads", async () => {
    const values = Array(500_000).fill(1);
    assertEquals(await rig.outcome(token, { message: call({ values }) }), [
      413,
      "body has over 500000 values",
    ]);
    rig.answer = () => Response.json({ id: 1, result: { structuredContent: { values } } });
    assertEquals(await rig.outcome(token), [502, "answer too large to check"]);
  });

  await t.step("has logged no value", () => {
    assert(!/4111 |APOLLO|mail\.example/.test(JSON.stringify(rig.logs)));
  });

  await t.step("is closed by a pattern that cannot be compiled", async () => {
    rig.reload({ guard: { patterns: [{ name: "bad", pattern: "(?=a)" }] } });
    assertEquals(await rig.outcome(token), [500, "guard unavailable"]);
  });
});

const guard = createGuard();
const inArguments = (json) => `{"id":1,"params":{"name":"a","arguments":${json}}}`;

Deno.test("maskJson() finds a value however JSON holds it, and changes no other byte", () => {
  const cases = [
    [
      '{"password": "Tiger2031x", "n": 12345678901234567890.0}',
      '{"password": "[SECRET]", "n": 12345678901234567890.0}',
    ],
    ['{"password":"Tig\\"er2031x"}', '{"password":"[SECRET]"}'],
    ['{"file":"DB_PASSWORD=Tiger2031x\\nPORT=1"}', '{"file":"DB_PASSWORD=[SECRET]\\nPORT=1"}'],
    [
      '{"text":"{\\"password\\": \\"Tiger2031x\\"}"}',
      '{"text":"{\\"password\\": \\"[SECRET]\\"}"}',
    ],
    ['{"a":"\\u0034111111111111111","a":"x"}', '{"a":"[CARD]","a":"x"}'],
    ['{"id":4111111111111111}', '{"id":"[CARD]"}'],
    ['{"4111111111111111":[["4111111111111111"]]}', '{"[CARD]":[["[CARD]"]]}'],
    ['{"content":[{"data":"4111111111111111"}]}', '{"content":[{"data":"[CARD]"}]}'],
  ];
  for (const [written, masked] of cases) {
    assertEquals(maskJson(guard, inArguments(written)).json, inArguments(masked));
  }
});

Deno.test("maskJson() leaves what the protocol needs, and images", () => {
  const card = "4111111111111111";
  const json = JSON.stringify([
    { id: card, params: { cursor: card, requestState: card, _meta: { progressToken: card } } },
    { id: +card, result: { nextCursor: card, content: [{ type: "image", data: card }] } },
  ]);
  assertEquals(maskJson(guard, json).json, json);
});

Deno.test("maskJson() masks a card among any JSON, and only the card", () => {
  const noise = fc.jsonValue({ stringUnit: fc.constantFrom(...'a"\\{}[]:,é\n -') })
    .map((value) =>
      JSON.parse(JSON.stringify(value, (_, v) => typeof v === "number" ? 1.5e-7 : v))
    );
  const property = fc.property(noise, noise, fc.nat(2), (before, after, indent) => {
    const around = (text) => inArguments(JSON.stringify([before, { text }, after], null, indent));
    assertEquals(maskJson(guard, around(`pay ${CARD}`)).json, around("pay [CARD]"));
  });
  checkProperty(property, { numRuns: 300 });
});
