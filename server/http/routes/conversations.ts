import * as v from "valibot";
import { integer } from "../../../runtime/settings.ts";
import { restorePreview, restorePreviews } from "../../conversations/restoring.ts";
import { searchMessages } from "../../conversations/search.ts";
import { notFound } from "../../errors.ts";
import {
  deleteConversation,
  findConversation,
  listConversations,
  renameConversation,
} from "../../store/conversations.ts";
import { characters, readJson, readQuery } from "../input.ts";
import { actingOf, listWithNext, ok, ownedIdOf, type UserRoutes } from "../route.ts";

const listSchema = v.object({
  limit: v.optional(integer(1, 200)),
  cursor: v.optional(v.pipe(
    v.string(),
    v.regex(/^[\dT:.-]{23}Z_[\da-f-]{36}$/, "must come from a Link header"),
    v.transform((cursor) => ({ updatedAt: cursor.slice(0, 24), id: cursor.slice(25) })),
  )),
});
const renameSchema = v.object({ title: v.pipe(v.string(), v.trim(), characters(80)) });
const searchSchema = v.object({
  q: characters(200),
  versions: v.optional(v.picklist(["active", "all"]), "active"),
  cursor: v.optional(v.pipe(
    v.string(),
    v.regex(/^[012]_\d{1,15}$/, "must come from a Link header"),
    v.transform((cursor) => ({ rank: Number(cursor[0]), seq: Number(cursor.slice(2)) })),
  )),
});

/** The caller's own conversations. */
export const conversationRoutes: UserRoutes = {
  async "GET /api/conversations"({ url, caller }, { database }) {
    const { limit, cursor } = readQuery(url, listSchema);
    const found = await listConversations(database, caller.user, limit && limit + 1, cursor);
    const page = await restorePreviews(database, found.slice(0, limit));
    const last = page.length < found.length ? page.at(-1) : undefined;
    return listWithNext(page, url, last && `${last.updatedAt}_${last.id}`);
  },

  async "GET /api/conversations/:id"(call, { database }) {
    const found = await findConversation(database, ownedIdOf(call)) ?? notFound("conversation");
    return Response.json(await restorePreview(database, found));
  },

  async "PATCH /api/conversations/:id"(call, { database }) {
    const id = ownedIdOf(call);
    const { title } = readJson(call.body, renameSchema);
    return await renameConversation(database, id, title) ? ok() : notFound("conversation");
  },

  async "DELETE /api/conversations/:id"(call, services) {
    const id = ownedIdOf(call);
    if (!await deleteConversation(actingOf(call, services), id)) notFound("conversation");
    await services.turns.stop(id);
    return ok();
  },

  async "GET /api/search"({ url, caller }, { database }) {
    const { q, versions, cursor } = readQuery(url, searchSchema);
    const options = { after: cursor, allVersions: versions === "all" };
    const { hits, next } = await searchMessages(database, caller.user, q, options);
    return listWithNext(hits, url, next && `${next.rank}_${next.seq}`);
  },
};
