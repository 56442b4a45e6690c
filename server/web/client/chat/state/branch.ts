// The part of the active branch that the page has loaded, and the ways in which it changes.
import type { Part, TreeMessage, TurnStart } from "../../../../api/messages.ts";
import type { Unsent } from "./outbox.ts";

export interface Branch {
  /** Oldest first. */
  messages: TreeMessage[];
  hasEarlier: boolean;
}

/** An early stretch of the branch, which a link has led to. What follows it is loaded on demand. */
export interface Excerpt extends Branch {
  nextId: string | null;
}

/** Replaces the end of a branch with a newer page, and keeps what is loaded of the way to it. */
export function withLastPage(branch: Branch, { messages, hasEarlier }: Branch): Branch {
  const before = upTo(branch, messages[0]?.parentId ?? null);
  return before
    ? { ...before, messages: [...before.messages, ...messages] }
    : { messages, hasEarlier };
}

/** Keeps an excerpt apart from the end of its branch, until it has grown far enough to join it. */
export function withExcerpt(
  end: Branch,
  excerpt: Excerpt,
): Branch & { excerpt: Excerpt | undefined } {
  const { messages, hasEarlier } = end;
  return upTo(excerpt, messages[0]?.parentId ?? null)
    ? { ...withLastPage(excerpt, end), excerpt: undefined }
    : { messages, hasEarlier, excerpt };
}

export function withEarlierPage(branch: Branch, { messages, hasEarlier }: Branch): Branch {
  return { messages: [...messages, ...branch.messages], hasEarlier };
}

/** A branch as far as a message, or `undefined` if that message is not among those loaded. */
export function upTo({ messages, hasEarlier }: Branch, id: string | null): Branch | undefined {
  if (id === null) return { messages: [], hasEarlier: false };
  const index = messages.findLastIndex((message) => message.id === id);
  return index < 0 ? undefined : { messages: messages.slice(0, index + 1), hasEarlier };
}

/** The branch that a turn makes, as far as the page can tell before the server has named its question. */
export function withTurn(branch: Branch, { turn, files = [] }: Unsent): Branch {
  const questionId = turn.text === undefined ? turn.parentId : provisionalId(turn.id);
  const added = [emptyMessage(turn.id, questionId, "assistant")];
  if (turn.text !== undefined) {
    const parts: Part[] = [{ kind: "text", text: turn.text }, ...files];
    added.unshift({ ...emptyMessage(questionId!, turn.parentId, "user"), parts });
  }
  const { messages, hasEarlier } = upTo(branch, turn.parentId) ?? branch;
  return { messages: [...messages, ...added], hasEarlier };
}

/** Gives a turn's question the id that the server has chosen. */
export function withStart(messages: TreeMessage[], start: TurnStart): TreeMessage[] {
  const { messageId, promptId, model } = start;
  const named = withChange(messages, provisionalId(messageId), { id: promptId });
  return withChange(named, messageId, { parentId: promptId, model });
}

/** Changes one message. The others stay the same objects, so that they are not rendered again. */
export function withChange(
  messages: TreeMessage[],
  id: string | null | undefined,
  change: Partial<TreeMessage>,
): TreeMessage[] {
  return messages.map((message) => message.id === id ? { ...message, ...change } : message);
}

const provisionalId = (turnId: string) => `question-${turnId}`;

function emptyMessage(id: string, parentId: string | null, role: TreeMessage["role"]): TreeMessage {
  return {
    id,
    parentId,
    role,
    model: null,
    status: role === "user" ? "whole" : "writing",
    notice: null,
    masked: false,
    parts: [],
    versions: [],
    createdAt: new Date().toISOString(),
  };
}
