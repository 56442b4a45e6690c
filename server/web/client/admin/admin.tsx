import { useAddress } from "../router.ts";
import { useSession } from "../session.ts";
import { Empty } from "../ui/states.tsx";
import { TopBar } from "../ui/top_bar.tsx";
import { ConversationDetail } from "./conversation_detail.tsx";
import { ConversationTable } from "./conversation_table.tsx";
import { Reads } from "./reads.tsx";
import { Usage } from "./usage.tsx";
import { Users } from "./users.tsx";

const TABS = [
  { name: "conversations", label: "Conversations", Screen: ConversationTable },
  { name: "usage", label: "Usage", Screen: Usage },
  { name: "users", label: "Users", Screen: Users },
  { name: "reads", label: "Reads", Screen: Reads },
];

/** The screens under `/admin`. */
export function Admin() {
  const { me } = useSession();
  const [, , name, id] = useAddress().pathname.split("/");
  const tab = TABS.find((tab) => tab.name === name) ?? TABS[0]!;

  if (!me.isAdmin) {
    return (
      <>
        <TopBar title="Administration" />
        <Empty icon="shield" title="For administrators only">
          <p>Ask an administrator if you need access.</p>
          <a class="button" href="/">Back to chat</a>
        </Empty>
      </>
    );
  }
  return (
    <>
      <TopBar title="Administration" />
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
      <div class="admin" key={`${tab.name}/${id}`}>
        {name === "conversations" && id ? <ConversationDetail id={id} /> : <tab.Screen />}
      </div>
    </>
  );
}
