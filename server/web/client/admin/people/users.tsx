import type { Account } from "../../../../api/accounts.ts";
import { formatNumber, formatProvider, formatTime } from "../../format.ts";
import { useSession } from "../../session.ts";
import { Icon } from "../../ui/icon.tsx";
import { Menu } from "../../ui/menu.tsx";
import { ADD_USER } from "../actions/accounts.tsx";
import { actionsFor } from "../actions/allowed.ts";
import { useAction } from "../actions/use_action.tsx";
import { TextFilter } from "../lists/filters.tsx";
import { PagedTable, usePagedList } from "../lists/paged_table.tsx";
import type { Column } from "../lists/table.tsx";
import { AccountBadges } from "./account_badges.tsx";
import { PersonLink } from "./person_link.tsx";

const SHOWN_GROUPS = 3;

const COLUMNS: Column<Account>[] = [
  {
    title: "User",
    kind: "main",
    cell: (account) => (
      <>
        <PersonLink id={account.id} name={account.username} />
        <AccountBadges account={account} />
        {account.email && <small>{account.email}</small>}
        {account.groups.length > 0 && <small>Groups: {summarize(account.groups)}</small>}
      </>
    ),
  },
  { title: "Signs in by", cell: (account) => formatProvider(account.authProvider) },
  {
    title: "Daily tokens",
    kind: "number",
    cell: ({ dailyTokens }) => dailyTokens === null ? "Default" : formatNumber(dailyTokens),
  },
  { title: "Added", cell: (account) => formatTime(account.createdAt) },
];

/** The accounts. */
export function Users() {
  const { me, refreshStatus } = useSession();
  const list = usePagedList<Account>("/api/admin/users");
  const { begin, menuItems, view } = useAction(() => {
    list.reload();
    refreshStatus();
  });

  const menu: Column<Account> = {
    title: "Actions",
    kind: "actions",
    cell: (account) => (
      <Menu
        key={account.id}
        label={`Manage ${account.username}`}
        items={menuItems(actionsFor(account, me))}
      />
    ),
  };

  return (
    <>
      <div class="toolbar">
        <TextFilter name="username" label="Filter by username" />
        <a class="button" href="/admin/users/erased">Erased users</a>
        {me.isAdmin && (
          <button type="button" class="button primary" onClick={() => begin(ADD_USER)}>
            <Icon name="plus" />
            Add user
          </button>
        )}
      </div>
      {view}
      <PagedTable label="Users" columns={me.isAdmin ? [...COLUMNS, menu] : COLUMNS} list={list} />
    </>
  );
}

function summarize(groups: string[]): string {
  const shown = groups.slice(0, SHOWN_GROUPS).join(", ");
  return groups.length > SHOWN_GROUPS ? `${shown} and ${groups.length - SHOWN_GROUPS} more` : shown;
}
