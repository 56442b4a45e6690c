// Runs each example in the manual, and compares what it prints with its "// =>" lines.
import { assert, assertEquals } from "@std/assert";
import { relative } from "node:path";
import { ROOT, run, temporaryFolder } from "../support/process.ts";
import { examplesIn, startTenant } from "./examples.ts";

const SDK = new URL("../../sdk/mod.ts", import.meta.url);
const GUARD = new URL("../../sdk/guard/mod.ts", import.meta.url);

for (const page of ["docs/sdk.md", "docs/sdk-apis.md", "docs/guard-library.md"]) {
  const examples = examplesIn(page);

  Deno.test(`every example in ${page} is found`, () => {
    assert(examples.length > 0);
    assertEquals(examples.length, Deno.readTextFileSync(ROOT + page).split("```ts").length - 1);
  });

  for (const { heading, code, stdout } of examples) {
    Deno.test(`the example "${heading}" prints what ${page} says`, async () => {
      await using tenant = startTenant();
      using folder = temporaryFolder();
      const path = `${folder.path}/example.ts`;
      Deno.writeTextFileSync(
        path,
        code.replace("@gatehouse/stack/sdk", SDK.href).replace(
          "@gatehouse/stack/guard",
          GUARD.href,
        ),
      );
      assertEquals(await run(relative(ROOT, path), { env: tenant.env }), {
        code: 0,
        stdout,
        stderr: "",
      });
    });
  }
}
