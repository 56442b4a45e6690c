import { assertEquals, assertStringIncludes } from "@std/assert";
import { BUN, ROOT, run, temporaryFolder } from "../support/process.ts";

const PROGRAM = "tests/runtime/read_inputs.ts";

async function readKey(files) {
  using folder = temporaryFolder();
  for (const [name, text] of Object.entries(files)) {
    Deno.writeTextFileSync(`${folder.path}/${name}`, text);
  }
  return await run(PROGRAM, { cwd: folder.path });
}

Deno.test("a secret in .env is read whole", async () => {
  assertEquals((await readKey({ ".env": "\uFEFFKEY=a#b$c\r\n" })).stdout, "a#b$c\n");
});

Deno.test("a secret with an invisible character is refused", async () => {
  const { stderr } = await readKey({ ".env": "KEY_FILE=key", key: "abc\u200B\n" });
  assertStringIncludes(stderr, "KEY must be one line of text, with no invisible characters");
});

Deno.test("standard input loses its byte order mark, and has to be UTF-8", async () => {
  assertEquals((await run(PROGRAM, { args: ["-"], input: "\uFEFFcafé" })).stdout, "café\n");
  const { stderr } = await run(PROGRAM, { args: ["-"], input: Uint8Array.of(0x63, 0xe9) });
  assertStringIncludes(stderr, "send it as UTF-8");
});

Deno.test("a secret that Bun's own reader has altered is refused", { ignore: !BUN }, async () => {
  using folder = temporaryFolder();
  Deno.writeTextFileSync(`${folder.path}/.env`, "KEY=a$b");
  const command = new Deno.Command(BUN, { args: [ROOT + PROGRAM], cwd: folder.path });
  const { stderr } = await command.output();
  assertStringIncludes(new TextDecoder().decode(stderr), "Bun may have altered KEY");
});
