import { useEffect, useMemo, useRef } from "preact/hooks";
import type { Conversation } from "../../../api/conversations.ts";
import { useSession } from "../session.ts";
import { useStore } from "../store.ts";
import { Failed, Loading } from "../ui/states.tsx";
import { useOnReturn } from "../ui/use_on_return.ts";
import { ConversationMenu } from "./conversation_menu.tsx";
import { groupByPeriod } from "./periods.ts";
import { useRovingFocus } from "./use_roving_focus.ts";
import { useRowsInView } from "./use_rows_in_view.ts";
import { useToday } from "./use_today.ts";

interface ListProps {
  activeId: string | undefined;
  hidden: boolean;
}

/**
 * The user's conversations. Only the rows near the view are rendered, and another page is loaded
 * as the last of them comes near.
 */
export function ConversationList({ activeId, hidden }: ListProps) {
  const { conversations } = useSession();
  const { items, next, error } = useStore(conversations);
  const list = useRef<HTMLElement>(null);
  const today = useToday();
  const periods = useMemo(() => groupByPeriod(items), [items, today]);
  const ids = useMemo(() => items.map(({ id }) => id), [items]);
  const { stop, handlers } = useRovingFocus(list, ids, activeId);
  const { start, end } = useRowsInView(list);
  const isNearEnd = end >= items.length + periods.length;

  useEffect(() => {
    if (isNearEnd) conversations.loadMore();
  }, [isNearEnd, next]);

  useOnReturn(() => conversations.refresh());

  let rowsAbove = 0;
  const sections = periods.map(({ label, conversations }) => {
    // A heading is as high as a row.
    const top = rowsAbove + 1;
    rowsAbove = top + conversations.length;
    const rows = conversations.map((conversation, index) => {
      const isStop = conversation === items[stop];
      return (isStop || top + index >= start && top + index < end) && (
        <Row
          key={conversation.id}
          conversation={conversation}
          index={index}
          count={conversations.length}
          active={conversation.id === activeId}
          isStop={isStop}
        />
      );
    });
    return (
      <section key={label}>
        <h2>{label}</h2>
        <ul style={{ height: `${conversations.length}lh` }}>{rows.filter(Boolean)}</ul>
      </section>
    );
  });

  return (
    <nav ref={list} class="sidebar-list" aria-label="Conversations" hidden={hidden} {...handlers}>
      <div class="periods">{sections}</div>
      {error && (
        <Failed
          message={error}
          onRetry={() => conversations.loadMore()}
        />
      )}
      {!error && next && <Loading />}
      {!next && items.length === 0 && (
        <p class="hint">No conversations yet. Send a message to start one.</p>
      )}
    </nav>
  );
}

interface RowProps {
  conversation: Conversation;
  /** Its place among the `count` rows of its period. */
  index: number;
  count: number;
  active: boolean;
  /** Whether Tab stops here. */
  isStop: boolean;
}

function Row(props: RowProps) {
  const { conversation, index, count, active, isStop } = props;
  const { id, title } = conversation;
  // Preact skips an element that it has seen, so one change in the list renders one row.
  return useMemo(() => (
    <li
      class="conversation"
      data-id={id}
      style={{ top: `${index}lh` }}
      aria-posinset={index + 1}
      aria-setsize={count}
    >
      <a
        href={`/c/${id}`}
        dir="auto"
        tabIndex={isStop ? 0 : -1}
        aria-current={active ? "page" : undefined}
      >
        {title}
      </a>
      <ConversationMenu conversation={conversation} label={`Options for ${title}`} tabIndex={-1} />
    </li>
  ), Object.values(props));
}
