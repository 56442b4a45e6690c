/** Calls `onEnd` once `body` has been read to its end or cancelled, or with what made it fail. */
export type EndWatcher = (body: ReadableStream, onEnd: (error?: unknown) => void) => void;

/**
 * Watches a fetched body without reading it, on the runtime where that pays. Bun passes an unread
 * body from socket to socket, and spares the copies that a reader makes. If its sender breaks off,
 * Bun resets the receiver's connection and prints the error on standard error.
 */
export const watchPipedBody: EndWatcher | undefined = globalThis.process?.versions?.bun
  ? (body, onEnd) => process.getBuiltinModule("node:stream").finished(body as never, onEnd)
  : undefined;
