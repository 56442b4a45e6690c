import * as v from "valibot";
import type { PersonDetail } from "../../api/admin.ts";
import { addAccount, editAccount, passwordSchema, usernameSchema } from "../../auth/accounts.ts";
import { groupsSchema } from "../../auth/groups.ts";
import { notFound, Refusal } from "../../errors.ts";
import { eraseUser } from "../../store/erasure.ts";
import { pageOfErasedAccounts, readmit } from "../../store/identities.ts";
import { deleteUserLogins, listLogins } from "../../store/logins.ts";
import { findAccount, findUser, pageOfAccounts } from "../../store/users.ts";
import { readId, readJson, readPageQuery } from "../input.ts";
import { actingOf, ok, type Services, type UserCall, type UserRoutes } from "../route.ts";
import { readQuota } from "./usage.ts";

// Strict, because a misspelt "disabled" must not look like success.
const newUserSchema = v.strictObject({
  username: usernameSchema,
  password: passwordSchema,
  isAdmin: v.optional(v.boolean(), false),
  isAuditor: v.optional(v.boolean(), false),
  isServiceAccount: v.optional(v.boolean(), false),
});
const editSchema = v.strictObject({
  isAdmin: v.optional(v.boolean()),
  isAuditor: v.optional(v.boolean()),
  disabled: v.optional(v.boolean()),
  onHold: v.optional(v.boolean()),
  dailyTokens: v.nullish(
    v.pipe(v.number(), v.safeInteger("must be whole"), v.minValue(0, "must not be negative")),
  ),
  monthlyBudget: v.nullish(
    v.pipe(
      v.number(),
      v.minValue(0, "must not be negative"),
      v.maxValue(1e9, "must be at most a billion"),
    ),
  ),
  groups: v.optional(groupsSchema),
  password: v.optional(passwordSchema),
});

/** Managing accounts. */
export const userRoutes: UserRoutes = {
  async "GET /api/admin/users"({ url }, { database }) {
    const { page, username } = readPageQuery(url);
    return Response.json(await pageOfAccounts(database, page, username));
  },

  async "GET /api/admin/users/:id"({ id }, services) {
    const { database } = services;
    const found = await findUser(database, readId(id, "user")) ?? notFound("user");
    const [logins, quota] = await Promise.all([
      listLogins(database, found.user),
      readQuota(found, services),
    ]);
    return Response.json({ account: found.account, logins, ...quota } satisfies PersonDetail);
  },

  async "POST /api/admin/users"(call, services) {
    const account = await addAccount(
      actingOf(call, services),
      readJson(call.body, newUserSchema),
    );
    return Response.json(account, { status: 201 });
  },

  async "PATCH /api/admin/users/:id"(call, services) {
    const id = readId(call.id, "user");
    const edit = readJson(call.body, editSchema);
    if (edit.disabled || edit.isAdmin === false || edit.onHold === false) refuseSelf(id, call);
    const account = await editAccount(actingOf(call, services), id, edit);
    await services.logins.check();
    return Response.json(account);
  },

  async "POST /api/admin/users/:id/logout"(call, services) {
    const id = await existingId(call, services);
    await deleteUserLogins(actingOf(call, services), id);
    await services.logins.check();
    return ok();
  },

  async "DELETE /api/admin/users/:id"(call, services) {
    const id = await existingId(call, services);
    refuseSelf(id, call);
    await eraseUser(actingOf(call, services), id);
    await services.logins.check();
    return ok();
  },

  async "GET /api/admin/erased-users"({ url }, { database }) {
    return Response.json(await pageOfErasedAccounts(database, readPageQuery(url).page));
  },

  async "POST /api/admin/erased-users/:id/readmit"(call, services) {
    const id = readId(call.id, "user");
    if (!await readmit(actingOf(call, services), id)) notFound("user");
    return ok();
  },
};

async function existingId(call: UserCall, { database }: Services): Promise<string> {
  return (await findAccount(database, readId(call.id, "user")) ?? notFound("user")).id;
}

/** Refuses an act on the caller's own account that could lose the last administrator, or a hold. */
function refuseSelf(id: string, { caller }: UserCall): void {
  if (id === caller.account.id) throw new Refusal(409, "ask another administrator to do this");
}
