// How a prompt's room is shared among files. The page bundles this, to foretell the shares.
import type { FileFacts } from "../api/files.ts";
import { MAX_FILE_BYTES } from "./limits.ts";
import { isImage } from "./parts.ts";

/** What decides how much room a file needs. */
export type Measured = Pick<FileFacts, "type" | "size" | "textBytes">;

/** While files need the rest, the messages themselves get this much of a prompt. */
export const MESSAGES_SHARE = 0.3;
/** The room that an image takes, in bytes of text. Providers count about 1,000 tokens for one. */
const IMAGE_ROOM = 4_000;
/** The room for the words around a file, with a name of the usual length. */
export const FRAME_BYTES = 140;
/** The most of one file that is read. The scanning service takes 2 MB at once. */
const MAX_READ_BYTES = 1_500_000;

/** The latest message's files may take this much of the room from earlier ones. */
const LATEST_SHARE = 2 / 3;
/** A shorter start of a text is of no use to a model. */
const MIN_READ_BYTES = 400;
/** Providers limit the size of a request, and the number of its images. */
const IMAGES = { bytes: MAX_FILE_BYTES, count: 20 };

/**
 * How many bytes of `room` each file gets. One that gets none has no entry.
 *
 * @param messages The files of each message, oldest first.
 */
export function shareRoom<File extends Measured>(
  messages: File[][],
  room: number,
  takesImages: boolean,
): Map<File, number> {
  const shares = new Map<File, number>();
  const newestFirst = messages.filter((files) => files.length > 0).reverse();
  let imageBytes = 0;
  for (const image of takesImages ? newestFirst.flat().filter(isImage) : []) {
    const fits = imageBytes + image.size <= IMAGES.bytes && shares.size < IMAGES.count;
    if (!fits || room < IMAGE_ROOM) continue;
    shares.set(image, IMAGE_ROOM);
    imageBytes += image.size;
    room -= IMAGE_ROOM;
  }

  /** Short texts get all that they need, and long ones equal parts of the rest. Gives the total. */
  function divide(texts: File[], available: number): number {
    let used = 0;
    for (const [index, text] of texts.toSorted((a, b) => need(a) - need(b)).entries()) {
      const share = Math.min(need(text), Math.floor((available - used) / (texts.length - index)));
      if (share < Math.min(need(text), MIN_READ_BYTES)) continue;
      shares.set(text, share);
      used += share;
    }
    return used;
  }

  const [latest = [], ...others] = newestFirst.map((files) => files.filter((it) => !isImage(it)));
  const earlier = others.flat();
  const earlierNeed = earlier.reduce((sum, text) => sum + need(text), 0);
  divide(earlier, room - divide(latest, Math.max(room * LATEST_SHARE, room - earlierNeed)));
  return shares;
}

/** How much of a file its share is, in percent. Only all of it is 100, and only none is 0. */
export function percentRead(file: Measured, share = 0): number {
  if (share === 0) return 0;
  const percent = isImage(file) ? 100 : 100 * share / file.textBytes;
  return percent < 1 ? Number(percent.toPrecision(1)) : Math.floor(percent);
}

function need({ textBytes }: Measured): number {
  return Math.min(textBytes, MAX_READ_BYTES);
}
