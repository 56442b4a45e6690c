import { assertEquals } from "@std/assert";
import fc from "fast-check";
import { parseRpcBody } from "../../../mcp/tools/messages.ts";
import { outlineOf } from "../../../mcp/tools/outline.ts";
import { checkProperty } from "../../support/properties.ts";

const encode = (text) => new TextEncoder().encode(text);
const PADDING = "x".repeat(1024);

Deno.test("an outline lacks the long arguments, and nothing else", () => {
  const noise = fc.jsonValue({ stringUnit: fc.constantFrom(...'a"\\{}[]:,é') });
  const call = fc.record({ value: noise, name: fc.string(), isLong: fc.boolean() });
  const property = fc.property(fc.array(call, { maxLength: 3 }), fc.nat(2), (calls, indent) => {
    const batch = (long) =>
      calls.map(({ value, name, isLong }) => ({
        params: { arguments: isLong ? long(value) : { a: "}" }, name },
        method: "tools/call",
      }));
    const json = JSON.stringify(batch((value) => ({ value, PADDING })), null, indent);
    assertEquals(JSON.parse(parseRpcBody(outlineOf(encode(json))).json), batch(() => ({})));
  });
  checkProperty(property, { numRuns: 300 });
});

Deno.test("the outline of a body that breaks off is not JSON either", () => {
  const json = JSON.stringify({ method: "ping", params: { a: { PADDING, b: '\\"' }, c: "d" } });
  for (let length = PADDING.length; length < json.length; length++) {
    assertEquals(parseRpcBody(outlineOf(encode(json.slice(0, length)))), undefined);
  }
});
