// The text of one part of a Word document, with its tracked changes accepted.
import type { Attributes, Package, Visitor } from "./package.ts";
import { createRuns } from "./runs.ts";
import { visitCharacters } from "./word_characters.ts";
import { visitEquation } from "./word_equations.ts";
import type { Numbering } from "./word_numbering.ts";

/** What the parts of a document share. */
export interface Document {
  parts: Package;
  numbering: Numbering;
  /** A note's label, such as `[footnote 1]`. */
  labelOf(kind: string, id: string): string;
  counted(text: string): string;
}

/** An element whose text is gathered before it is written. */
interface Block {
  text: string;
  /** Its own attributes, and the values of its {@link SETTINGS}. */
  settings: Attributes;
  /** Whether the row, or the paragraph's end, is a tracked deletion. */
  isDeleted?: boolean;
  /** The text of paragraphs within it whose ends were deleted. It joins the next one. */
  carried?: string;
}

/** Deleted text, a drawing's second form, former formats, tab stops, and hints on pronunciation. */
const SKIPPED = [
  "del",
  "moveFrom",
  "Fallback",
  "pPrChange",
  "rPrChange",
  "trPrChange",
  "tcPrChange",
  "tabs",
  "rt",
];
const BLOCKS = new Set(["p", "tr", "tc", "txbxContent", "hyperlink", "fldSimple"]);
const SETTINGS = new Set(["pStyle", "numId", "ilvl", "gridSpan", "gridBefore", "gridAfter"]);
const NOTE = /^(footnote|endnote|comment)(Reference)?$/;
const MAX_COLUMNS = 63;

/** Reads a part. Tables become rows of `| a | b |`. */
export async function readPart(document: Document, path: string): Promise<string> {
  const { parts, numbering, labelOf, counted } = document;
  const addresses = await parts.addressesOf(path);
  const blocks: Block[] = [{ text: "", settings: {} }];
  const runs = createRuns();
  const write = (text: string) => void (blocks.at(-1)!.text += counted(text));
  const characters = visitCharacters(write);
  let equation: Visitor | undefined;
  /** The code of the field that is open, which may be a link's. */
  let field = "";

  function writeAddress(address: string | undefined, shown: string): void {
    if (address && !shown.includes(address.replace(/^mailto:|\/$/g, ""))) write(` (${address})`);
  }

  function finish(name: string, { text, settings, isDeleted, carried = "" }: Block): void {
    const outer = blocks.at(-1)!;
    const bars = (count = "0") => " |".repeat(Math.min(Number(count) || 0, MAX_COLUMNS));
    text += carried;
    if (name === "p") {
      text = (outer.carried ?? "") + text;
      outer.carried = isDeleted ? text : "";
      if (!isDeleted) outer.text += `${counted(numbering.next(settings))}${text}\n`;
    } else if (name === "tr") {
      const [before, after] = [settings.gridBefore, settings.gridAfter].map((it) =>
        counted(bars(it))
      );
      if (!isDeleted) outer.text += `|${before}${text}${after}\n`;
    } else if (name === "tc") {
      const cell = text.trim().replaceAll("\n", " ").replaceAll("|", "\\|");
      outer.text += ` ${cell}${counted(bars(settings.gridSpan) || " |")}`;
    } else if (name === "txbxContent") {
      if (text.trim()) outer.text += ` [Text box: ${text.trim()}] `;
    } else {
      outer.text += text;
      writeAddress(addresses.get(settings.id ?? "") ?? addressIn(settings.instr), text);
    }
  }

  await parts.visit(path, {
    open(name, attributes) {
      if (equation) return equation.open!(name, attributes);
      const { id = "", val, type = "normal", fldCharType } = attributes;
      const [, note, isReference] = NOTE.exec(name) ?? [];
      runs.open(name, attributes);
      characters.open!(name, attributes);
      if (BLOCKS.has(name)) {
        write(runs.end());
        blocks.push({ text: "", settings: attributes });
      } else if (SETTINGS.has(name)) blocks.at(-1)!.settings[name] = val;
      // The lines that separate notes from the page are stored as notes, of another type.
      else if (note && type === "normal") {
        write(runs.end() + labelOf(note, id) + (isReference ? "" : ": "));
      } else if (name === "oMath") {
        equation = visitEquation((text) => {
          equation = undefined;
          write(runs.end() + text);
        });
      } else if (fldCharType === "end") {
        const address = addressIn(field);
        writeAddress(address, blocks.at(-1)!.text.slice(-(address?.length ?? 1)));
        field = "";
      }
    },
    text(text, parent) {
      if (equation) equation.text!(text, parent);
      else if (parent === "t") write(runs.text(text));
      else if (parent === "instrText") field += text;
    },
    skip(name, parent) {
      const marksBlock = !equation && (parent === "rPr" || parent === "trPr");
      if (marksBlock && (name === "del" || name === "moveFrom")) blocks.at(-1)!.isDeleted = true;
    },
    close(name) {
      if (equation) return equation.close!(name);
      characters.close!(name);
      if (name === "tbl") write("\n");
      if (!BLOCKS.has(name)) return;
      write(runs.end());
      finish(name, blocks.pop()!);
    },
  }, SKIPPED);
  const { text, carried = "" } = blocks[0]!;
  return (text + carried).replace(/\n{3,}/g, "\n\n").trim();
}

/** Where a field leads, if its code is a link's. */
function addressIn(code = ""): string | undefined {
  return /^\s*HYPERLINK\s+"([^"]+)"/.exec(code)?.[1];
}
