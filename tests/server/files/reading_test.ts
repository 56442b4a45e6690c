import { assert, assertEquals, assertMatch, assertRejects } from "@std/assert";
import fc from "fast-check";
import jpeg from "jpeg-js";
import { systemClock } from "../../../runtime/clock.ts";
import { createReaders } from "../../../server/files/readers.ts";
import { createApi } from "../../../server/files/reading/read_file.ts";
import {
  bytesOf,
  docx,
  paragraph,
  pdf,
  run,
  textCell,
  xlsx,
  zip,
} from "../../support/documents.ts";
import { exif, PLACE, png } from "../../support/files.ts";
import { checkProperty } from "../../support/properties.ts";

const read = async (bytes) => await createApi().read((await bytes).slice(), true);
const textOf = async (bytes) => new TextDecoder().decode((await read(bytes)).text);
const refusalOf = (bytes) =>
  read(bytes).then(() => "taken", ({ name, message }) => `${name}: ${message}`);
const utf8 = (text) => new TextEncoder().encode(text);
const utf16 = (text) => new Uint8Array(Buffer.from(text, "utf16le"));
const holds = (bytes, text) => Buffer.from(bytes).includes(text);

Deno.test("text is the same however it was saved", async () => {
  const text = "name;price\nCafé Größe;5 €\n";
  const windows = text.replaceAll("\n", "\r\n");
  for (
    const bytes of [
      utf8(text),
      utf8(`\uFEFF${windows}`),
      utf8(text.replaceAll("\n", "\r")),
      utf16(`\uFEFF${windows}`),
      utf16(windows),
      new Uint8Array(Buffer.from(utf16(`\uFEFF${text}`)).swap16()),
      bytesOf(windows.replace("€", "\x80")),
    ]
  ) assertEquals(await textOf(bytes), text);
  assertEquals(await textOf(utf8("ID3\tGene\n")), "ID3\tGene\n");
  const log = "\x1b[31mé\x1b[0m \x1b[1mü\x1b[0m";
  assertEquals(await textOf(bytesOf(utf8(log), "\xc3")), `${log}\uFFFD`);
});

Deno.test("a PDF gives its pages and its filled-in fields, and says which pages have no text", async () => {
  const page = "/Annots [<< /Subtype /Widget /FT /Tx /T (Name) /V (Ann) /Rect [0 0 9 9] >>]";
  assertEquals(await textOf(pdf(["Form"], { page })), "Form\n[Field Name: Ann]");
  assertEquals(await textOf(pdf(["One", ""])), "[Page 1]\nOne\n\n[Page 2]\n[No text]");
  assertEquals((await read(pdf(["One", ""]))).note, "No text was found on 1 of its 2 pages.");
});

Deno.test("a Word document gives its tables, notes and clause numbers, with changes accepted", async () => {
  const cell = (text, more = "") => `<w:tc>${more}${paragraph(text)}</w:tc>`;
  const clause = (depth, text) =>
    paragraph(
      text,
      `<w:pPr><w:numPr><w:ilvl w:val="${depth}"/><w:numId w:val="7"/></w:numPr></w:pPr>`,
    );
  const level = (depth, format, text) =>
    `<w:lvl w:ilvl="${depth}"><w:start w:val="1"/><w:numFmt w:val="${format}"/><w:lvlText w:val="${text}"/></w:lvl>`;
  const body = [
    `<w:p>${run("Rent &amp; ")}<w:del>${run("gas")}</w:del><w:ins>${run("water")}</w:ins>`,
    `<w:r><w:footnoteReference w:id="2"/></w:r></w:p>`,
    clause(0, "Terms"),
    clause(1, "Pay"),
    clause(1, "Leave"),
    clause(0, "End"),
    `<w:tbl><w:tr>${cell("a|b")}${cell("c")}</w:tr>`,
    `<w:tr>${cell("wide", '<w:tcPr><w:gridSpan w:val="2"/></w:tcPr>')}</w:tr></w:tbl>`,
  ].join("");
  const file = await docx(body, {
    footnotes: `<w:footnote w:type="separator" w:id="0"/><w:footnote w:type="normal" w:id="2">${
      paragraph("Cold")
    }</w:footnote>`,
    numbering:
      `<w:abstractNum w:abstractNumId="1">${level(0, "decimal", "%1.")}${
        level(1, "lowerRoman", "%1(%2)")
      }</w:abstractNum>` +
      '<w:num w:numId="7"><w:abstractNumId w:val="1"/></w:num>',
    image: "",
  });
  assertEquals((await textOf(file)).split("\n"), [
    "Rent & water[footnote 1]",
    "1. Terms",
    "1(i) Pay",
    "1(ii) Leave",
    "2. End",
    "| a\\|b | c |",
    "| wide | |",
    "",
    "[footnote 1]: Cold",
  ]);
  assertMatch((await read(file)).note, /pictures/);
});

