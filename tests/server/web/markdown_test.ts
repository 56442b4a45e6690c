import { assertEquals } from "@std/assert";
import fc from "fast-check";
import { parse } from "../../../server/web/client/markdown/blocks.ts";
import { checkProperty } from "../../support/properties.ts";

/** Content in the manner of HTML, with the properties that are named. */
function written(content, names) {
  if (typeof content === "string") return content;
  const { tag, props, children } = content;
  const shown = names.map((name) => name in props ? ` ${name}=${props[name]}` : "").join("");
  return `<${tag}${shown}>${children.map((child) => written(child, names)).join("")}</>`;
}

const shown = (text, ...names) => parse(text).map((block) => written(block, names)).join("");

function assertLines(cases, ...names) {
  for (const [text, expected] of cases) assertEquals(shown(text, ...names), `<p>${expected}</>`);
}

const assertAsWritten = (...texts) => assertLines(texts.map((text) => [text, text]));

Deno.test("ranges, products, wildcards and names keep their marks", () => {
  assertAsWritten(
    "3~5 days or 10~20 hours, 3~~5 or 10~~20",
    "2*pi*r, 2*π*r, (a+b)*(c+d)*e, x**2 + y**2, 长*宽*高",
    "*.js,*.ts and src/*/a/*.ts",
    "**/*.ts or src/**/a and lib/**/b",
    "COUNT(*), SUM(*) and .*foo.*",
    "* * * * * run",
    "snake_case_name and __init__.py",
  );
  assertLines([
    [
      "~~gone~~ *a* **b** __c d__ **.NET**",
      "<del>gone</> <em>a</> <strong>b</> <strong>c d</> <strong>.NET</>",
    ],
    ["*so 2*3 is*", "<em>so 2*3 is</>"],
    ["***both*** (**a**) **b**s", "<em><strong>both</></> (<strong>a</>) <strong>b</>s"],
  ]);
});

Deno.test("a backslash stays, unless it escapes a mark", () => {
  assertAsWritten(
    String.raw`C:\Users\me\.ssh and C:\Program Files\_old\*.txt`,
    String.raw`\\server\share\$RECYCLE and ..\_build`,
    String.raw`%APPDATA%\.config, \d+\.\d+ and say \"hi\"`,
  );
  assertLines([
    [String.raw`1\. \*a\* b\_c \$5 \[1\]`, "1. *a* b_c $5 [1]"],
    ["ls \\\n-l **C:\\dir\\**", "ls \\<br></>-l <strong>C:\\dir\\</>"],
  ]);
});

Deno.test("emphasis needs no space in any script", () => {
  assertLines([
    ["**注意：**请", "<strong>注意：</>请"],
    ["これは**「重要」**です", "これは<strong>「重要」</>です"],
    ["**스크립트(script)**는", "<strong>스크립트(script)</>는"],
    ['API**重要**的**"x"**和~~旧。~~新', 'API<strong>重要</>的<strong>"x"</>和<del>旧。</>新'],
    ["**Note:**text", "<strong>Note:</>text"],
    ["ו**מודגש**", "ו<strong>מודגש</>"],
  ]);
});

Deno.test("formulas are found, and prices and variables are not", () => {
  for (
    const formula of [
      "$a*b + c*d$",
      "\\(x^2\\)",
      "$5x$",
      "$O(n log n)$",
      "$ \\pi $",
      "$$a_1$$",
      "\\[a=b\\]",
    ]
  ) {
    assertLines([[
      `So ${formula}, 即${formula}是`,
      `So <formula>${formula}</>, 即<formula>${formula}</>是`,
    ]]);
  }
  for (const formula of ["$$\na\n=\n- b\n$$", "\\[\nx\n\\]", "\\begin{align}\na\n\\end{align}"]) {
    assertEquals(shown(`So:\n${formula}\nthen`), `<p>So:</><formula>${formula}</><p>then</>`);
  }
  for (const formula of ["$$\n\na\n\n= b\n\n$$", "\\[\nx\n\ny\n\\]"]) {
    assertEquals(shown(formula), `<formula>${formula}</>`);
  }
  assertEquals(shown("$$\n\nLet it be $x_1$\n\n$$\ny\n$$").match(/<formula>[^<]*/g), [
    "<formula>$x_1$",
    "<formula>$$\ny\n$$",
  ]);
  assertAsWritten(
    "$5 and $8",
    "$5-$8, or $5/$6",
    "from $5 to 10$ each",
    "5 $ or 8 $",
    "(was $1,500); now 20$/month",
    "US$5 and A$ 6",
    "$HOME/$USER and ${a}${b}",
    "rated $$ to $$$",
    "价格$5，运费$",
  );
});

