import { describeFetchError } from "../../runtime/outgoing/failures.ts";
import type { Caller } from "../admission/context.ts";
import type { Revocation } from "../admission/revocation.ts";
import { accessRevoked, callerLeft, Denial } from "../denial.ts";

/**
 * Runs `ask` with a controller that aborts when the caller leaves, its access is revoked or the time is
 * up. A response that is still arriving by the end of `ask` is watched in streams.ts.
 */
export async function whileCallerWaits(
  { signal: leaving }: Request,
  caller: Caller,
  revocation: Revocation,
  ask: (asking: AbortController) => Promise<Response>,
): Promise<Response> {
  if (leaving.aborted) throw callerLeft();
  const asking = new AbortController();
  const leave = () => asking.abort(callerLeft());
  const giveUp = () => asking.abort(new Denial(504, "tool server too slow"));
  const timer = setTimeout(giveUp, caller.route.timeoutMs);
  const stopWatching = revocation.watch(caller, () => asking.abort(accessRevoked()));
  leaving.addEventListener("abort", leave);
  try {
    asking.signal.throwIfAborted();
    return await ask(asking);
  } catch (error) {
    // Aborting frees the connection of an unread response. An earlier abort keeps its reason.
    asking.abort(
      error instanceof Denial
        ? error
        : new Denial(502, "tool server unreachable", describeFetchError(error)),
    );
    throw asking.signal.reason;
  } finally {
    clearTimeout(timer);
    stopWatching();
    leaving.removeEventListener("abort", leave);
  }
}