const formatted = (text, format) => `<w:r><w:rPr>${format}</w:rPr><w:t>${text}</w:t></w:r>`;
const RAISED = '<w:vertAlign w:val="superscript"/>';

Deno.test("a Word paragraph keeps what its formats, equations and fields say", async () => {
  const math = (name, ...inside) => `<m:${name}>${inside.join("")}</m:${name}>`;
  const field = (type, more = "") => `<w:fldChar w:fldCharType="${type}">${more}</w:fldChar>`;
  for (
    const [inside, expected] of [
      [run("10") + formatted("1", RAISED) + formatted("2", RAISED) + run(" g"), "10^(12) g"],
      [formatted("100", "<w:strike/>") + formatted("80", '<w:strike w:val="0"/>'), "~~100~~80"],
      [formatted("Kept", "<w:rPrChange><w:rPr><w:strike/></w:rPr></w:rPrChange>"), "Kept"],
      [`${run("5 ")}<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>${run("g")}`, "5 μg"],
      [`<w:ruby><w:rt>${run("とう")}</w:rt><w:rubyBase>${run("東")}</w:rubyBase></w:ruby>`, "東"],
      [
        `${run("A")}<w:txbxContent>${paragraph("B")}</w:txbxContent>${run("C")}`,
        "A [Text box: B] C",
      ],
      [field("begin", '<w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox>'), "☒"],
      [
        `<w:instrText> HYPERLINK "https://a.example/x"</w:instrText>${run("Terms")}${field("end")}`,
        "Terms (https://a.example/x)",
      ],
      [
        `<w:fldSimple w:instr='HYPERLINK "https://a.example/x"'>${run("Terms")}</w:fldSimple>`,
        "Terms (https://a.example/x)",
      ],
      ['<w:fldSimple w:instr="PAGE">' + run("7") + "</w:fldSimple>", "7"],
      [
        math(
          "oMath",
          math("f", math("num", run("1")), math("den", run("2"))),
          math("sSup", math("e", math("d", math("e", run("a-b")))), math("sup", run("3"))),
          math("rad", math("deg"), math("e", run("7"))),
        ),
        "(1)/(2)(a-b)^(3)√(7)",
      ],
    ]
  ) assertEquals(await textOf(docx(`<w:p>${inside}</w:p>`)), expected);
});

Deno.test("Word's clauses are numbered as they will be once changes are accepted", async () => {
  const properties = (more = "") => `<w:pPr><w:pStyle w:val="Clause"/>${more}</w:pPr>`;
  const body = paragraph("One", properties()) +
    `<w:p>${properties("<w:rPr><w:del/></w:rPr>")}<w:del>${run("Gone")}</w:del></w:p>` +
    paragraph("Two", properties()) +
    `<w:tbl><w:tr><w:trPr><w:del/></w:trPr><w:tc>${paragraph("Gone")}</w:tc></w:tr></w:tbl>`;
  const styles = '<w:style w:styleId="Base"><w:numId w:val="7"/></w:style>' +
    '<w:style w:styleId="Clause"><w:basedOn w:val="Base"/></w:style>';
  for (
    const [format, start, first, second] of [
      ["upperRoman", 48, "XLVIII", "XLIX"],
      ["lowerLetter", 26, "z", "aa"],
      ["chineseCounting", 19, "十九", "二十"],
    ]
  ) {
    const numbering = `<w:num w:numId="7"><w:lvl w:ilvl="0"><w:start w:val="${start}"/>` +
      `<w:numFmt w:val="${format}"/><w:lvlText w:val="%1"/></w:lvl></w:num>`;
    assertEquals(await textOf(docx(body, { styles, numbering })), `${first} One\n${second} Two`);
  }
});

