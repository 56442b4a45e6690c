// Actions that set a value of an account.
import type { Account } from "../../../../api/accounts.ts";
import { formatNumber } from "../../format.ts";
import { Field, FieldError, NewPasswordField, TextArea } from "../../ui/form.tsx";
import { parseCount } from "./amounts.ts";
import { update, type UserAction } from "./user_action.ts";

export function setQuota(account: Account): UserAction {
  return {
    label: "Set quota",
    icon: "gauge",
    title: `Daily quota of ${account.username}`,
    body: (
      <Field
        label="Tokens per day"
        name="dailyTokens"
        autocomplete="off"
        required={false}
        defaultValue={String(account.dailyTokens ?? "")}
        hint="Empty is the server's default, and 0 allows no messages. Days begin at midnight UTC."
      />
    ),
    run(values) {
      const typed = values("dailyTokens").trim();
      const dailyTokens = typed === "" ? null : parseCount(typed);
      if (dailyTokens === undefined) {
        throw new FieldError("dailyTokens", "Type a whole number, such as 50000, 50,000 or 50k.");
      }
      const quota = dailyTokens === null ? "the default" : `${formatNumber(dailyTokens)} tokens`;
      return update(account, { dailyTokens }, `The quota of ${account.username} is now ${quota}.`);
    },
  };
}

export function setGroups(account: Account): UserAction {
  return {
    label: "Set groups",
    icon: "pencil",
    title: `Groups of ${account.username}`,
    body: (
      <TextArea
        label="Groups, one on each line"
        name="groups"
        rows={5}
        defaultValue={account.groups.join("\n")}
      />
    ),
    run(values) {
      const groups = values("groups").split("\n").filter((line) => line.trim());
      return update(account, { groups }, `Set the groups of ${account.username}.`);
    },
  };
}

export function setPassword(account: Account): UserAction {
  return {
    label: "Set password",
    icon: "key",
    title: `New password for ${account.username}`,
    body: (
      <>
        <p>This also signs them out everywhere.</p>
        <NewPasswordField label="New password" />
      </>
    ),
    run: (values) =>
      update(account, { password: values("password") }, `Set the password of ${account.username}.`),
  };
}
