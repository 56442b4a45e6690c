/** What a worker does for its owner. Arguments and results are copied between the threads. */
export type Methods<Api> = { [Name in keyof Api]: (...args: never[]) => unknown };

/** An object that lives in a Web Worker, which runs one call at a time, in order. */
export interface Thread<Api extends Methods<Api>> {
  call<Name extends keyof Api>(
    name: Name,
    ...args: Parameters<Api[Name]>
  ): Promise<Awaited<ReturnType<Api[Name]>>>;
  /** Why the worker has ended, if it has. Every call then fails with this. */
  readonly ended: Error | undefined;
  /** Ends the worker, and fails the calls that are waiting. */
  end(): void;
}

/** Of an error, only these cross between threads. */
export interface ErrorFields {
  name: string;
  message: string;
  code?: unknown;
}

type Reply = [result: unknown, error?: ErrorFields];

/**
 * Starts a worker that holds `createApi()` of the module at `moduleUrl`. The caller imports that
 * module for its `import.meta.url`, so installers fetch it and may rename it, like any other.
 * scripts/build_executables.ts finds such modules by that expression.
 */
export function startThread<Api extends Methods<Api>>(moduleUrl: string): Thread<Api> {
  const program = `
    import { answerCalls } from ${JSON.stringify(import.meta.url)};
    import { createApi } from ${JSON.stringify(moduleUrl)};
    answerCalls(createApi(), self);`;
  const url = URL.createObjectURL(new Blob([program], { type: "text/javascript" }));
  // `smol` has Bun collect this thread's garbage sooner, which keeps large replies from piling up.
  const worker = new Worker(url, { type: "module", smol: true } as WorkerOptions);
  const waiting: PromiseWithResolvers<unknown>[] = [];
  let ended: Error | undefined;

  function end(reason: string): void {
    ended ??= Object.assign(new Error(`the worker has ended: ${reason}`), { code: "WORKER_ENDED" });
    worker.terminate();
    URL.revokeObjectURL(url);
    for (const call of waiting.splice(0)) call.reject(ended);
  }

  worker.onmessage = ({ data: [result, error] }: MessageEvent<Reply>) => {
    const call = waiting.shift();
    if (error) call?.reject(errorFrom(error));
    else call?.resolve(result);
  };
  worker.onmessageerror = () => end("a reply could not be read");
  worker.onerror = (event) => {
    // Otherwise Deno ends the whole process.
    event.preventDefault();
    end(event.message);
  };
  // Bun's event for a worker that exits without an error.
  worker.addEventListener("close", () => end("it exited"));

  return {
    call: (async (name: keyof Api, ...args: unknown[]) => {
      if (ended) throw ended;
      const call = Promise.withResolvers();
      worker.postMessage([name, args]);
      waiting.push(call);
      return await call.promise;
    }) as Thread<Api>["call"],
    get ended() {
      return ended;
    },
    end: () => end("it was closed"),
  };
}

/** The worker's side of {@link startThread}. */
export function answerCalls(
  api: Record<string, (...args: unknown[]) => unknown>,
  owner: Pick<MessagePort, "onmessage" | "postMessage">,
): void {
  async function answer(method: string, args: unknown[]): Promise<void> {
    try {
      owner.postMessage([await api[method]!(...args)] satisfies Reply);
    } catch (error) {
      owner.postMessage([undefined, errorFields(error)] satisfies Reply);
    }
  }

  let previous = Promise.resolve();
  owner.onmessage = ({ data: [method, args] }) => {
    previous = previous.then(() => answer(method, args));
  };
}

/** An error as plain data. A copy of the error itself would lose its `code`. */
export function errorFields(error: unknown): ErrorFields {
  const { name, message, code } = error as ErrorFields;
  return { name, message, code };
}

/** The error that {@link errorFields} describes. */
export function errorFrom(fields: ErrorFields): Error {
  return Object.assign(new Error(), fields);
}
