import * as v from "valibot";
import type { Status } from "../../api/accounts.ts";
import { editAccount, passwordSchema } from "../../auth/accounts.ts";
import { Refusal } from "../../errors.ts";
import { LOCAL } from "../../store/users.ts";
import { characters, readJson } from "../input.ts";
import { actingOf, ok, type UserRoutes } from "../route.ts";
import { tryPassword } from "./login.ts";
import { readQuota } from "./usage.ts";

const passwordChangeSchema = v.object({
  currentPassword: characters(1024),
  newPassword: passwordSchema,
});

/** The caller's own account. */
export const accountRoutes: UserRoutes = {
  "GET /api/me"({ caller: { account: { id, username, displayName, email, isAdmin } } }) {
    return Response.json({ id, username, displayName, email, isAdmin });
  },

  async "GET /api/me/status"({ caller }, services) {
    const { catalogue, config, policy, toolbox } = services;
    const { account, groups } = caller;
    return Response.json(
      {
        model: await catalogue.probe(groups),
        tools: toolbox.serversFor(caller).length > 0,
        scanning: policy.hasScanners,
        guard: config.guard !== false,
        sharing: config.sharing !== false,
        hasPassword: account.authProvider === LOCAL,
        isAuditor: account.isAuditor,
        ...await readQuota(caller, services),
      } satisfies Status,
    );
  },

  async "POST /api/me/password"(call, services) {
    const { body, caller } = call;
    const { currentPassword, newPassword } = readJson(body, passwordChangeSchema);
    const { id, username, authProvider } = caller.account;
    if (authProvider !== LOCAL) throw new Refusal(409, "this account has no password here");
    if (!await tryPassword({ username, password: currentPassword }, call, services)) {
      throw new Refusal(403, "the current password is wrong");
    }
    await editAccount(
      actingOf(call, services),
      id,
      { password: newPassword },
      caller.via.tokenHash,
    );
    await services.logins.check();
    return ok();
  },
};
