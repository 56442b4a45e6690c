import type { ComponentChildren } from "preact";
import type { OpenLogin, Page, PersonDetail } from "../../../../api/admin.ts";
import type { PersonalKey } from "../../../../api/keys.ts";
import type { Share } from "../../../../api/shares.ts";
import { KeyList } from "../../account/key_list.tsx";
import { useResource } from "../../api/use_resource.ts";
import { formatNumber, formatProvider, formatTime } from "../../format.ts";
import { useSession } from "../../session.ts";
import { LinkList } from "../../sharing/link_list.tsx";
import { Facts } from "../../ui/facts.tsx";
import { Menu } from "../../ui/menu.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import { actionsFor } from "../actions/allowed.ts";
import { useAction } from "../actions/use_action.tsx";
import { CONVERSATION_COLUMNS } from "../conversations/conversation_table.tsx";
import { formatTotal } from "../lists/paged_table.tsx";
import { type Column, Table, type TableProps } from "../lists/table.tsx";
import { FINDING_COLUMNS } from "../record/finding_columns.tsx";
import { AccountBadges } from "./account_badges.tsx";

const SHOWN_ROWS = 5;

const LOGIN_COLUMNS: Column<OpenLogin>[] = [
  {
    title: "Signed in",
    kind: "main",
    cell: ({ startedAt }) => startedAt ? formatTime(startedAt) : <i>Not recorded</i>,
  },
  { title: "From", kind: "name", cell: ({ address }) => address },
  { title: "Ends by", cell: ({ expiresAt }) => formatTime(expiresAt) },
];

/** All that is known of one person. */
export function Person({ id }: { id: string }) {
  const { me, refreshStatus } = useSession();
  const person = useResource<PersonDetail>(`/api/admin/users/${id}`);
  const keysPath = `/api/admin/users/${id}/keys`;
  const keys = useResource<PersonalKey[]>(keysPath);
  const linksPath = `/api/admin/users/${id}/shares`;
  const links = useResource<Share[]>(linksPath);
  const { menuItems, view } = useAction(() => {
    person.reload();
    keys.reload();
    links.reload();
    refreshStatus();
  });
  const recordLinks = (
    <>
      <a class="button" href={`/admin/audit?actor=${id}`}>What they did</a>
      <a class="button" href={`/admin/audit?person=${id}`}>What concerns them</a>
    </>
  );

  return (
    <>
      {view}
      {person.status === 404
        ? (
          <Empty icon="search" title="There is no such account">
            <p>If it was erased, the record still has its entries.</p>
            <div class="toolbar">{recordLinks}</div>
          </Empty>
        )
        : (
          <Loaded resource={person}>
            {(detail) => (
              <>
                <Summary {...detail}>
                  {recordLinks}
                  {me.isAdmin && (
                    <Menu
                      label="Manage"
                      buttonClass="button"
                      items={menuItems(actionsFor(detail.account, me))}
                    >
                      Manage
                    </Menu>
                  )}
                </Summary>
                <Latest title="Findings" list="findings" id={id} columns={FINDING_COLUMNS} />
                <Latest
                  title="Conversations"
                  list="conversations"
                  id={id}
                  columns={CONVERSATION_COLUMNS}
                />
                <Section
                  title="Logins"
                  more={<a href={`/admin/audit?person=${id}&action=login.started`}>All sign-ins</a>}
                >
                  <Rows label="Logins" columns={LOGIN_COLUMNS} rows={detail.logins} />
                </Section>
                <Section
                  title="Keys"
                  more={<a href={`/admin/audit?person=${id}&action=key.created`}>All keys made</a>}
                >
                  <KeyList items={keys} revokeAt={me.isAdmin ? keysPath : undefined} />
                </Section>
                <Section
                  title="Shared links"
                  more={
                    <a href={`/admin/audit?person=${id}&action=share.opened`}>Who opened them</a>
                  }
                >
                  <LinkList items={links} revokeAt={me.isAdmin ? linksPath : undefined} />
                </Section>
              </>
            )}
          </Loaded>
        )}
    </>
  );
}

function Summary(
  { account, tokensToday, dailyTokens, children }: PersonDetail & { children: ComponentChildren },
) {
  const quota = dailyTokens === null ? ", with no quota" : ` of ${formatNumber(dailyTokens)}`;
  return (
    <header class="person">
      <div class="toolbar">
        <h2>
          <bdi>{account.username}</bdi> <AccountBadges account={account} />
        </h2>
        {children}
      </div>
      <Facts
        facts={{
          Name: account.displayName,
          Email: account.email,
          "Signs in by": formatProvider(account.authProvider),
          Added: formatTime(account.createdAt),
          "Tokens today": formatNumber(tokensToday) + quota,
          Groups: account.groups.join(", ") || "None",
        }}
      />
    </header>
  );
}

interface LatestProps<Row> {
  title: string;
  /** The name of the list's tab and route. */
  list: string;
  id: string;
  columns: Column<Row>[];
}

/** The person's newest rows of a list, with a link to the rest. */
function Latest<Row>({ title, list, id, columns }: LatestProps<Row>) {
  const page = useResource<Page<Row>>(`/api/admin/${list}?person=${id}`);
  const others = columns.filter(({ title }) => title !== "Person" && title !== "Owner");
  const more = page.data && page.data.total > SHOWN_ROWS && (
    <a href={`/admin/${list}?person=${id}`}>All {formatTotal(page.data)}</a>
  );
  return (
    <Section title={title} more={more}>
      <Loaded resource={page}>
        {({ rows }) => <Rows label={title} columns={others} rows={rows.slice(0, SHOWN_ROWS)} />}
      </Loaded>
    </Section>
  );
}

function Rows<Row>(table: TableProps<Row>) {
  return table.rows.length > 0 ? <Table {...table} /> : <small>None.</small>;
}

function Section(
  { title, more, children }: {
    title: string;
    more: ComponentChildren;
    children: ComponentChildren;
  },
) {
  return (
    <section class="section" aria-label={title}>
      <header>
        <h3>{title}</h3>
        {more}
      </header>
      {children}
    </section>
  );
}
