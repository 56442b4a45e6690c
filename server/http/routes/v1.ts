// The routes that personal keys open. They are so few that they are found without the router.
import { finishesWithin } from "../../../runtime/timing.ts";
import { refuseKey } from "../../auth/keys.ts";
import { notFound, Refusal } from "../../errors.ts";
import type { Pace } from "../../gather.ts";
import type { Model } from "../../models/model.ts";
import { STOPPED } from "../../outcome.ts";
import type { Caller } from "../../store/logins.ts";
import { tooManyAnswers } from "../../turns/rules.ts";
import type { CallOrder, RunningCall } from "../../v1/calls.ts";
import { errorEvent, errorReply } from "../../v1/errors.ts";
import { checkFields, requestSchema } from "../../v1/request.ts";
import { WholeReply } from "../../v1/whole_reply.ts";
import { EventQueue } from "../feeds.ts";
import { readJson, readText } from "../input.ts";
import type { Services } from "../route.ts";

/** The route that a request is for. One that does not exist has no name, and refuses. */
export interface V1Route {
  name: string | undefined;
  handle(requestId: string): Promise<Response>;
}

/** Room for a few photographs. */
const MAX_BODY_BYTES = 20 * 1_048_576;
/** How many bodies of one user are read at once, for each answer that they may have at once. */
const BODIES_PER_ANSWER = 4;
/** A stream's status waits this long for the model's first output, well within a proxy's patience. */
const STATUS_PATIENCE_MS = 15_000;

const CUT_OFF = errorEvent(
  new Refusal(401, "the key no longer works, or its reader was too slow"),
);

/** Creates the finder of `/v1`'s routes. */
export function createV1Routes(
  services: Services,
  nextStep: Pace,
): (request: Request, url: URL, address: () => string) => V1Route {
  const { logins, catalogue, calls, streams, clock, config, draining } = services;
  /** By user: their requests that have no response yet. */
  const unanswered = new Map<number, number>();

  async function complete(request: Request, caller: Caller, id: string): Promise<Response> {
    const { user } = caller;
    const waiting = unanswered.get(user) ?? 0;
    if (waiting >= config.limits.streams * BODIES_PER_ANSWER) throw tooManyAnswers(config.limits);
    unanswered.set(user, waiting + 1);
    try {
      const body = readJson(await readText(request, MAX_BODY_BYTES, draining), requestSchema);
      checkFields(body);
      const model = await catalogue.resolve(caller.groups, body.model ?? undefined);
      const order = { id, caller, model, request: body };
      return await (body.stream ? stream : answerWhole)(order, request.signal);
    } finally {
      const left = unanswered.get(user)! - 1;
      if (left > 0) unanswered.set(user, left);
      else unanswered.delete(user);
    }
  }

  async function answerWhole(order: CallOrder, hangUp: AbortSignal): Promise<Response> {
    const reply = new WholeReply();
    const call = await calls.begin(order, (chunk) => reply.add(chunk));
    const end = await whileWanted(call, hangUp, call.finished);
    if ("error" in end) return errorReply(end.error);
    reply.add(end.usage);
    return Response.json(reply);
  }

  async function stream(order: CallOrder, hangUp: AbortSignal): Promise<Response> {
    streams.checkRoom(order.caller);
    const events = new EventQueue(CUT_OFF);
    const begun = Promise.withResolvers<{ error: unknown } | void>();
    const call = await calls.begin(order, (chunk, json) => {
      events.push(json ?? JSON.stringify(chunk));
      begun.resolve();
    });
    call.finished.then((end) => {
      if ("error" in end) return begun.resolve(end), events.end(errorEvent(end.error));
      if (order.request.stream_options?.include_usage) events.push(JSON.stringify(end.usage));
      events.end("[DONE]");
    });

    const waiting = finishesWithin(begun.promise, STATUS_PATIENCE_MS, clock);
    const failure = await whileWanted(call, hangUp, waiting) && await begun.promise;
    if (failure) return errorReply(failure.error);
    return streams.send(events, order.caller, () => call.halt(STOPPED));
  }

  async function holderOf(
    request: Request,
    requestId: string,
    address: () => string,
  ): Promise<Caller> {
    const holder = await logins.keyHolderOf(request);
    if ("via" in holder) return holder;
    const origin = { address: address(), requestId };
    await services.failedSignIns.note({ kind: "stranger", ...origin }, {
      method: "key",
      reason: holder.status,
      userId: holder.userId,
    });
    refuseKey(holder.status);
  }

  return (request, { pathname }, address) => {
    const route = (
      name: string | undefined,
      handle: (caller: Caller, requestId: string) => Promise<Response>,
    ): V1Route => ({
      name,
      handle: async (id) => handle(await holderOf(request, id, address), id),
    });

    const asked = `${request.method} ${pathname}`;
    if (asked === "POST /v1/chat/completions") {
      const { handle } = route(asked, (caller, id) => complete(request, caller, id));
      return { name: asked, handle: (id) => nextStep().then(() => handle(id)) };
    }
    if (asked === "GET /v1/models") {
      return route(asked, async ({ groups }) => {
        const models = await catalogue.offered(groups);
        return Response.json({ object: "list", data: models.map(describe) });
      });
    }
    if (asked.startsWith("GET /v1/models/")) {
      return route("GET /v1/models/:id", async ({ groups }) => {
        const id = decodePath(pathname.slice("/v1/models/".length));
        const model = (await catalogue.offered(groups)).find((model) => model.id === id);
        return Response.json(describe(model ?? notFound("model")));
      });
    }
    return route(undefined, () => {
      throw new Refusal(404, "no such route: there are /v1/models and /v1/chat/completions");
    });
  };
}

/** A model's id may hold a slash or a plus, which some clients encode and others do not. */
function decodePath(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

/** Waits for `work`, and stops the call if its caller hangs up meanwhile. */
function whileWanted<T>(call: RunningCall, hangUp: AbortSignal, work: Promise<T>): Promise<T> {
  const stop = () => call.halt(STOPPED);
  if (hangUp.aborted) stop();
  hangUp.addEventListener("abort", stop);
  return work.finally(() => hangUp.removeEventListener("abort", stop));
}

function describe({ id, label, contextTokens }: Model): object {
  const more = { name: label, context_length: contextTokens };
  return { id, object: "model", created: 0, owned_by: "gatehouse", ...more };
}
