import { assertEquals } from "@std/assert";
import deno from "../../deno.json" with { type: "json" };
import npm from "../../package.json" with { type: "json" };

Deno.test("deno.json and package.json describe the same package", () => {
  for (const field of ["name", "version", "license", "exports"]) {
    assertEquals(npm[field], deno[field]);
  }
});
