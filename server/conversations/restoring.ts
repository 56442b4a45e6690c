// The one place where values are put back. All that it gives is for a conversation's owner alone.
import { placeholdersIn } from "../../sdk/guard/masking/placeholders.ts";
import { createRestorer, Issued, type Restorer } from "../../sdk/guard/masking/restorer.ts";
import type { Conversation } from "../api/conversations.ts";
import type { Part, Prose } from "../api/messages.ts";
import type { Placeholder } from "../scanning/masking.ts";
import { PREVIEW_LENGTH } from "../store/conversations.ts";
import type { Database } from "../store/database/database.ts";
import type { StoredMessage } from "../store/messages.ts";
import type { Entry } from "../store/parts.ts";
import { readPlaceholders, readPreviewPlaceholders } from "../store/placeholders.ts";
import { startOf } from "../text.ts";
import { isProse } from "./parts.ts";

/** Restores the parts of one answer, in order, however its prose is split. */
export class AnswerRestorer {
  readonly #prose: Record<Prose["kind"], Restorer>;
  /** The kind of prose whose end may be held back. */
  #open: Prose["kind"] | undefined;

  constructor(private readonly issued: Issued) {
    this.#prose = {
      text: createRestorer(issued, "markdown"),
      reasoning: createRestorer(issued, "markdown"),
    };
  }

  /** Takes a part, and gives those that are ready. */
  push(part: Part): Part[] {
    // The scan of a window may come in the middle of a placeholder.
    if (part.kind === "scan") return [part];
    const held = part.kind === this.#open ? [] : this.flush();
    if (isProse(part)) {
      this.#open = part.kind;
      return [...held, ...proseOf(part.kind, this.#prose[part.kind].push(part.text))];
    }
    if (part.kind === "tool_call" || part.kind === "approval") {
      return [...held, { ...part, arguments: this.issued.restore(part.arguments, "json") }];
    }
    if (part.kind !== "tool_result") return [...held, part];
    return [...held, { ...part, result: this.issued.restore(part.result, "text") }];
  }

  /** Gives what was held back. */
  flush(): Part[] {
    return this.#open ? proseOf(this.#open, this.#prose[this.#open].flush()) : [];
  }
}

/** Adds the placeholders that have a value to `issued`, and gives that. */
export function issue(placeholders: Placeholder[], issued: Issued = new Issued()): Issued {
  for (const { placeholder, value } of placeholders) {
    if (value !== null) issued.add(placeholder, value);
  }
  return issued;
}

/** Whether entries may hold the start of a placeholder. Most do not, and so cost no query. */
export function mayHoldPlaceholder(entries: Entry[]): boolean {
  return entries.some(({ part }) => /\[(?:[A-Z]|$)/.test(restorableIn(part)));
}

function restorableIn(part: Part): string {
  if (isProse(part)) return part.text;
  return "result" in part ? part.result : "arguments" in part ? part.arguments : "";
}

/** Messages as their owners read them. */
export async function* restoreMessages(
  database: Database,
  messages: AsyncIterable<StoredMessage>,
): AsyncGenerator<StoredMessage> {
  let last: { conversation: number; issued: Issued } | undefined;
  for await (const message of messages) {
    const { conversation, role, entries } = message;
    if (role !== "assistant" || !mayHoldPlaceholder(entries)) {
      yield message;
      continue;
    }
    if (last?.conversation !== conversation) {
      last = { conversation, issued: issue(await readPlaceholders(database, conversation)) };
    }
    yield { ...message, entries: restoreEntries(entries, last.issued) };
  }
}

/** Conversations with their last message as their owner reads it. */
export async function restorePreviews(
  database: Database,
  conversations: Conversation[],
): Promise<Conversation[]> {
  const ids = conversations
    .filter(({ lastMessage: { role, content } }) =>
      role === "assistant" && placeholdersIn(content).length > 0
    ).map(({ id }) => id);
  if (ids.length === 0) return conversations;
  const found = await readPreviewPlaceholders(database, ids);
  return conversations.map((conversation) => {
    const { id, lastMessage } = conversation;
    if (!found.has(id)) return conversation;
    const content = issue(found.get(id)!).restore(lastMessage.content, "markdown");
    return {
      ...conversation,
      lastMessage: { ...lastMessage, content: startOf(content, PREVIEW_LENGTH) },
    };
  });
}

/** A conversation with its last message as its owner reads it. */
export async function restorePreview(
  database: Database,
  conversation: Conversation,
): Promise<Conversation> {
  return (await restorePreviews(database, [conversation]))[0]!;
}

function restoreEntries(entries: Entry[], issued: Issued): Entry[] {
  const restorer = new AnswerRestorer(issued);
  return entries.flatMap((entry, index) => {
    const parts = restorer.push(entry.part);
    if (index === entries.length - 1) parts.push(...restorer.flush());
    return parts.map((part) =>
      isProse(part) ? { position: entry.position, part } : { ...entry, part }
    );
  });
}

function proseOf(kind: Prose["kind"], text: string): Prose[] {
  return text ? [{ kind, text }] : [];
}
