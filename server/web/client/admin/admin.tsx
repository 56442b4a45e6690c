import { useRef } from "preact/hooks";
import { useAddress } from "../router.ts";
import { Empty, Loading } from "../ui/states.tsx";
import { TopBar } from "../ui/top_bar.tsx";
import { ConversationDetail } from "./conversations/conversation_detail.tsx";
import { ConversationTable } from "./conversations/conversation_table.tsx";
import { Doctor } from "./doctor.tsx";
import { ErasedUsers } from "./people/erased_users.tsx";
import { Person } from "./people/person.tsx";
import { Users } from "./people/users.tsx";
import { Audit } from "./record/audit.tsx";
import { Findings } from "./record/findings.tsx";
import { Usage } from "./usage/usage.tsx";
import { useKeptScroll } from "./use_kept_scroll.ts";
import { useMayRead } from "./use_may_read.ts";

const TABS = [
  { name: "findings", label: "Findings", List: Findings },
  { name: "conversations", label: "Conversations", List: ConversationTable },
  { name: "audit", label: "Audit", List: Audit },
  { name: "usage", label: "Usage", List: Usage },
  { name: "users", label: "Users", List: Users },
  { name: "doctor", label: "Doctor", List: Doctor },
];

/** The screens under `/admin`. */
export function Admin() {
  const mayRead = useMayRead();
  return (
    <>
      <TopBar screen="Administration" />
      {mayRead
        ? <Tabs />
        : mayRead === undefined
        ? <Loading />
        : (
          <Empty icon="shield" title="For administrators only">
            <p>Ask an administrator if you need access.</p>
            <a class="button" href="/">Back to chat</a>
          </Empty>
        )}
    </>
  );
}

function Tabs() {
  const [, , name, id] = useAddress().pathname.split("/");
  const tab = TABS.find((tab) => tab.name === name) ?? TABS[0]!;
  const scroller = useRef<HTMLDivElement>(null);
  useKeptScroll(scroller);

  function screen() {
    if (id && name === "conversations") return <ConversationDetail id={id} />;
    if (id && name === "users") return id === "erased" ? <ErasedUsers /> : <Person id={id} />;
    return <tab.List />;
  }

  return (
    <>
      <nav class="tabs" aria-label="Administration">
        {TABS.map(({ name, label }) => (
          <a
            key={name}
            href={`/admin/${name}`}
            aria-current={name === tab.name ? "page" : undefined}
          >
            {label}
          </a>
        ))}
      </nav>
      <div class="admin" key={`${tab.name}/${id}`} ref={scroller}>{screen()}</div>
    </>
  );
}
