import { ErrorType, SecSdkException } from "./errors.ts";

/** Settles as `promise` does, unless `signal` aborts first. */
export function unlessAborted<T>(promise: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    promise.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

/** Pauses for `ms`, unless `signal` aborts first. */
export function sleep(ms: number, signal: AbortSignal): Promise<void> {
  let timer: ReturnType<typeof setTimeout>;
  const elapsed = new Promise<void>((resolve) => timer = setTimeout(resolve, ms));
  return unlessAborted(elapsed, signal).finally(() => clearTimeout(timer));
}

/** Runs `work` with a signal that aborts when the caller's does, or when time is up. */
export async function withDeadline<T>(
  what: string,
  timeoutMs: number,
  callerSignal: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  callerSignal?.throwIfAborted();
  const controller = new AbortController();
  const cancel = () => controller.abort(callerSignal?.reason);
  const timer = setTimeout(() => {
    const message = `${what} timed out after ${timeoutMs} ms`;
    controller.abort(
      new SecSdkException(message, ErrorType.SEC_CLIENT_SIDE_ERROR, { code: "timeout" }),
    );
  }, timeoutMs);
  callerSignal?.addEventListener("abort", cancel);
  try {
    return await work(controller.signal);
  } finally {
    clearTimeout(timer);
    callerSignal?.removeEventListener("abort", cancel);
  }
}