Deno.test("a table keeps every cell", () => {
  const cells = (row) => shown(`| A | B |\n|-|-|\n${row}`).match(/<tbody><tr>(.*)(<\/>){4}/)[1];
  assertEquals(cells("| `a|b` | `c \\| d` |"), "<td><code>a|b</></><td><code>c | d</></>");
  assertEquals(cells("| $|x|$ | y |"), "<td><formula>$|x|$</></><td>y</>");
  assertEquals(cells("| a | b | c |"), "<td>a</><td>b | c</>");
  assertEquals(cells("| ` | ` |"), "<td>`</><td>`</>");
  assertEquals(cells("| 5$ |$ |"), "<td>5$</><td>$</>");
});

Deno.test("notes, definitions, addresses and a list's numbers are shown", () => {
  assertEquals(
    shown("So[^1], [^a-z]\n[^1]: note\n\n[Hint]: restart"),
    "<p>So<sup>[1]</>, [^a-z]</><p><sup>[1]</>  note</><p>[Hint]: restart</>",
  );
  assertLines([
    ["[Ann](mailto:a@b.example) <a@b.example>", "Ann (a@b.example) a@b.example"],
    ["[notes](docs/a.md)", "notes (docs/a.md)"],
    ["见https://a.example/b。然后", "见<a href=https://a.example/b>https://a.example/b</>。然后"],
    ["(https://a.example/b_(c)).", "(<a href=https://a.example/b_(c)>https://a.example/b_(c)</>)."],
    ["**https://a.example**, x", "<strong><a href=https://a.example>https://a.example</></>, x"],
    ["https://a.example/설명", "<a href=https://a.example/설명>https://a.example/설명</>"],
  ], "href");
  assertEquals(shown("3. a\n7. b", "value"), "<ol><li value=3>a</><li value=7>b</></>");
  assertEquals(shown("1. a\n1. b", "value"), "<ol><li value=1>a</><li value=2>b</></>");
});

Deno.test("a block takes the direction of its words, and Latin within it keeps its own", () => {
  assertEquals(
    shown("Git תומך בדגל git push --force היום", "dir"),
    "<p dir=rtl>Git תומך בדגל git push --force היום</>",
  );
  assertEquals(shown("הוסף --force כאן", "dir"), "<p dir=rtl>הוסף <bdi dir=ltr>--force</> כאן</>");
  assertEquals(
    shown("שלום is how they say hello", "dir"),
    "<p dir=ltr>שלום is how they say hello</>",
  );
  assertEquals(
    shown("> `const x = y;` هنا", "dir"),
    "<blockquote dir=rtl><p dir=rtl><code>const x = y;</> هنا</></>",
  );
});

const MARKS = [
  ..."*_~`$|\\[]()<>!#-+=:\"' \t\n\n\n",
  ...["**", "~~", "$$", "\\(", "\\)", "\\[", "\\]", "](", "]: ", "[^", "![", "][", ' "', '")'],
  ...["\n\n", "\n- ", "\n> ", "\n    ", "\n```", "\n# ", "\n| ", " | ", "\n|-|-|\n", "\n---\n"],
  ...["<!--", "-->", "https://a.example/", "\n7. ", "\n42) ", "> ".repeat(40), "**_".repeat(40)],
];

/** What a reader can see of some content: its text, a list's numbers, and where a link leads. */
function readable(content) {
  if (typeof content === "string") return content;
  const { props: { value = "", title = "", info = "" }, children } = content;
  return `${value} ${info} ${children.map(readable).join("")} ${title}`;
}

Deno.test("rendering loses no letter or digit", () => {
  const pieces = fc.array(
    fc.oneof(
      fc.constantFrom(...MARKS),
      fc.constantFrom(..."abc23é注한שع"),
      fc.constantFrom(...MARKS),
    ),
    { maxLength: 60, size: "max" },
  );
  const links = fc.tuple(pieces, pieces, pieces).map((parts) => {
    const [label, address, title] = parts.map((part) => part.slice(0, 4).join(""));
    return [`[${label}](${address} "${title}") [${label}][b] ![${title}][b]\n\n[b]: ${address}`];
  });
  const count = (text) => Map.groupBy(text.match(/[\p{L}\p{N}]/gu) ?? [], (letter) => letter);
  checkProperty(
    fc.property(fc.oneof(pieces, pieces, links), (pieces) => {
      const text = pieces.join("");
      const kept = count(parse(text).map(readable).join(""));
      // A reference's label names its definition, which is shown, so only there must it stay.
      for (const [letter, { length }] of count(text.replaceAll("][b]", "]"))) {
        assertEquals([letter, Math.min(length, kept.get(letter)?.length ?? 0)], [letter, length]);
      }
    }),
    { numRuns: 5000 },
  );
});
