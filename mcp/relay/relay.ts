import { discard } from "../../runtime/body.ts";
import { describeRedirect, followRedirects } from "../../runtime/outgoing/redirects.ts";
import { repeatIfDropped } from "../../runtime/outgoing/repeat.ts";
import { readmit } from "../admission/admit.ts";
import type { Caller, RequestContext } from "../admission/context.ts";
import type { RouteTable } from "../admission/routes.ts";
import { Denial } from "../denial.ts";
import type { Reservation } from "./body_budget.ts";
import { headersForCaller, isEventStream, refusesCredential } from "./headers.ts";
import {
  type Guarding,
  guardingFor,
  type Outgoing,
  rewriteFor,
  withBody,
  withoutBody,
} from "./outgoing.ts";
import { type BodyDependencies, receiveBody } from "./request_body.ts";
import { passBody } from "./response_body.ts";
import { SESSION_HEADER, type SessionOwner, type SessionSeal } from "./sessions.ts";
import type { StreamDependencies } from "./streams.ts";
import { whileCallerWaits } from "./waiting.ts";

/** From this revision on there are no sessions, and an id is ignored. Revisions are dates. */
const FIRST_STATELESS_REVISION = "2026-07-28";

/** What the relay depends on. */
export interface RelayDependencies extends BodyDependencies, StreamDependencies {
  fetch: typeof fetch;
  sessions: SessionSeal;
  currentTable(): RouteTable;
}

/** A request that is ready to go, with what its response will need. */
interface Exchange {
  outgoing: Outgoing;
  session: Session | undefined;
  /** The room that a large body takes, until the response has ended. */
  reservation: Reservation | undefined;
  guarding: Guarding | undefined;
}

/** A session's id as the tool server knows it, and as its caller does. */
interface Session {
  id: string;
  sealedId: string;
}

/** Passes an admitted request to the tool server, and its response back as it arrives. */
export async function relay(
  context: RequestContext,
  caller: Caller,
  dependencies: RelayDependencies,
): Promise<Response> {
  const { sessions, currentTable, log } = dependencies;
  const { request } = context;
  const sealedId = request.headers.get(SESSION_HEADER);
  const session = sealedId === null
    ? undefined
    : await openSession(sealedId, request, caller, sessions);
  const body = request.method === "POST"
    ? await receiveBody(request, caller.route, dependencies)
    : undefined;
  const reservation = body?.reservation;

  try {
    let guard = caller.route.guard && await caller.route.guard();
    // A body can take minutes to arrive, so the configuration in force now is the one that decides.
    while (context.table !== currentTable()) {
      context = { ...context, table: currentTable() };
      caller = await readmit(context, caller);
      guard = await caller.route.guard?.();
    }
    const guarding = guard && guardingFor(guard, context.record, log);
    const outgoing = body
      ? withBody(body.bytes, context, caller, guarding)
      : withoutBody(context, caller);
    return await forward(
      { outgoing, session, reservation, guarding },
      context,
      caller,
      dependencies,
    );
  } catch (error) {
    reservation?.release();
    throw error;
  } finally {
    if (body?.reservation) discard(body.bytes);
  }
}

/** Refuses a session id that is not this caller's, or ignores it where sessions do not exist. */
async function openSession(
  sealedId: string,
  { headers }: Request,
  caller: Caller,
  sessions: SessionSeal,
): Promise<Session | undefined> {
  const id = await sessions.open(sealedId, ownerOf(caller));
  if (id) return { id, sealedId };
  if ((headers.get("mcp-protocol-version") ?? "") >= FIRST_STATELESS_REVISION) return undefined;
  // A 404 is what makes a client initialize again.
  throw new Denial(404, "session not found");
}

function ownerOf({ route, identity }: Caller): SessionOwner {
  // A subject names one person only at its issuer, and a reload can change a route's issuer.
  const subject = route.forPeople ? `${route.issuer} ${identity.subject}` : identity.subject;
  return { route: route.name, subject };
}

/** Sends the request, and gives the response for the caller as soon as it begins. */
function forward(
  { outgoing, session, reservation, guarding }: Exchange,
  context: RequestContext,
  caller: Caller,
  dependencies: RelayDependencies,
): Promise<Response> {
  const { fetch, sessions, revocation } = dependencies;
  const { request, record } = context;
  const { route } = caller;
  const { headers, body, repeatable, mayListTools, listens } = outgoing;
  const send = followRedirects(repeatable ? repeatIfDropped(fetch) : fetch);
  if (session) headers[SESSION_HEADER] = session.id;
  else delete headers[SESSION_HEADER];

  return whileCallerWaits(request, caller, revocation, async (asking) => {
    const { signal } = asking;
    // `timeout` is Bun's: by default it ends a stream that has been quiet for five minutes.
    const init = { method: request.method, headers, body, signal, timeout: false };
    const response = await send(route.upstream, init);
    const { status } = response;
    if (status >= 300 && status < 400) {
      throw new Denial(502, "tool server redirected", describeRedirect(response, route.upstream));
    }
    // Passed on, this refusal would make the caller sign in again, which cannot help.
    if (route.upstreamAuth && refusesCredential(response)) {
      throw new Denial(502, "tool server refused the gateway", `upstream_auth: status ${status}`);
    }

    const responseHeaders = headersForCaller(response, context, caller);
    const returnedId = responseHeaders[SESSION_HEADER];
    if (returnedId) {
      responseHeaders[SESSION_HEADER] = returnedId === session?.id
        ? session.sealedId
        : await sessions.seal(returnedId, ownerOf(caller));
    }

    const rewrite = rewriteFor(caller, response.ok && mayListTools, guarding);
    const isEvents = isEventStream(responseHeaders);
    const passage = { caller, record, listens, reservation, asking, isEvents, rewrite };
    const responseBody = await passBody(response, passage, dependencies);
    return new Response(responseBody, { status, headers: responseHeaders });
  });
}
