import * as v from "valibot";
import { notFound } from "../../errors.ts";
import { findConversation } from "../../store/conversations.ts";
import type { Session } from "../../store/sessions.ts";
import { characters, readJson, uuid } from "../input.ts";
import { claimOf, ok, type Services, type UserRoutes } from "../route.ts";

const resumable = v.optional(v.boolean(), false);
const chatSchema = v.object({ conversationId: uuid, message: characters(8000), resumable });
const retrySchema = v.object({ resumable });

/** Starting, following and stopping answers. */
export const chatRoutes: UserRoutes = {
  "POST /api/chat"({ body, session }, services) {
    return streamTurn(session, readJson(body, chatSchema), services);
  },

  "POST /api/conversations/:id/retry"(call, services) {
    const conversationId = claimOf(call).id;
    const options = readJson(call.body, retrySchema);
    return streamTurn(call.session, { conversationId, ...options }, services);
  },

  async "GET /api/conversations/:id/stream"(call, { turns, streams }) {
    const answer = await turns.follow(claimOf(call));
    if (!answer) return new Response(null, { status: 204 });
    streams.checkRoom(call.session);
    return streams.open(answer, call.session);
  },

  async "POST /api/conversations/:id/stop"(call, { database, turns }) {
    const claim = claimOf(call);
    if (!await findConversation(database, claim)) notFound("conversation");
    await turns.stop(claim);
    return ok();
  },
};

async function streamTurn(
  session: Session,
  wanted: { conversationId: string; message?: string; resumable: boolean },
  { turns, streams }: Services,
): Promise<Response> {
  streams.checkRoom(session);
  const turn = await turns.begin(session, wanted.conversationId, wanted.message);
  return streams.open(turn.answer, session, wanted.resumable ? undefined : () => turn.abort());
}
