import type { ErasedAccount } from "../../../../api/accounts.ts";
import { formatTime } from "../../format.ts";
import { useSession } from "../../session.ts";
import { Empty, Notice } from "../../ui/states.tsx";
import { readmit } from "../actions/accounts.tsx";
import { useAction } from "../actions/use_action.tsx";
import { PagedTable, usePagedList } from "../lists/paged_table.tsx";
import type { Column } from "../lists/table.tsx";

/** The erased people whom single sign-on refuses, and the way to let one back. */
export function ErasedUsers() {
  const { me } = useSession();
  const list = usePagedList<ErasedAccount>("/api/admin/erased-users");
  const { begin, view } = useAction(list.reload);

  const columns: Column<ErasedAccount>[] = [
    {
      title: "Reference",
      kind: "main",
      cell: ({ id }) => <a href={`/admin/audit?person=${id}`}>{id}</a>,
    },
    { title: "Erased", cell: ({ erasedAt }) => formatTime(erasedAt) },
    { title: "Last refused", cell: ({ refusedAt }) => refusedAt ? formatTime(refusedAt) : "Never" },
    {
      title: "Actions",
      kind: "actions",
      cell: (account) =>
        me.isAdmin && (
          <button
            type="button"
            class="button small"
            onClick={() => begin(readmit(account))}
          >
            Let back in
          </button>
        ),
    },
  ];

  return (
    <>
      <div class="toolbar">
        <a class="button" href="/admin/users">All users</a>
      </div>
      <Notice icon="shield">
        An erased person cannot sign in by single sign-on, and only the record still names them.
        When they try, they are shown their reference and move to the top of this list.
      </Notice>
      {view}
      <PagedTable label="Erased users" columns={columns} list={list}>
        <Empty icon="check" title="Nobody is kept out">
          <p>People appear here when their single sign-on account is erased.</p>
        </Empty>
      </PagedTable>
    </>
  );
}
