import {
  assertEquals,
  assertNotEquals,
  assertRejects,
  assertStringIncludes,
  assertThrows,
} from "@std/assert";
import { globSync } from "node:fs";
import fc from "fast-check";
import { ROOT } from "./support/process.ts";
import { checkProperty, chooseSeed, SEED } from "./support/properties.ts";

Deno.test("the seed is fresh, but fixed in CI, and TEST_SEED wins over both", () => {
  assertNotEquals([chooseSeed({}), chooseSeed({})], [chooseSeed({}), chooseSeed({})]);
  assertEquals(chooseSeed({ CI: "true", TEST_SEED: "" }), 1);
  assertEquals(chooseSeed({ CI: "true", TEST_SEED: "0" }), 0);
  assertThrows(() => chooseSeed({ TEST_SEED: "N" }), Error, "must be a whole number");
});

Deno.test("a property that fails names the seed that drew its cases", async () => {
  const replay = `TEST_SEED=${SEED}\n`;
  const error = assertThrows(
    () => checkProperty(fc.property(fc.nat(), () => false)),
    Error,
    replay,
  );
  assertStringIncludes(error.message, `{ seed: ${SEED}, `);
  const failing = fc.asyncProperty(fc.nat(), () => Promise.resolve(false));
  await assertRejects(() => checkProperty(failing), Error, replay);
});

Deno.test("every property takes its seed from checkProperty()", () => {
  const bypasses = (path) => /\bfc\.(assert|check)\(/.test(Deno.readTextFileSync(ROOT + path));
  const paths = globSync("tests/**/*.ts", { cwd: ROOT, exclude: ["**/node_modules"] });
  assertEquals(paths.filter(bypasses), ["tests/support/properties.ts"]);
});
