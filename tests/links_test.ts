// Follows every relative link of the Markdown files, and its anchor, as GitHub would.
import { assert, assertEquals } from "@std/assert";
import MarkdownIt from "markdown-it";
import { existsSync, globSync } from "node:fs";
import { dirname, join } from "node:path";
import { ROOT } from "./support/process.ts";

const markdown = new MarkdownIt();

function linksIn(page) {
  return markdown.parse(page, {}).flatMap(({ children }) => children ?? [])
    .map((token) => token.attrGet("href") ?? token.attrGet("src"))
    .filter((link) => link !== null && !URL.canParse(link));
}

/** GitHub's anchors: a heading in lower case without punctuation, and numbered if it recurs. */
function anchorsIn(page) {
  const tokens = markdown.parse(page, {});
  const slugs = tokens.filter((_, at) => tokens[at - 1]?.type === "heading_open")
    .map(({ children }) => children.map(({ content }) => content).join(""))
    .map((heading) => heading.toLowerCase().replace(/[^\p{L}\p{N}_ -]/gu, "").replaceAll(" ", "-"));
  return slugs.map((slug, at) => {
    const earlier = slugs.slice(0, at).filter((other) => other === slug).length;
    return earlier ? `${slug}-${earlier}` : slug;
  });
}

/** The links of the page at `path` that lead nowhere. `files` has `exists` and `read`. */
function brokenLinks(path, files) {
  return linksIn(files.read(path)).filter((link) => {
    const [name, anchor] = decodeURI(link).split("#");
    const target = name ? join(dirname(path), name) : path;
    return !files.exists(target) || (anchor && !anchorsIn(files.read(target)).includes(anchor));
  }).map((link) => `${path}: ${link}`);
}

Deno.test("every relative link in the Markdown files leads to a file and a heading", () => {
  const pages = globSync(["*.md", "{bench,demo,deploy,docs,examples,tests}/**/*.md"], {
    cwd: ROOT,
    exclude: ["**/node_modules"],
  });
  assert(pages.length > 20);
  const files = {
    exists: (path) => existsSync(ROOT + path),
    read: (path) => Deno.readTextFileSync(ROOT + path),
  };
  assertEquals(pages.flatMap((path) => brokenLinks(path, files)), []);
});

Deno.test("that check catches a missing file, picture or heading, also in a table", () => {
  const pages = {
    "docs/a.md": [
      "[1](../b.md#keys-and-v1) [2](../b.md#keys-and-v1-1) [3](https://example.com/c.md)",
      "[4](b.md) [5](#comment) ![6](c.png)",
      "| A |\n| - |\n| [7](../b.md#keys) |",
      "```sh\n# comment\n```",
    ].join("\n\n"),
    "b.md": "# Keys, and `/v1`\n\n## Keys and v1",
  };
  const files = { exists: (path) => path in pages, read: (path) => pages[path] };
  assertEquals(
    brokenLinks("docs/a.md", files),
    ["b.md", "#comment", "c.png", "../b.md#keys"].map((link) => `docs/a.md: ${link}`),
  );
});
