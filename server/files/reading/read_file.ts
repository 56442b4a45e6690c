import { storable } from "../../text.ts";
import { damaged, type Extracted, latin1, locked, otherKind, Unreadable } from "./content.ts";
import { readPlainText } from "./plain_text.ts";

/** Where a worker finds this module. */
export const MODULE_URL: string = import.meta.url;

/** What is to be stored of a file. */
export interface Content {
  type: string;
  /** A document's text as UTF-8, which crosses between threads faster than a string. */
  text?: Uint8Array;
  /** An image without its metadata, to store in place of what was uploaded. */
  image?: Uint8Array;
  note?: string | undefined;
}

/** What the worker that reads files does. */
export interface ReaderApi {
  /** Throws {@link Unreadable} for a file that cannot be used. */
  read(bytes: Uint8Array, takesImages: boolean): Promise<Content>;
}

type Clean = (bytes: Uint8Array) => Uint8Array[] | Promise<Uint8Array[]>;

const chunked = () => import("./images/chunked.ts");

/** Each kind of image: how it begins, and what takes its metadata out. */
const IMAGES: [type: string, start: RegExp, load: () => Promise<Clean>][] = [
  ["image/png", /^\x89PNG\r\n/, async () => (await chunked()).cleanPng],
  ["image/jpeg", /^\xff\xd8\xff/, async () => (await import("./images/jpeg.ts")).cleanJpeg],
  ["image/webp", /^RIFF.{4}WEBP/s, async () => (await chunked()).cleanWebp],
  ["image/gif", /^GIF8[79]a/, async () => (await chunked()).cleanGif],
];

/** Kinds that people try, by how they begin. */
const OTHER_KINDS: [what: string, start: RegExp][] = [
  ["a HEIC or AVIF image", /^.{4}ftyp(hei|mif1|avi)/s],
  ["a TIFF image", /^(II\*\0|MM\0\*)/],
  ["sound or video", /^(\0.{3}ftyp|RIFF.{4}(WAVE|AVI )|ID3(?!\s)\p{Cc}|OggS\0)/su],
  ["a compressed archive", /^(\p{Cc}\x8b|7z\xbc\xaf|Rar!\p{Cc})/u],
  ["a Rich Text file", /^\{\\rtf1/],
];

/** The container of the old Office formats, and of any Office file that has a password. */
const COMPOUND_FILE = "\xd0\xcf\x11\xe0";

/** Creates the worker's side of reading files. */
export function createApi(): ReaderApi {
  return {
    async read(bytes, takesImages) {
      // Each library is loaded before it is used, so that a failure to load is not blamed on a file.
      const read = await readerOf(bytes, takesImages);
      return read().catch((error) => {
        throw error instanceof Unreadable ? error : damaged();
      });
    },
  };
}

/** Tells a file's kind by its content. Its name says only what someone has called it. */
async function readerOf(bytes: Uint8Array, takesImages: boolean): Promise<() => Promise<Content>> {
  const start = latin1(bytes, 0, 64);
  for (const [type, pattern, load] of IMAGES) {
    if (!pattern.test(start)) continue;
    if (!takesImages) {
      throw new Unreadable("this is an image, and none of your models takes any", 415);
    }
    const clean = await load();
    return async () => ({ type, image: await new Blob(await clean(bytes) as BlobPart[]).bytes() });
  }
  for (const [what, pattern] of OTHER_KINDS) if (pattern.test(start)) throw otherKind(what);
  if (start.startsWith(COMPOUND_FILE)) {
    const isLocked = new TextDecoder("utf-16le").decode(bytes).includes("EncryptedPackage");
    throw isLocked ? locked() : otherKind("a file in an old Office format, such as .doc or .xls");
  }
  const extract = /^(\xef\xbb\xbf)?\s*%PDF-\d/.test(start)
    ? (await import("./pdf.ts")).readPdf
    : start.startsWith("PK\x03\x04")
    ? (await import("./office/office.ts")).readOffice
    : readPlainText;
  return async () => toContent(await extract(bytes));
}

function toContent({ text, ...facts }: Extracted): Content {
  if (!/\S/.test(text)) throw new Unreadable("this file holds no text");
  return { ...facts, text: new TextEncoder().encode(storable(text.replace(/\r\n?/g, "\n"))) };
}
