import { knownLength } from "../../runtime/body.ts";
import type { Handler } from "../../runtime/serve.ts";
import { reasonOf, Refusal } from "../errors.ts";
import { BEGINNING_STEPS, createPace } from "../gather.ts";
import { StorageError } from "../store/database/database.ts";
import type { Surroundings } from "../surroundings.ts";
import { errorReply } from "../v1/errors.ts";
import { createPage } from "../web/page.ts";
import { restrict } from "./access.ts";
import { clientAddress, isCrossOrigin } from "./provenance.ts";
import { readText } from "./input.ts";
import type { OpenRoutes, RouteName, Services } from "./route.ts";
import { createRouter } from "./router.ts";
import { accountRoutes } from "./routes/account.ts";
import { auditRoutes } from "./routes/audit.ts";
import { chatRoutes } from "./routes/chat.ts";
import { conversationRoutes } from "./routes/conversations.ts";
import { doctorRoutes } from "./routes/doctor.ts";
import { auditedFileRoutes, fileRoutes } from "./routes/files.ts";
import { guardRoutes } from "./routes/guard.ts";
import { instructionRoutes } from "./routes/instructions.ts";
import { keyRoutes, ownKeyRoutes } from "./routes/keys.ts";
import { loginRoutes } from "./routes/login.ts";
import { messageRoutes } from "./routes/messages.ts";
import { modelRoutes } from "./routes/models.ts";
import { recordRoutes } from "./routes/record.ts";
import { ownShareRoutes, shareRoutes } from "./routes/shares.ts";
import { ssoRoutes } from "./routes/sso.ts";
import { toolRoutes } from "./routes/tools.ts";
import { turnRoutes } from "./routes/turns.ts";
import { ownUsageRoutes, usageRoutes } from "./routes/usage.ts";
import { userRoutes } from "./routes/users.ts";
import { createV1Routes } from "./routes/v1.ts";

/** Both limits leave room for the longest message, with each character as an escaped pair. */
const MAX_BODY_BYTES = 131_072;
const MAX_TURN_BODY_BYTES = 2_621_440;
const TAKE_QUESTIONS: RouteName[] = [
  "POST /api/conversations/:id/turns",
  "POST /api/guard/preview",
];
const BEGIN_TURNS: RouteName[] = ["POST /api/chat", "POST /api/conversations/:id/turns"];
/** It reads its own body, once it knows the caller and has room. */
const TAKES_BYTES: RouteName = "POST /api/files";

/** Every route of the API, behind the check that it needs. */
export const ROUTES: OpenRoutes = {
  ...loginRoutes,
  ...ssoRoutes,
  ...restrict("user", {
    ...accountRoutes,
    ...chatRoutes,
    ...conversationRoutes,
    ...fileRoutes,
    ...guardRoutes,
    ...instructionRoutes,
    ...messageRoutes,
    ...modelRoutes,
    ...ownKeyRoutes,
    ...ownShareRoutes,
    ...ownUsageRoutes,
    ...toolRoutes,
    ...turnRoutes,
  }),
  ...restrict("admin", {
    ...auditedFileRoutes,
    ...auditRoutes,
    ...doctorRoutes,
    ...keyRoutes,
    ...recordRoutes,
    ...shareRoutes,
    ...usageRoutes,
    ...userRoutes,
  }),
};

