/** Reads a whole body, or gives `undefined` as soon as it is known to be over `maxBytes`. */
export async function readBody(
  message: Request | Response,
  maxBytes: number,
): Promise<Uint8Array<ArrayBuffer> | undefined> {
  const declared = message.headers.get("content-length");
  if (Number(declared) > maxBytes) return undefined;
  // HTTP framing holds a request to its declared length, and this read is much the cheaper one.
  if (declared !== null && message instanceof Request) {
    return new Uint8Array(await message.arrayBuffer());
  }

  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  for await (const chunk of message.body ?? []) {
    size += chunk.length;
    if (size > maxBytes) return undefined;
    chunks.push(chunk);
  }
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}

/** A body that `fetch` will not repeat. Deno sends plain bytes again when a reused connection breaks. */
export function sentOnce(body: BlobPart): Blob {
  return new Blob([body]);
}
