import { Buffer } from "node:buffer";
import { assertEquals, assertThrows } from "@std/assert";
import fc from "fast-check";
import { Content, MAX_CONTENT_CONTEXT_LENGTH, SecSdkException } from "../../sdk/mod.ts";
import { temporaryFolder } from "../support/process.ts";
import { checkProperty } from "../support/properties.ts";

const TWO_MIB = 2 * 1024 * 1024;

Deno.test("each part may be exactly as large as its limit, counted in bytes", () => {
  for (const part of ["prompt", "response", "codePrompt", "codeResponse"]) {
    const full = "é".repeat(TWO_MIB / 2);
    assertEquals(new Content({ [part]: full }).length, TWO_MIB);
    assertThrows(
      () => new Content({ [part]: `${full}a` }),
      SecSdkException,
      `${part} must be at most`,
    );
  }
  const context = "a".repeat(100 * 1024 * 1024);
  assertEquals(new Content({ context }).length, MAX_CONTENT_CONTEXT_LENGTH);
  assertThrows(
    () => new Content({ context: `${context}a` }),
    SecSdkException,
    "context must be at most",
  );
});

Deno.test("content with nothing to scan, or with a misspelt part, is refused", () => {
  assertThrows(() => new Content({}), SecSdkException, "needs something");
  assertThrows(() => new Content({ prompt: "", response: "" }), SecSdkException, "needs something");
  assertThrows(
    () => new Content({ toolEvent: {} }),
    SecSdkException,
    "toolEvent needs an input or an output",
  );
  assertThrows(
    () => new Content({ prompt: "a", respones: "b" }),
    SecSdkException,
    "respones is not a known field",
  );
  assertThrows(
    () => Content.fromJSON({ prompt: "a", codePrompt: "b" }),
    SecSdkException,
    "codePrompt is not a known field",
  );
});

Deno.test("a part can be changed, and a refused change leaves the content as it was", () => {
  const content = new Content({ prompt: "a" });
  const parts = {
    response: "r",
    context: "c",
    codePrompt: "p",
    codeResponse: "q",
    toolEvent: { input: "{}" },
  };
  Object.assign(content, parts, { prompt: undefined });
  assertThrows(() => content.response = "a".repeat(TWO_MIB + 1), SecSdkException, "response");
  for (const [name, part] of Object.entries(parts)) assertEquals(content[name], part);
  assertEquals([content.prompt, content.length], [undefined, 6]);
});

Deno.test("any content survives JSON, and knows its length in bytes", () => {
  const text = fc.tuple(fc.string({ unit: "binary", minLength: 1 }), fc.constantFrom(1, 9000)).map((
    [piece, times],
  ) => piece.repeat(times));
  const parts = fc.record({ prompt: text, codePrompt: text, codeResponse: text, context: text }, {
    requiredKeys: ["prompt"],
    noNullPrototype: true,
  });
  checkProperty(
    fc.property(parts, (given) => {
      const content = Content.fromJSON(JSON.parse(JSON.stringify(new Content(given))));
      for (const [name, part] of Object.entries(given)) assertEquals(content[name], part);
      assertEquals(content.length, new Blob(Object.values(given)).size);
    }),
    { numRuns: 50 },
  );
});

Deno.test("fromJSONFile() reads a file with a byte order mark, CRLF and nulls", () => {
  using folder = temporaryFolder();
  const path = `${folder.path}/content.json`;
  Deno.writeTextFileSync(path, '\ufeff{\r\n "code_prompt": "é",\r\n "response": null\r\n}\r\n');
  assertEquals(Content.fromJSONFile(path).toJSON(), { code_prompt: "é" });
});

Deno.test("fromJSONFile() names the file and what is wrong with it", () => {
  using folder = temporaryFolder();
  const path = `${folder.path}/content.json`;
  const read = () => Content.fromJSONFile(path);
  assertThrows(read, SecSdkException, "no such file");
  for (
    const [bytes, reason] of [
      [Buffer.from('{"prompt": "é"}', "latin1"), "not valid"],
      [Buffer.from('{"prompt": "a",}'), "position 15"],
      [Buffer.from('{"Prompt": "a"}'), "Prompt is not a known field"],
    ]
  ) {
    Deno.writeFileSync(path, bytes);
    assertThrows(read, SecSdkException, path);
    assertThrows(read, SecSdkException, reason);
  }
  Deno.truncateSync(path, 2 ** 28 + 1);
  assertThrows(read, SecSdkException, "over 256 MiB");
});
