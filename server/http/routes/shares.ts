import * as v from "valibot";
import { integer } from "../../../runtime/settings.ts";
import type { CopySummary, Share } from "../../api/shares.ts";
import { hideInTitle } from "../../conversations/hiding.ts";
import { draftCopy, readCopy } from "../../conversations/sharing.ts";
import { notFound, Refusal } from "../../errors.ts";
import {
  auditShares,
  deleteShare,
  insertShare,
  listShares,
  MAX_SHARES,
} from "../../store/shares.ts";
import { findUser } from "../../store/users.ts";
import { readId, readJson, readQuery } from "../input.ts";
import {
  actingOf,
  ok,
  ownedIdOf,
  type Services,
  type UserCall,
  type UserRoutes,
} from "../route.ts";

const off = v.optional(v.boolean(), false);
const includesSchema = v.strictObject({ reasoning: off, tools: off, fileNames: off });
const pageSchema = v.object({ from: v.optional(integer(0, 1_000_000), "0") });

/** Making, opening and revoking links. While sharing is off, they can still be listed and revoked. */
export const ownShareRoutes: UserRoutes = {
  async "GET /api/conversations/:id/share"(call, services) {
    requireSharing(services);
    const { title, messageCount, leftOut } = await draftCopy(
      services.database,
      services.policy,
      ownedIdOf(call),
    );
    return Response.json({ title, messageCount, leftOut } satisfies CopySummary);
  },

  async "POST /api/conversations/:id/share"(call, services) {
    requireSharing(services);
    const id = ownedIdOf(call);
    const includes = readJson(call.body, includesSchema);
    const copy = await draftCopy(services.database, services.policy, id);
    const share = await insertShare(actingOf(call, services), id, copy, includes);
    if (!share) throw new Refusal(409, `you can have ${MAX_SHARES} links; revoke one first`);
    return Response.json(share, { status: 201 });
  },

  async "GET /api/shared/:id"(call, services) {
    requireSharing(services);
    const { from } = readQuery(call.url, pageSchema);
    const token = readId(call.id, "link");
    return Response.json(await readCopy(actingOf(call, services), services.policy, token, from));
  },

  "GET /api/me/shares": async ({ caller }, { database }) =>
    Response.json(await listShares(database, caller.user)),

  "DELETE /api/me/shares/:shareId": (call, services) =>
    revoke(call.caller.account.id, call, services),
};

/** Anyone's links. */
export const shareRoutes: UserRoutes = {
  async "GET /api/admin/users/:id/shares"(call, services) {
    const id = readId(call.id, "user");
    if (!await findUser(services.database, id)) notFound("user");
    const shares = await auditShares(actingOf(call, services), id);
    return Response.json(
      shares.map((share): Share => ({
        ...share,
        title: hideInTitle(services.policy, share.title),
      })),
    );
  },

  "DELETE /api/admin/users/:id/shares/:shareId": (call, services) =>
    revoke(readId(call.id, "user"), call, services),
};

function requireSharing({ config }: Services): void {
  if (config.sharing === false) throw new Refusal(403, "sharing is turned off on this server");
}

async function revoke(userId: string, call: UserCall, services: Services): Promise<Response> {
  const id = readId(call.shareId, "link");
  if (!await deleteShare(actingOf(call, services), userId, id)) notFound("link");
  return ok();
}
