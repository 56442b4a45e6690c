import { assertEquals } from "@std/assert";
import deno from "../../deno.json" with { type: "json" };
import npm from "../../package.json" with { type: "json" };

Deno.test("deno.json and package.json describe the same package", () => {
  for (const field of ["name", "version", "license"]) {
    assertEquals(npm[field], deno[field]);
  }
  // A git install has no lib/, so there Bun and the type checker take the sources.
  const exports = Object.entries(deno.exports).map(([name, source]) => {
    const built = source.replace(/^\.(.+)\.ts$/, "./lib$1");
    return [name, { types: [`${built}.d.ts`, source], bun: source, default: `${built}.js` }];
  });
  assertEquals(npm.exports, Object.fromEntries(exports));
});
