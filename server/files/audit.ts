import { notFound } from "../errors.ts";
import type { Policy } from "../scanning/policy.ts";
import { auditFile, readCopy } from "../store/attachments.ts";
import { readPieces, readText } from "../store/file_pieces.ts";
import type { Acting } from "../store/record.ts";
import { MAX_FILE_BYTES } from "./limits.ts";
import { maskPieces, previewPieces, withName } from "./masking.ts";
import { isImage } from "./parts.ts";

/** What anyone but its owner gets of a file. */
export type AuditedContent =
  | { text: AsyncGenerator<string> }
  | { type: string; size: number; image: AsyncGenerator<Uint8Array> };

/** Reads a conversation's file on the record: an image, or a document's text with placeholders. */
export async function readAudited(
  reader: Acting,
  policy: Policy,
  conversationId: string,
  fileId: string,
): Promise<AuditedContent> {
  const { database } = reader;
  const { file, hasCopy, scanned, placeholders } =
    await auditFile(reader, conversationId, fileId) ?? notFound("file");
  if (file && isImage(file)) {
    const { type, size } = file;
    return { type, size, image: readPieces(database, fileId, "original", size) };
  }
  if (!file && !hasCopy) notFound("file");

  async function* text(): AsyncGenerator<string> {
    const masking = policy.masking(placeholders);
    // What a scanner has masked is hidden only in the copy that was made for the model.
    if (!file || scanned) {
      const copy = await readCopy(database, conversationId, fileId, MAX_FILE_BYTES);
      return yield masking.maskAgain(copy).text;
    }
    const mask = () =>
      maskPieces(withName(file.name, readText(database, fileId, file.textBytes)), masking, policy);
    // A value may also occur before the place where the guard finds it, so a first pass learns them.
    await previewPieces(mask());
    for await (const piece of mask()) yield piece.text;
  }
  return { text: text() };
}
