import type { ChunkReader } from "../../runtime/chunk_reader.ts";
import type { Log } from "../../runtime/log.ts";
import { piping } from "../../runtime/piping.ts";
import type { Caller, RequestRecord } from "../admission/context.ts";
import type { Revocation } from "../admission/revocation.ts";
import { Denial } from "../denial.ts";
import { CLOCK_TOLERANCE_SECONDS } from "../tokens/checker.ts";
import type { Reservation } from "./body_budget.ts";

/** The longest delay that `setTimeout` takes. With a longer one it fires at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;
const BROKE_OFF = "answer broke off";

type Body = ReadableStream<Uint8Array>;

/** What a relayed stream depends on. */
export interface StreamDependencies {
  revocation: Revocation;
  now(): number;
  log: Log;
}

/** The caller and request that a stream belongs to. */
export interface StreamOwner {
  caller: Caller;
  record: RequestRecord;
  /** Whether the stream only waits for notifications, so that ending it loses no work. */
  listens: boolean;
  /** The room that the request's body takes, if it is large. The stream releases it. */
  reservation: Reservation | undefined;
  /** Aborts the request to the tool server. */
  asking: AbortController;
}

/** Ends a stream, unless it has ended already. A `reason` means that it was cut short. */
type End = (reason?: string) => void;

/** Passes on one long answer unread, where the runtime can. */
export function pipeAnswer(body: Body, owner: StreamOwner, dependencies: StreamDependencies): Body {
  if (!piping) return relayStream(body.getReader(), owner, dependencies);
  // Clients take a reset without a status for a stale connection, and send the call again.
  if (piping.hasFailed(body)) throw new Denial(502, "tool server unreachable", BROKE_OFF);
  // Bun would print any reason but `null`.
  const end = supervise(owner, dependencies, (isCut) => isCut && owner.asking.abort(null));
  piping.watch(body, (error) => end(error ? BROKE_OFF : undefined));
  return body;
}

/**
 * Passes on what `reader` gives. The stream ends without an error even when it is cut short: both
 * runtimes would print that error outside the log, and a client can tell all the same, since its
 * message is not whole.
 */
export function relayStream(
  reader: ChunkReader,
  owner: StreamOwner,
  dependencies: StreamDependencies,
): Body {
  let open = true;
  let end: End;
  return new ReadableStream({
    start(output) {
      end = supervise(owner, dependencies, () => {
        if (open) output.close();
        open = false;
        reader.cancel().catch(() => {});
      });
    },
    pull: (output) =>
      reader.read().then(
        ({ done, value }) => open && !done ? output.enqueue(value) : end(),
        (error) => end(error instanceof Denial ? error.reason : BROKE_OFF),
      ),
    cancel() {
      open = false;
      end();
    },
  });
}

/** Ends a stream when its caller's access is revoked or a listener's token expires, by `close`. */
function supervise(
  { caller, record: { requestId, route, key, subject }, listens, reservation }: StreamOwner,
  { revocation, now, log }: StreamDependencies,
  close: (isCut: boolean) => void,
): End {
  let ended = false;
  let stopWatching: (() => void) | undefined = undefined;
  const leftMs = caller.identity.expiresAt + CLOCK_TOLERANCE_SECONDS * 1000 - now();
  const expiry = listens
    ? setTimeout(() => end("token expired"), Math.min(leftMs, MAX_TIMER_MS))
    : undefined;
  // Bun keeps a request's body until its response ends, so the room is kept too. The timer stops a
  // few endless streams from shutting a route to large bodies.
  const overdue = reservation && setTimeout(reservation.release, caller.route.timeoutMs);

  function end(reason?: string): void {
    if (ended) return;
    ended = true;
    stopWatching?.();
    clearTimeout(expiry);
    clearTimeout(overdue);
    reservation?.release();
    close(reason !== undefined);
    if (reason) log("warn", "stream ended", { requestId, route, key, subject, reason });
  }

  stopWatching = revocation.watch(caller, () => end("access revoked"));
  return end;
}
