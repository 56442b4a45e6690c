import { ACTIONS, type RecordEntry } from "../../../../api/record.ts";
import { formatTime } from "../../format.ts";
import { Empty } from "../../ui/states.tsx";
import { DateRangeFilter } from "../lists/date_range.tsx";
import { ChoiceFilter, DownloadMenu, TextFilter } from "../lists/filters.tsx";
import { PagedTable, usePagedList } from "../lists/paged_table.tsx";
import { PersonFilter } from "../lists/person_filter.tsx";
import type { Column } from "../lists/table.tsx";
import { PersonLink } from "../people/person_link.tsx";
import { describeDetails } from "./entry_details.ts";

const PATH = "/api/admin/audit";

const ACTION_LABELS = Object.fromEntries(
  Object.entries(ACTIONS).map(([name, { label }]) => [name, label]),
);

const ACTORS = {
  stranger: "Not signed in",
  operator: "Command",
  provider: "Identity provider",
  server: "The server",
};

const COLUMNS: Column<RecordEntry>[] = [
  { title: "Action", kind: "main", cell: (entry) => <Action {...entry} /> },
  { title: "By", kind: "name", cell: (entry) => <Actor {...entry} /> },
  {
    title: "Concerns",
    kind: "name",
    cell: ({ personId, personName }) => personId && <PersonLink id={personId} name={personName} />,
  },
  {
    title: "Time",
    cell: ({ createdAt }) => (
      <time dateTime={createdAt} title={createdAt}>{formatTime(createdAt)}</time>
    ),
  },
  {
    title: "Entry",
    kind: "number",
    cell: ({ seq, requestId }) => <span title={requestId ? `Request ${requestId}` : ""}>{seq}
    </span>,
  },
];

/** The record of who did what. */
export function Audit() {
  const list = usePagedList<RecordEntry>(PATH);
  return (
    <>
      <div class="filters">
        <PersonFilter name="actor" label="Done by" />
        <PersonFilter name="person" label="Concerning" />
        <TextFilter name="target" label="Chat id" />
        <ChoiceFilter name="action" label="Action" options={ACTION_LABELS} />
        <DateRangeFilter />
        <DownloadMenu path={PATH} />
      </div>
      <PagedTable label="Audit" columns={COLUMNS} list={list}>
        <Empty icon="shieldCheck" title="The record is empty">
          <p>An entry appears whenever someone signs in, changes an account or reads a chat.</p>
        </Empty>
      </PagedTable>
    </>
  );
}

function Action(entry: RecordEntry) {
  const { action, targetId } = entry;
  const label = ACTION_LABELS[action] ?? action;
  return (
    <>
      {action === "conversation.read" || action === "file.read" || action.startsWith("share.")
        ? <a href={`/admin/conversations/${targetId}`}>{label}</a>
        : <b>{label}</b>}
      {[...describeDetails(entry), targetId].map((line) =>
        line && <small key={line}>{line}</small>
      )}
    </>
  );
}

function Actor({ actorKind, actorId, actorName, address }: RecordEntry) {
  const isUser = actorKind === "login" || actorKind === "key";
  const notes = [actorKind === "operator" && actorName, actorKind === "key" && "by key", address];
  return (
    <>
      {isUser ? <PersonLink id={actorId} name={actorName} /> : ACTORS[actorKind]}{" "}
      <small>{notes.filter(Boolean).join(" · ")}</small>
    </>
  );
}
