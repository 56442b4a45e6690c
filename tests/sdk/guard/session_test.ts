import { assert, assertEquals, assertThrows } from "@std/assert";
import fc from "fast-check";
import { marked } from "marked";
import { parse } from "../../../server/web/client/markdown/blocks.ts";
import { makeSamples } from "../../../bench/guard/samples.ts";
import { createGuard } from "../../../sdk/guard/mod.ts";
import { checkProperty, SEED } from "../../support/properties.ts";

const guard = createGuard();
const VALUE = "Tiger2031";
const sizes = fc.array(fc.integer({ min: 1, max: 12 }), { minLength: 1 });

function sessionWith(value = VALUE) {
  const session = guard.session();
  assertEquals(session.mask(`PASSWORD=${value}`).text, "PASSWORD=[SECRET_1]");
  return session;
}

function restoreInPieces(session, text, sizes, format) {
  const restorer = session.restorer(format);
  let restored = "";
  for (let at = 0, turn = 0; at < text.length; turn++) {
    restored += restorer.push(text.slice(at, at += sizes[turn % sizes.length]));
  }
  return restored + restorer.flush();
}

Deno.test("masking and then restoring gives the texts back, under any split", () => {
  const part = fc.oneof(
    fc.constantFrom(...makeSamples(2, SEED).map(({ text }) => text)),
    fc.constantFrom(
      "[SECRET_1]",
      "\\[SECRET\\_2\\]",
      "[TYPED_1]",
      "[CARD_",
      "1]",
      "[",
      "\\",
      " ",
      "\n",
    ),
    fc.string({ unit: "grapheme" }),
  );
  const texts = fc.array(fc.array(part).map((parts) => parts.join("")), { maxLength: 4 });
  checkProperty(
    fc.property(texts, sizes, (texts, sizes) => {
      const session = guard.session();
      const masked = texts.map((text) => session.mask(text).text);
      assertEquals(masked.map((text) => restoreInPieces(session, text, sizes, "text")), texts);
      const json = restoreInPieces(session, JSON.stringify(masked), sizes, "json");
      assertEquals(JSON.parse(json), texts);
    }),
    { numRuns: 500 },
  );
});

Deno.test("a value stays masked when it recurs without its name, in a resumed session too", () => {
  const first = guard.session();
  assertEquals(first.mask(`${VALUE}: password=${VALUE}`).text, "[SECRET_1]: password=[SECRET_1]");
  first.mask("[SECRET_2]");
  for (const session of [guard.session(JSON.parse(JSON.stringify(first))), first]) {
    assertEquals(
      session.mask(`Is ${VALUE} or Tiger\u200b2031 weak?`).text,
      "Is [SECRET_1] or [SECRET_3] weak?",
    );
  }
  assertThrows(() => guard.session({ issued: 1 }), TypeError, "Cannot resume");
});

Deno.test("a short value recurs only as a whole word", () => {
  assertEquals(sessionWith("mart").mask("smart mart").text, "smart [SECRET_1]");
});

Deno.test("a typed placeholder restores nothing, before or after that one is issued", () => {
  const early = guard.session();
  assertEquals(early.mask(`password=${VALUE} [SECRET_1]`).text, "password=[SECRET_2] [SECRET_1]");
  assertEquals(early.restore("[SECRET_1] [SECRET_9]"), "[SECRET_1] [SECRET_9]");

  const late = sessionWith();
  assertEquals(late.mask("[SECRET_1]"), { text: "[TYPED_1]", findings: [], blocked: false });
  assertEquals(late.restore("[TYPED_1]"), "[SECRET_1]");
  assertEquals(late.mask("[SECRET_1]", { fromModel: true }).text, "[SECRET_1]");
});

Deno.test("flagged values stay, and blocked ones are hidden and reported", () => {
  const session = createGuard({ email: "flag", card: "block" }).session();
  assertEquals(session.mask("a@example.org 4111111111111111"), {
    text: "a@example.org [CARD_1]",
    blocked: true,
    findings: [
      { kind: "email", start: 0, end: 13, action: "flag" },
      { kind: "card", start: 14, end: 30, action: "block", placeholder: "[CARD_1]" },
    ],
  });
});

