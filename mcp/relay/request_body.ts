import { readBody } from "../../runtime/body.ts";
import type { Route } from "../admission/routes.ts";
import { bodyTooLarge, callerLeft, Denial } from "../denial.ts";
import type { BodyBudget, Reservation } from "./body_budget.ts";

/** A request's body, in memory. */
export interface HeldBody {
  bytes: Uint8Array<ArrayBuffer>;
  /** The room that a large body takes. Release it when the body is no longer needed. */
  reservation: Reservation | undefined;
}

/** What the reading of bodies depends on. */
export interface BodyDependencies {
  bodyBudget: BodyBudget;
  draining: AbortSignal | undefined;
}

/**
 * Reads a body within the route's limits of size and time. A large one is left unread, and so holds
 * its sender back, until the budget has room for it. Throws a `Denial`.
 */
export async function receiveBody(
  request: Request,
  route: Route,
  { bodyBudget, draining }: BodyDependencies,
): Promise<HeldBody> {
  const outcome = Promise.withResolvers<Uint8Array<ArrayBuffer> | undefined>();
  let reservation: Reservation | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let refused = false;

  function refuseWhenLate(denial: () => Denial): void {
    clearTimeout(timer);
    timer = setTimeout(() => outcome.reject(denial()), route.timeoutMs);
  }

  async function makeRoom(bytes: number): Promise<void> {
    // The read outlives a 408, and must not then take room that nobody would release.
    if (!refused) reservation = bodyBudget.reserve(route.name, bytes);
    if (!reservation) throw busy("too many large bodies are waiting");
    refuseWhenLate(() => busy("no room for a large body in time"));
    await reservation.granted;
    refuseWhenLate(tooSlow);
  }

  refuseWhenLate(tooSlow);
  readBody(request, route.maxBodyBytes, makeRoom)
    .then(
      outcome.resolve,
      (error) => outcome.reject(error instanceof Denial ? error : brokenOff(draining)),
    );
  try {
    const bytes = await outcome.promise;
    if (!bytes) throw bodyTooLarge(route.maxBodyBytes);
    reservation?.shrinkTo(bytes.length);
    return { bytes, reservation };
  } catch (error) {
    refused = true;
    reservation?.release();
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

/** Deno cuts every unfinished body when it drains, and those callers should try again. */
function brokenOff(draining: AbortSignal | undefined): Denial {
  return draining?.aborted ? busy("stopping") : callerLeft();
}

function tooSlow(): Denial {
  return new Denial(408, "body too slow");
}

function busy(reason: string): Denial {
  return new Denial(503, "gateway busy", reason, { "retry-after": "1" });
}
