/** What can be known of a fetched body without reading it. */
export interface Piping {
  /** Whether `body` has failed already. As a response, it would reset the connection unanswered. */
  hasFailed(body: ReadableStream): boolean;
  /** Calls `onEnd` once `body` has been read to its end or cancelled, or with what made it fail. */
  watch(body: ReadableStream, onEnd: (error?: unknown) => void): void;
}

const streams = () => process.getBuiltinModule("node:stream");

/**
 * There on the runtime where it pays to leave a body unread. Bun passes such a body from socket to
 * socket, and spares the copies that a reader makes. If its sender breaks off, Bun resets the
 * receiver's connection and prints the error on standard error.
 */
export const piping: Piping | undefined = globalThis.process?.versions?.bun
  ? {
    hasFailed: (body) => streams().isErrored(body as never),
    watch: (body, onEnd) => streams().finished(body as never, onEnd),
  }
  : undefined;
