/** The size that HTTP framing holds a body to. That of a compressed one says nothing of its content. */
export function knownLength(headers: Headers): number | undefined {
  const declared = headers.get("content-length");
  return declared === null || headers.has("content-encoding") ? undefined : Number(declared);
}

/** Reads a whole body, or gives `undefined` as soon as it is known to be over `maxBytes`. */
export async function readBody(
  message: Request | Response,
  maxBytes: number,
): Promise<Uint8Array<ArrayBuffer> | undefined> {
  const length = knownLength(message.headers);
  if (length !== undefined) {
    // Much the cheaper read.
    if (length <= maxBytes) return new Uint8Array(await message.arrayBuffer());
    // Frees the connection. A request's is still needed for the refusal.
    if (message instanceof Response) await message.body?.cancel();
    return undefined;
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