Deno.test("text is held back only while a placeholder may be forming", () => {
  const restorer = sessionWith().restorer();
  const pieces = ["a [", "link] [C", " [SEC", "RET_1", "]", " [SECRET_X", " [SE"];
  assertEquals([...pieces.map(restorer.push), restorer.flush()], [
    "a ",
    "[link] [C",
    " ",
    "",
    VALUE,
    " [SECRET_X",
    " ",
    "[SE",
  ]);
  assertEquals(guard.session().restorer().push("a ["), "a [");
});

Deno.test("Markdown's escapes in a placeholder are tolerated", () => {
  const text = String.raw`\[SECRET\_1\] \[SECRET_1\] [SECRET\_1] \[SECRET\_1] AD\[SECRET_1]`;
  assertEquals(restoreInPieces(sessionWith(), text, [1]), `${`${VALUE} `.repeat(4)}AD\\${VALUE}`);
});

Deno.test("a value comes back in prose, in code and beside links", () => {
  for (
    const text of [
      "Use `postgres://user:§@db.example.org/app` or postgres://user:§@db/app",
      "```sh\ncurl https://user:§@example.org/?key=§\nrun[0](§)\n```\n**§**",
      "1. Run:\n   ```\n   curl https://example.org/?key=§\n   ```",
      "See [this](https://example.org/a_(b)) or <https://example.org> with § if a < b",
      "<password>§</password>",
      "If a<b, or it's [odd](\n\nThen use §",
      "<details>\n\n[odd](\n\nUse §</details>",
      "```\ncat <<EOF\nKEY=§\nEOF\n```",
    ]
  ) {
    assertEquals(
      sessionWith().restore(text.replaceAll("§", "[SECRET_1]")),
      text.replaceAll("§", VALUE),
    );
  }
});

Deno.test("a value never becomes part of an address, whatever Markdown is around it", () => {
  const link = fc.constantFrom(
    "https://e.test/?k=§",
    "HTTP://§.e.test",
    "www.e.test/§",
    "[a](//e.test/§)",
    "![a](\n//e.test/(x)§)",
    "[a](<//e.test/) §>)",
    "[a](/\\)§)",
    "[a](§)",
    "\n\n[r]: //e.test/§\n\n[r]",
    "\n\n> [r]:\n> <//e.test/ §>\n\n[r]",
    "<x-app:§>",
    "<§@e.test>",
    '<img alt=">" src="//e.test/ §">',
    "<img src='//e.test/a b§'>",
  );
  const noise = fc.constantFrom(
    "\n",
    "\n",
    "\n\n",
    "\r\n",
    "```",
    "\n```\n",
    "\n  ```\n",
    "\n~~~\n",
    "````",
    "`",
    " ",
    "    ",
    "- ",
    "\n- a\n",
    "> ",
    "<div>",
    "\n\\[ x^2",
    "\n\\]\n",
    "\n|-|\n",
    "|",
    "\\",
    "a",
    ")",
    "(",
    '"',
  );
  const session = sessionWith();
  const addresses = (text) =>
    marked.parse(text).match(/(?:href|src)=(?:"[^"]*"|'[^']*')/g)?.join() ?? "";
  let live = 0;
  checkProperty(
    fc.property(fc.array(noise), link, fc.array(noise), sizes, (before, link, after, sizes) => {
      const text = [...before, link.replace("§", "[SECRET_1]"), ...after].join("");
      const restored = restoreInPieces(session, text, sizes);
      assertEquals(restored, session.restore(text));
      assert(!addresses(restored).includes(VALUE), JSON.stringify(restored));
      const onThePage = JSON.stringify(parse(restored)).match(/"href":"(?:[^"\\]|\\.)*/g);
      assert(!onThePage?.join().includes(VALUE), JSON.stringify(restored));
      if (addresses(session.restore(text, "text")).includes(VALUE)) live++;
    }),
    { numRuns: 5000 },
  );
  assert(live > 1000, `only ${live} texts would have had a live link`);
});
