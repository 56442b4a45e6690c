/** Something fixed that the server sends, compressed once. */
export interface Resource {
  plain: Uint8Array<ArrayBuffer>;
  gzipped: Uint8Array<ArrayBuffer>;
  etag: string;
  headers: Record<string, string>;
}

const ACCEPTS_GZIP = /\bgzip\b(?!\s*;\s*q=0(\.0*)?\s*(,|$))/i;

/** The SHA-256 digest of a text. */
export async function digest(text: string): Promise<Uint8Array> {
  return new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text)));
}

/** A short name that changes whenever the text does. */
export async function fingerprint(text: string): Promise<string> {
  return (await digest(text)).toHex().slice(0, 16);
}

/** Prepares a text to be sent with `headers`. */
export async function createResource(
  text: string,
  headers: Record<string, string>,
): Promise<Resource> {
  const plain = new TextEncoder().encode(text);
  const compressed = new Blob([plain]).stream().pipeThrough(new CompressionStream("gzip"));
  const gzipped = new Uint8Array(await new Response(compressed).arrayBuffer());
  // Weak, because one tag stands for both encodings (RFC 9110, section 8.8.3.3).
  const etag = `W/"${await fingerprint(text)}"`;
  return { plain, gzipped, etag, headers: { ...headers, etag, vary: "Accept-Encoding" } };
}

/** Answers a GET or HEAD request for a resource. */
export function sendResource(request: Request, resource: Resource): Response {
  const headers = new Headers(resource.headers);
  if (request.headers.get("if-none-match")?.includes(resource.etag)) {
    return new Response(null, { status: 304, headers });
  }
  const compress = ACCEPTS_GZIP.test(request.headers.get("accept-encoding") ?? "");
  if (compress) headers.set("content-encoding", "gzip");
  const body = compress ? resource.gzipped : resource.plain;
  headers.set("content-length", String(body.length));
  return new Response(request.method === "HEAD" ? null : body, { headers });
}
