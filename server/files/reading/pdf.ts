import { getDocumentProxy } from "unpdf";
import { createTextCounter, type Extracted, locked, Unreadable } from "./content.ts";

type Page = Awaited<ReturnType<Awaited<ReturnType<typeof getDocumentProxy>>["getPage"]>>;

/** A stretch of a line, in one font and direction. */
type Item = Extract<Awaited<ReturnType<Page["getTextContent"]>>["items"][number], { str: string }>;

/** What is read of PDF.js's annotations: the fields of a form, and comments. */
interface Annotation {
  fieldName?: string;
  alternativeText?: string;
  fieldValue?: string | string[] | null;
  subtype: string;
  contentsObj?: { str: string };
}

/** Reads a PDF's text page by page, with what was filled in or noted on each. */
export async function readPdf(bytes: Uint8Array): Promise<Extracted> {
  // PDF.js would print its warnings, which quote the file.
  const pdf = await getDocumentProxy(bytes, { verbosity: 0 }).catch((error) => {
    throw error.name === "PasswordException" ? locked() : error;
  });
  try {
    const counted = createTextCounter();
    const pages: string[] = [];
    for (let number = 1; number <= pdf.numPages; number++) {
      pages.push(counted(await readPage(await pdf.getPage(number))));
    }
    const blank = pages.filter((text) => text === "").length;
    if (blank === pages.length) {
      throw new Unreadable("this PDF holds no text, as a scan does; run it through OCR first");
    }
    const numbered = pages.map((text, index) => `[Page ${index + 1}]\n${text || "[No text]"}`);
    return {
      type: "application/pdf",
      text: pages.length === 1 ? pages[0]! : numbered.join("\n\n"),
      note: blank ? `No text was found on ${blank} of its ${pages.length} pages.` : undefined,
    };
  } finally {
    await pdf.loadingTask.destroy();
  }
}

async function readPage(page: Page): Promise<string> {
  const { items } = await page.getTextContent();
  const text = items.filter((item) => "str" in item)
    .map((item, index, all) => write(item, all[index - 1]) + (item.hasEOL ? "\n" : ""));
  const annotations: Annotation[] = await page.getAnnotations();
  page.cleanup();
  // Each radio button of a group repeats the group's value, so repeats are dropped.
  return [text.join(""), ...new Set(annotations.flatMap(describe))].join("\n").trim();
}

/** An item's text, with what only its place beside the one before tells. */
function write({ str, transform, width, height }: Item, before: Item | undefined): string {
  if (!before?.str.trim() || before.hasEOL || !str.trim() || transform[1] !== 0) return str;
  const [x, y] = [transform[4] - before.transform[4], transform[5] - before.transform[5]];
  const space = before.height / 6;
  // PDF.js puts no space between items that run from right to left.
  if (-x - width > space) return ` ${str}`;
  const isRaised = height < before.height * 0.8 && y > space && x - before.width < space;
  return isRaised ? `^(${str})` : str;
}

function describe(annotation: Annotation): string[] {
  const { fieldName, alternativeText, fieldValue, subtype, contentsObj } = annotation;
  const value = [fieldValue ?? []].flat().join(", ");
  if (fieldName) return value ? [`[Field ${alternativeText || fieldName}: ${value}]`] : [];
  const isComment = subtype !== "Popup" && subtype !== "Link";
  return isComment && contentsObj?.str ? [`[Comment: ${contentsObj.str}]`] : [];
}
