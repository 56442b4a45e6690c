// Holds docs/security.md against the suite: each promise is an item of a list, with its tests under it.
import { assert, assertEquals } from "@std/assert";
import { existsSync } from "node:fs";
import { ROOT } from "./support/process.ts";

/** What is wrong with a page's promises. `read` gives the source of a test file. */
function faultsIn(page, read) {
  return page.match(/^- .*(\n .*)*/gm).flatMap((item) => {
    const [promise, ...tests] = item.split("\n  - ").map((text) => text.replace(/\s+/g, " "));
    if (tests.length === 0) return [`No test: ${promise}`];
    return tests.filter((link) => {
      const [, name, path] = /^\[(.+)\]\(\.\.\/(tests\/.+_test\.ts)\)$/.exec(link) ?? [];
      return !path || !namesIn(read(path)).includes(name);
    }).map((link) => `No such test: ${link}`);
  });
}

/** The names of a file's tests and steps, with "…" for a part that varies. */
function namesIn(source) {
  return [...source.matchAll(/(?:(?:[tT]est|step)\(\s*|^\s+async )(["`])(.+?)\1[,(]/gm)]
    .map(([, , name]) => name.replace(/\$\{.+?\}/g, "…"));
}

Deno.test("each promise of the security model names tests that exist", () => {
  const page = Deno.readTextFileSync(`${ROOT}docs/security.md`);
  assert(page.match(/^- /gm).length > 50);
  const read = (path) => existsSync(ROOT + path) ? Deno.readTextFileSync(ROOT + path) : "";
  assertEquals(faultsIn(page, read), []);
});

Deno.test("that check catches a promise without a test, and a test that is gone or ignored", () => {
  const page = "- Safe.\n  - [is safe](../tests/a_test.ts)";
  assertEquals(faultsIn(page, () => 'Deno.test("is safe", run)'), []);
  for (const source of ["", 'Deno.test("is safer", run)', 'Deno.test.ignore("is safe", run)']) {
    assertEquals(faultsIn(page, () => source).length, 1);
  }
  assertEquals(faultsIn("- Safe.", () => ""), ["No test: - Safe."]);
});
