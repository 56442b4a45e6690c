import type { AuditedConversation } from "../../../../api/admin.ts";
import { formatNumber, formatProvider, formatTime } from "../../format.ts";
import { Empty } from "../../ui/states.tsx";
import { PagedTable, usePagedList } from "../lists/paged_table.tsx";
import { PersonFilter } from "../lists/person_filter.tsx";
import type { Column } from "../lists/table.tsx";

export const CONVERSATION_COLUMNS: Column<AuditedConversation>[] = [
  {
    title: "Title",
    kind: "main",
    cell: ({ id, title, deletedAt }) => (
      <>
        <a href={`/admin/conversations/${id}`} dir="auto">{title}</a>
        {deletedAt && <span class="badge">Deleted</span>}
      </>
    ),
  },
  {
    title: "Owner",
    kind: "name",
    cell: ({ owner }) => (
      <>
        <bdi>{owner.username}</bdi> <small>{formatProvider(owner.authProvider)}</small>
      </>
    ),
  },
  // The count includes the system prompt, which nobody sent.
  { title: "Messages", kind: "number", cell: (row) => formatNumber(row.messageCount - 1) },
  { title: "Tokens in", kind: "number", cell: (row) => formatNumber(row.promptTokens) },
  { title: "Tokens out", kind: "number", cell: (row) => formatNumber(row.completionTokens) },
  { title: "Updated", cell: (row) => formatTime(row.updatedAt) },
];

/** Everyone's conversations. */
export function ConversationTable() {
  const list = usePagedList<AuditedConversation>("/api/admin/conversations");
  return (
    <>
      <div class="filters">
        <PersonFilter name="person" textName="username" label="Filter by username" />
        <small>Listing and opening conversations are both recorded under Audit.</small>
      </div>
      <PagedTable label="Conversations" columns={CONVERSATION_COLUMNS} list={list}>
        <Empty icon="chat" title="No conversations yet">
          <p>They appear here as soon as anyone sends a message.</p>
        </Empty>
      </PagedTable>
    </>
  );
}
