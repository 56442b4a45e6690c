// Conversations as anyone but their owner may read them. Each text is masked as it is read, because
// it may be older than the guard or its rules, and the guard does not read answers as they are made.
import { PLACEHOLDER_IN_JSON } from "../../sdk/guard/masking/placeholders.ts";
import { splice } from "../../sdk/guard/masking/splice.ts";
import type { Part, Prose, RestrictedDetail } from "../api/messages.ts";
import type { Masking } from "../scanning/masking.ts";
import type { Policy } from "../scanning/policy.ts";
import type { Database } from "../store/database/database.ts";
import { PARTS, readMessages, type StoredMessage } from "../store/messages.ts";
import type { Entry } from "../store/parts.ts";
import { TITLE_LENGTH, type TitleSource } from "../store/titles.ts";
import type { ValueSources } from "../store/value_sources.ts";
import { startOf } from "../text.ts";
import { isProse } from "./parts.ts";

/** How many characters of a conversation are read for its values before any of it is shown. */
const SURVEY_LENGTH = 1_000_000;

/** Hides the values of one conversation. */
export interface Hiding {
  inText(text: string): string;
  /** Gives the messages with placeholders in place of all values. */
  inMessages(messages: AsyncIterable<StoredMessage>): AsyncGenerator<StoredMessage>;
}

/**
 * The hiding for a view of part of a conversation. One from before the guard has no placeholders,
 * and the message that gives a password's name may not be in the view. So its first messages are
 * surveyed, and for later views only those of them that had anything to hide.
 */
export async function surveyedHiding(
  database: Database,
  policy: Policy,
  { placeholders, state, opening, fileNames }: ValueSources,
): Promise<Hiding> {
  const { surveys } = policy;
  const masking = policy.masking(placeholders);
  const hiding: Hiding = {
    inText: (text) => masking.maskAgain(text).text,
    inMessages: (messages) => hideInMessages(masking, fileNames, messages),
  };
  const earlier = state === null ? undefined : surveys.get(state);
  const outline = opening.filter(([seq]) => earlier?.has(seq) ?? true);
  const withValues = new Set<number>();
  let length = 0;
  for await (
    const { seq, entries } of hiding.inMessages(readMessages(database, outline, PARTS.all))
  ) {
    const shown = JSON.stringify(entries);
    if (shown.search(PLACEHOLDER_IN_JSON) >= 0) withValues.add(seq);
    length += shown.length;
    if (length > SURVEY_LENGTH) break;
  }
  if (state !== null && !earlier) surveys.set(state, withValues);
  return hiding;
}

async function* hideInMessages(
  masking: Masking,
  fileNames: ValueSources["fileNames"],
  messages: AsyncIterable<StoredMessage>,
): AsyncGenerator<StoredMessage> {
  for await (const message of messages) {
    const { maskedText: text } = message;
    const entries: Entry[] = text !== null && message.entries.length > 0
      ? [
        { position: 0, part: { kind: "text", text } },
        ...message.entries.filter(({ part }) => part.kind === "file"),
      ]
      : message.entries;
    const pieces = {
      text: hideInProse(masking, entries, "text"),
      reasoning: hideInProse(masking, entries, "reasoning"),
    };
    yield {
      ...message,
      entries: entries.map(({ part, restricted, ...entry }) => ({
        ...entry,
        part: isProse(part)
          ? { kind: part.kind, text: pieces[part.kind].next().value! }
          : hideInAction(masking, fileNames, part),
        restricted: restricted && hideInDetail(masking, restricted),
      })),
    };
  }
}

/**
 * A title. It starts as the first question, cut perhaps inside a value, and a new one is often an
 * edit of that. So it is shown only if that question has nothing to hide.
 */
export function hideInTitle(policy: Policy, source: TitleSource): string {
  if (!source) return "[Erased]";
  const { status, opening, maskedOpening, placeholders } = source;
  if (status === "blocked") return "[Blocked message]";
  if (status === "unscanned") return "[Message not scanned]";
  return hideInOwnTitle(policy, source) ??
    startOf(policy.masking(placeholders).maskAgain(maskedOpening ?? opening).text, TITLE_LENGTH);
}

/** The owner's own title, masked; `undefined` if the first question has anything to hide. */
export function hideInOwnTitle(
  policy: Policy,
  { title, status, opening, maskedOpening, placeholders }: NonNullable<TitleSource>,
): string | undefined {
  const masking = policy.masking(placeholders);
  const isUntouched = status === "whole" && maskedOpening === null &&
    masking.maskAgain(opening).text === opening;
  return isUntouched ? startOf(masking.maskAgain(title).text, TITLE_LENGTH) : undefined;
}

/** Masks the pieces of one kind of prose as one text. A placeholder goes where its value begins. */
function* hideInProse(masking: Masking, entries: Entry[], kind: Prose["kind"]): Generator<string> {
  const pieces = entries.flatMap(({ part }) => part.kind === kind ? part.text : []);
  const whole = pieces.join("");
  const hidden = masking.maskAgain(whole).findings.filter(({ placeholder }) => placeholder);
  let [from, end, next] = [0, 0, 0];
  for (const piece of pieces) {
    end += piece.length;
    const first = next;
    while ((hidden[next]?.start ?? end) < end) next++;
    yield splice(whole, hidden.slice(first, next), from, end);
    from = Math.max(hidden[next - 1]?.end ?? 0, end);
  }
}

function hideInAction(
  masking: Masking,
  fileNames: ValueSources["fileNames"],
  part: Exclude<Part, Prose>,
): Part {
  if (part.kind === "tool_call" || part.kind === "approval") {
    return { ...part, arguments: masking.maskAgain(part.arguments).text };
  }
  if (part.kind === "tool_result") return { ...part, result: masking.maskAgain(part.result).text };
  if (part.kind === "file" || part.kind === "file_unread") {
    return { ...part, name: masking.maskAgain(fileNames[part.fileId] ?? part.name).text };
  }
  // The places of values would give away their lengths.
  return part.kind === "scan" ? { ...part, hidden: undefined } : part;
}

function hideInDetail(masking: Masking, detail: RestrictedDetail): RestrictedDetail {
  return { ...detail, text: detail.text && masking.maskAgain(detail.text).text };
}