Deno.test("files that LibreOffice has saved lose no exponent, sign, link or comment", async () => {
  const linesOf = async (name) =>
    (await textOf(Deno.readFile(new URL(`saved/${name}`, import.meta.url)))).split("\n");
  for (
    const [name, ...lines] of [
      [
        "lease.docx",
        "Rent is 950 a month[comment 1][footnote 1].",
        "Dose 10^(6) units, H_(2)O, price ~~100~~80",
        "See the terms (https://example.org/terms).",
        "二. 第二条",
        "مرحبا بالعالم لا سلام",
      ],
      [
        "costs.xlsx",
        "13.01.2027,-500,1234567890123460,1e-7,10^(6),link",
        "[Link in F4: https://example.org/x]",
        "[Comment on A2: Estimate only]",
        "[Text box: All figures in thousands]",
      ],
      ["lease.pdf", "Dose 10^(6) units", "שלום עולם 123 שקל"],
    ]
  ) {
    const read = await linesOf(name);
    assertEquals(lines.filter((line) => !read.includes(line)), [], name);
  }
});

Deno.test("a workbook gives each visible sheet's values as they are shown", async () => {
  const number = (value, style = 0) => `<c s="${style}"><v>${value}</v></c>`;
  const parts = {
    sharedStrings: "<si><r><t>Tea, </t></r><r><t>green</t></r><rPh><t>x</t></rPh></si>",
    styles: '<numFmt numFmtId="164" formatCode="#,##0.00 &quot;€&quot;"/>' +
      '<cellStyleXfs><xf numFmtId="9"/></cellStyleXfs>' +
      [0, 14, 10, 164].map((id) => `<xf numFmtId="${id}"/>`).join(""),
  };
  const sheets = {
    Costs: [
      ['<c t="s"><v>0</v></c>', number(46418, 1), number(0.256, 2), number(1234.5, 3)],
      [
        number(0.1 + 0.2),
        '<c r="C2" t="b"><v>1</v></c>',
        "<c><f>A2*2</f></c>",
        number(123456789012),
      ],
    ],
    'Wages" state="hidden': [[textCell("Private")]],
    Notes: [[textCell("Late")]],
  };
  assertEquals(
    await textOf(xlsx(sheets, { parts })),
    '[Sheet: Costs]\n"Tea, green",2027-01-31,25.60%,"1,234.50 €",\n0.3,,TRUE,=A2*2,123456789012\n\n' +
      "[Sheet: Notes]\nLate\n",
  );
  assertMatch((await read(xlsx(sheets, { parts }))).note, /Hidden sheets/);
  const head = '<workbookPr date1904="1"/>';
  assertMatch(await textOf(xlsx({ Mac: [[number(44956, 1)]] }, { parts, head })), /2027-01-31/);
});

Deno.test("a file's formulas and scripts are not run", async () => {
  assertMatch(await textOf(xlsx({ A: [["<c><f>6*7</f></c>"]] })), /^=6\*7$/m);
  const page = "/AA << /O << /S /JavaScript /JS (globalThis.ran = true) >> >>";
  assertMatch(await textOf(pdf(["Harmless"], { page })), /Harmless/);
  assertEquals(globalThis.ran, undefined);
});

/** A JPEG of 32 by 16 pixels, whose top left quarter is white. */
function photo(orientation) {
  const data = Uint8Array.from(
    { length: 32 * 16 * 4 },
    (_, at) => at % 128 < 64 && at < 1024 ? 255 : 0,
  );
  const plain = jpeg.encode({ width: 32, height: 16, data }, 90).data;
  const segment = (marker, body) => bytesOf([255, marker, 0, body.length + 2], body);
  const metadata = [segment(0xe1, bytesOf("Exif\0\0", exif(orientation))), segment(0xfe, PLACE)];
  return bytesOf(plain.subarray(0, 2), ...metadata, plain.subarray(2), PLACE);
}

Deno.test("a JPEG loses its metadata, and is turned upright", async () => {
  const whiteCorners = ["0 0", "1 0", "1 1", "0 1", "0 0", "1 0", "1 1", "0 1"];
  for (const [index, corner] of whiteCorners.entries()) {
    const { image, type } = await read(photo(index + 1));
    const { width, height, data } = jpeg.decode(image);
    const [x, y] = corner.split(" ").map(Number);
    assertEquals([type, width, holds(image, PLACE), holds(image, "Exif")], [
      "image/jpeg",
      index < 4 ? 32 : 16,
      false,
      false,
    ]);
    assert(
      data[4 * (y * (height - 1) * width + x * (width - 1))] > 200,
      `orientation ${index + 1}`,
    );
  }
});