/** Creates the server's handler: the API, `/v1`, the health check and the page. */
export async function createApp(
  services: Services,
  { metrics, monitor }: Surroundings,
): Promise<Handler> {
  const { baseUrl, config, log } = services;
  const findRoute = await createRouter(Object.keys(ROUTES) as RouteName[]);
  // Turns that go on together share their reads, their commit and the processor's caches.
  const nextStep = createPace(BEGINNING_STEPS);
  const findV1Route = createV1Routes(services, nextStep);
  const servePage = createPage();
  const requests = metrics.counter("chat_requests_total", "API requests, by route and status.", [
    "route",
    "status",
  ]);

  async function serveApi(request: Request, url: URL, peer: () => string): Promise<Response> {
    const match = await findRoute(request, url);
    return serve(match?.name, errorResponse, async (requestId) => {
      if (!match) throw new Refusal(404, "no such route");
      const writes = !match.name.startsWith("GET");
      if (writes && isCrossOrigin(request, baseUrl)) {
        throw new Refusal(403, `writes are accepted only from pages of ${baseUrl.origin}`);
      }
      const address = () => clientAddress(request, peer(), config.trustedProxies);
      // The body is read first. Otherwise it could be held back until the checked login had ended.
      const body = writes && match.name !== TAKES_BYTES
        ? await readText(request, await bodyLimit(match.name, request, services), services.draining)
        : "";
      const call = { request, url, body, requestId, ...match.params, address };
      if (BEGIN_TURNS.includes(match.name)) await nextStep();
      return ROUTES[match.name]!(call, services);
    });
  }

  function serveV1(request: Request, url: URL, peer: () => string): Promise<Response> {
    const address = () => clientAddress(request, peer(), config.trustedProxies);
    const { name, handle } = findV1Route(request, url, address);
    return serve(name, (error) => errorReply(refusalFor(error)), handle);
  }

  /** `route` is the pattern, not the URL: a query can hold a search or an authorization code. */
  async function serve(
    route = "unknown",
    toResponse: (error: unknown) => Response,
    handle: (requestId: string) => Promise<Response>,
  ): Promise<Response> {
    const startedAt = performance.now();
    const requestId = crypto.randomUUID();
    let response: Response;
    let reason: string | undefined;
    try {
      response = await handle(requestId);
    } catch (error) {
      response = toResponse(error);
      if (response.status >= 500) reason = reasonOf(error);
    }

    const { status, headers } = response;
    headers.set("x-request-id", requestId);
    headers.set("x-content-type-options", "nosniff");
    if (!headers.has("cache-control")) headers.set("cache-control", "no-store");
    const durationMs = Math.round(performance.now() - startedAt);
    requests.add({ route, status });
    monitor.answered(route, requestId);
    log(reason ? "error" : "info", "request", { requestId, route, status, durationMs, reason });
    return response;
  }

  function serveHealth(): Response {
    try {
      services.database.check();
      return Response.json({ ok: true });
    } catch (error) {
      log("error", "unhealthy", { reason: reasonOf(error) });
      return errorResponse(error);
    }
  }

  return monitor.requests(async (request, peer) => {
    const url = URL.parse(request.url);
    // Deno pastes Host into the URL as it is, where it could choose a path behind a proxy's back.
    if (!url || /[/?#@\\]/.test(request.headers.get("host") ?? "")) {
      return errorResponse(new Refusal(400, "the Host header is missing or malformed"));
    }
    if (url.pathname.startsWith("/api/")) return serveApi(request, url, peer);
    if (url.pathname.startsWith("/v1/")) return serveV1(request, url, peer);
    if (url.pathname === "/healthz") return serveHealth();
    return await servePage(request, url.pathname) ?? errorResponse(new Refusal(404, "not found"));
  });
}

/** A long question is taken only from a login, so that strangers cannot fill the memory with them. */
async function bodyLimit(name: RouteName, request: Request, services: Services): Promise<number> {
  const mayBeLong = TAKE_QUESTIONS.includes(name) &&
    (knownLength(request.headers) ?? Infinity) > MAX_BODY_BYTES;
  if (!mayBeLong) return MAX_BODY_BYTES;
  if (!await services.logins.callerOf(request)) throw new Refusal(401, "not signed in");
  return MAX_TURN_BODY_BYTES;
}

function refusalFor(error: unknown): unknown {
  if (!(error instanceof StorageError)) return error;
  return new Refusal(503, "the database cannot be used just now", 5);
}

function errorResponse(error: unknown): Response {
  const refusal = refusalFor(error);
  if (!(refusal instanceof Refusal)) {
    return Response.json({ error: "internal error" }, { status: 500 });
  }
  const { status, message, retryAfterSeconds } = refusal;
  const headers = retryAfterSeconds ? { "retry-after": String(retryAfterSeconds) } : undefined;
  return Response.json({ error: message }, { status, headers });
}
