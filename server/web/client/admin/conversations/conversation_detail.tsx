import { useEffect } from "preact/hooks";
import { type AuditHead, MESSAGES_BEFORE, type TreePage } from "../../../../api/admin.ts";
import { useLaterPages } from "../../api/use_later_pages.ts";
import { useResource } from "../../api/use_resource.ts";
import { formatNumber, formatProvider, formatTime } from "../../format.ts";
import { Facts } from "../../ui/facts.tsx";
import { Loaded, Notice } from "../../ui/states.tsx";
import { useFilter } from "../lists/filters.tsx";
import { PersonLink } from "../people/person_link.tsx";
import { MessageCard } from "./message_card.tsx";

/** All that is stored of one conversation. Text is shown as written: formatting could hide some. */
export function ConversationDetail({ id }: { id: string }) {
  const sought = useFilter("message");
  return <Tree key={sought} path={`/api/admin/conversations/${id}/tree`} sought={sought} />;
}

/** `sought` is the id of a message to open at, or `""`. */
function Tree({ path, sought }: { path: string; sought: string }) {
  return (
    <Loaded resource={useResource<TreePage>(`${path}?at=${encodeURIComponent(sought)}`)}>
      {(first) => (
        <div class="audit">
          <Summary {...first} />
          {first.systemPrompt && (
            <article class="audit-message system" aria-label="System">
              <header>
                <b>System</b>
              </header>
              <p class="verbatim" dir="auto">{first.systemPrompt}</p>
            </article>
          )}
          {first.skipped > 0 && (
            <a class="button" href={location.pathname}>
              Start at the beginning, {formatNumber(first.skipped)} earlier
            </a>
          )}
          <Messages path={path} first={first} sought={sought} />
        </div>
      )}
    </Loaded>
  );
}

/** The messages of every branch, oldest first, a page at a time. */
function Messages({ path, first, sought }: { path: string; first: TreePage; sought: string }) {
  const pathAfter = ({ messages }: TreePage) => `${path}?after=${messages.at(-1)!.id}`;
  const { loaded: { messages, hasLater }, error, loadLater } = useLaterPages(first, pathAfter);
  const numbers = new Map(messages.map(({ id }, index) => [id, first.skipped + index + 1]));
  const isFound = numbers.has(sought);

  useEffect(() => {
    // Long messages before the one that is sought can fill a page.
    if (sought && !isFound && hasLater && messages.length <= MESSAGES_BEFORE) loadLater();
  }, [messages]);

  useEffect(() => {
    const card = isFound ? document.getElementById(sought) : null;
    card?.focus({ preventScroll: true });
    card?.scrollIntoView({ block: "start" });
  }, [isFound]);

  return (
    <>
      {messages.map((message) => (
        <MessageCard
          key={message.id}
          message={message}
          numbers={numbers}
          filesAt={`/api/admin/conversations/${first.conversation.id}/files`}
          isSought={message.id === sought}
        />
      ))}
      {error && <Notice tone="danger" role="alert">{error}</Notice>}
      {hasLater && (
        <button type="button" class="button" onClick={loadLater}>Show later messages</button>
      )}
    </>
  );
}

function Summary({ conversation, owner }: AuditHead) {
  const facts = {
    Owner: (
      <>
        <PersonLink id={owner.id} name={owner.username} />
        {owner.isServiceAccount && " (service account)"}
      </>
    ),
    Email: owner.email,
    "Signs in by": formatProvider(owner.authProvider),
    Model: conversation.model,
    Started: formatTime(conversation.createdAt),
    Deleted: conversation.deletedAt && formatTime(conversation.deletedAt),
    Record: <a href={`/admin/audit?target=${conversation.id}`}>Who read this</a>,
  };
  return (
    <header>
      <h2 dir="auto">{conversation.title}</h2>
      <Facts facts={facts} />
    </header>
  );
}