Deno.test("PNG, WebP and GIF lose all metadata but which way is up", async () => {
  const upright = "MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
  const chunk = (name, data) =>
    bytesOf(name, [data.length, 0, 0, 0], data, "\0".repeat(data.length % 2));
  const webp = (flags, ...more) => {
    const chunks = [chunk("VP8X", [flags, ...Array(9).fill(0)]), chunk("VP8L", "/abcd"), ...more];
    return chunk("RIFF", bytesOf("WEBP", ...chunks));
  };
  const gif = (more) =>
    bytesOf(
      "GIF89a\x01\0\x01\0\x80\0\0\0\0\0\xff\xff\xff",
      more,
      ",\0\0\0\0\x01\0\x01\0\0\x02\x02D\x01\0;",
    );
  for (
    const [given, expected] of [
      [bytesOf(png({ tEXt: `Place\0${PLACE}`, eXIf: exif(6) }), PLACE), png({ eXIf: upright })],
      [webp(12, chunk("EXIF", exif(6)), chunk("XMP ", PLACE)), webp(8, chunk("EXIF", upright))],
      [webp(8, chunk("EXIF", exif(1))), webp(0)],
      [gif(bytesOf("!\xfe", [PLACE.length], PLACE, "\0")), gif("")],
    ]
  ) assertEquals((await read(given)).image, expected);
});

Deno.test("a file that cannot be used is refused with the cause", async () => {
  const key = `<${"ab".repeat(32)}>`;
  const trailer =
    `/ID [<01> <01>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O ${key} /U ${key} >>`;
  const compound = bytesOf("\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1");
  const stored = Buffer.from(await docx(paragraph("Pay 100"), {}, { level: 0 }));
  stored.write("9", stored.indexOf("Pay 100") + 4);
  const inflated = Buffer.from(await docx(paragraph("Small")));
  inflated.writeUInt32LE(400 << 20, inflated.lastIndexOf("word/main.xml") - 22);
  const wide = xlsx({ Wide: Array(2_000).fill(['<c r="XFD1"><v>1</v></c>']) });
  for (
    const [file, cause] of [
      [pdf(["Hi"], { trailer }), /password/],
      [bytesOf(compound, utf16("EncryptedPackage")), /password/],
      [pdf([""]), /holds no text/],
      [docx("<w:p/>"), /holds no text/],
      [xlsx({ Empty: [] }), /holds no text/],
      [utf8(" \r\n"), /holds no text/],
      [pdf(["Hi"]).slice(0, 60), /damaged/],
      [(await docx(paragraph("Hi"))).slice(0, 300), /damaged/],
      [new Uint8Array(stored), /damaged/],
      [png().slice(0, -20), /damaged/],
      [photo(1).slice(0, -40), /damaged/],
      [compound, /old Office format/],
      [zip({ "a.txt": "Hi" }), /ZIP archive/],
      [bytesOf("ID3\x04\0"), /sound or video/],
      [bytesOf("\0\0\0\x18ftypheic"), /HEIC/],
      [bytesOf("\x7fELF\x02\x01\x01", "\0".repeat(60)), /not a kind of file/],
      [bytesOf("id;\xcf\xf0\xe8\xe2\xe5\xf2 \xec\xe8\xf0"), /save it as UTF-8/],
      [new Uint8Array(inflated), /unpacks to over/],
      [wide, /30 million characters/],
    ]
  ) assertMatch(await refusalOf(file), cause);
});

Deno.test("a file with any bytes changed is taken, or refused with a cause", async () => {
  const files = [png({ eXIf: exif(6) }), photo(6), pdf(["Hi"]), await docx(paragraph("Hi"))];
  const changes = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 4 });
  await checkProperty(
    fc.asyncProperty(fc.constantFrom(...files), changes, async (file, changes) => {
      const changed = file.slice();
      for (const [at, byte] of changes) changed[at % file.length] = byte;
      assertMatch(await refusalOf(changed), /^(taken$|Unreadable: )/);
    }),
    { numRuns: 200 },
  );
});

Deno.test("a file past the limit of time or of memory is refused, and the next is read", async () => {
  const { signal } = new AbortController();
  for (const [limit, cause] of [["ms", "too much time"], ["memoryBytes", "too much memory"]]) {
    const limits = { ms: Infinity, memoryBytes: Infinity, [limit]: -Infinity };
    const readers = createReaders(systemClock, limits);
    await assertRejects(() => readers.read(pdf(["Hi"]), false, signal), Error, cause);
    limits[limit] = Infinity;
    assertEquals((await readers.read(pdf(["Hi"]), false, signal)).text, utf8("Hi"));
    readers.close();
  }
});
