import { useEffect, useRef, useState } from "preact/hooks";
import type { Hit } from "../../../api/conversations.ts";
import { findMatches } from "../../../conversations/matching.ts";
import { getPage, messageOf } from "../api/http.ts";
import { formatTime } from "../format.ts";
import { useSession } from "../session.ts";
import { useSelected } from "../store.ts";
import { MarkedText } from "../ui/marked_text.tsx";
import { Failed, Loading } from "../ui/states.tsx";
import { useRovingFocus } from "./use_roving_focus.ts";

const MARKDOWN_MARKS = /(?<!\w)\*\*|\*\*(?!\w)|`|#{2,} |\|(?: ?:?-+:? ?\|)+/g;

/** The messages that match one query. Each links to its place in its conversation. */
export function SearchResults({ query }: { query: string }) {
  const { conversations, openedHit } = useSession();
  const edits = useSelected(conversations, ({ edits }) => edits);
  const firstPage = `/api/search?${new URLSearchParams({ q: query, versions: "all" })}`;
  const [{ hits, next }, setFound] = useState<{ hits: Hit[]; next: string | undefined }>({
    hits: [],
    next: firstPage,
  });
  const [{ loading, error }, setState] = useState({ loading: true, error: "" });
  const request = useRef<AbortController>(undefined);
  const list = useRef<HTMLElement>(null);
  const { stop, handlers } = useRovingFocus(list, hits.map(({ messageId }) => messageId));

  async function load(path: string) {
    request.current?.abort();
    const { signal } = request.current = new AbortController();
    setState({ loading: true, error: "" });
    const error = await getPage<Hit>(path, signal).then(({ items, next }) => {
      setFound({ hits: path === firstPage ? items : [...hits, ...items], next });
      return "";
    }, messageOf);
    if (!signal.aborted) setState({ loading: false, error });
  }

  useEffect(() => {
    load(firstPage);
    return () => request.current?.abort();
  }, [edits]);

  return (
    <nav ref={list} class="sidebar-list" aria-label="Search results" {...handlers}>
      <ul>
        {hits.map(({ conversationId, messageId, title, role, snippet, createdAt }, index) => (
          <li key={messageId} data-id={messageId}>
            <a
              class="hit"
              href={`/c/${conversationId}#${messageId}`}
              tabIndex={index === stop ? 0 : -1}
              onClick={() =>
                openedHit.set({ messageId, query })}
            >
              <b dir="auto">{marked(title, query)}</b>
              <span dir="auto">
                {marked(role === "user" ? snippet : snippet.replace(MARKDOWN_MARKS, ""), query)}
              </span>
              <small>{role === "user" ? "You" : "Answer"} · {formatTime(createdAt)}</small>
            </a>
          </li>
        ))}
      </ul>
      {loading && <Loading />}
      {error && <Failed message={error} onRetry={() => load(next ?? firstPage)} />}
      {!loading && !error && next && (
        <button
          type="button"
          class="button small"
          onClick={() => load(next)}
        >
          Show more
        </button>
      )}
      {!next && hits.length === 0 && (
        <p class="hint" role="status">No message matches. Try fewer or shorter words.</p>
      )}
    </nav>
  );
}

/** `text`, with what matches `query` marked. */
function marked(text: string, query: string) {
  return <MarkedText text={text} marks={[...findMatches(text, query)]} />;
}
