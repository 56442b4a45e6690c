/** A body over this size is large: `readBody` announces it before reading on. */
const LARGE_BODY_BYTES = 64 * 1024;

/** A body's size by its `Content-Length`. A compressed body's size is not known in advance. */
export function knownLength(headers: Headers): number | undefined {
  const declared = headers.get("content-length");
  return declared === null || headers.has("content-encoding") ? undefined : Number(declared);
}

/**
 * Reads a whole body, or gives `undefined` as soon as it is known to be over `maxBytes`.
 *
 * @param makeRoom Awaited once before more than 64 KiB is read, with the most that may come.
 */
export async function readBody(
  message: Request | Response,
  maxBytes: number,
  makeRoom?: (bytes: number) => Promise<void>,
): Promise<Uint8Array<ArrayBuffer> | undefined> {
  const length = knownLength(message.headers);
  if (length !== undefined && length > maxBytes) {
    // Cancelling frees a response's connection. A request's is still needed, to send the refusal.
    if (message instanceof Response) await message.body?.cancel();
    return undefined;
  }
  if (length !== undefined) {
    const isLarge = length > LARGE_BODY_BYTES;
    if (isLarge) await makeRoom?.(length);
    // `arrayBuffer` costs much less than reading the stream. But after it, Deno's server keeps
    // about twice the request's size for as long as the connection stays open.
    if (!isLarge || message instanceof Response || typeof Deno === "undefined") {
      return new Uint8Array(await message.arrayBuffer());
    }
  }

  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  for await (const chunk of message.body ?? []) {
    const wasSmall = size <= LARGE_BODY_BYTES;
    size += chunk.length;
    if (size > maxBytes) return undefined;
    if (length === undefined && wasSmall && size > LARGE_BODY_BYTES) await makeRoom?.(maxBytes);
    chunks.push(chunk);
  }
  return joinBytes(chunks);
}

/** Joins chunks with one copy. Going through a `Blob` takes two. */
export function joinBytes(chunks: Uint8Array[]): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(chunks.reduce((size, { length }) => size + length, 0));
  let offset = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, offset);
    offset += chunk.length;
  }
  return bytes;
}

/**
 * Wraps a body so that `fetch` sends it once: Deno repeats plain bytes if a connection breaks.
 * Elsewhere bytes stay as they are, because a `Blob` is a copy that only the collector frees.
 */
export function sentOnce(body: BlobPart): BodyInit {
  return body instanceof Uint8Array && typeof Deno === "undefined" ? body : new Blob([body]);
}

/** Frees the memory of bytes that nobody will read again, without waiting for the collector. */
export function discard({ buffer }: Uint8Array<ArrayBuffer>): void {
  buffer.transfer(0);
}
