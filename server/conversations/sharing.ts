// Read-only copies of a branch. A copy names its messages, and they are masked each time it is read.
import { placeholdersIn } from "../../sdk/guard/masking/placeholders.ts";
import type { Part } from "../api/messages.ts";
import type { Includes, SharedMessage, SharedPage } from "../api/shares.ts";
import { notFound, Refusal } from "../errors.ts";
import type { Policy } from "../scanning/policy.ts";
import type { OwnedId } from "../store/conversations.ts";
import type { Database } from "../store/database/database.ts";
import {
  countThatFit,
  type Outline,
  PARTS,
  readMessages,
  type StoredMessage,
} from "../store/messages.ts";
import type { Acting } from "../store/record.ts";
import {
  type Copy,
  includedParts,
  openShare,
  readSharableBranch,
  type SharableBranch,
} from "../store/shares.ts";
import { TITLE_LENGTH } from "../store/titles.ts";
import { startOf } from "../text.ts";
import { PAGE } from "./branches.ts";
import { hideInOwnTitle, type Hiding, surveyedHiding } from "./hiding.ts";
import { appendPart, isProse } from "./parts.ts";
import { textOfEntries } from "./views.ts";

/** The copy that the active branch would make now. Refuses a branch that is not fit for one. */
export async function draftCopy(database: Database, policy: Policy, id: OwnedId): Promise<Copy> {
  const branch = await readSharableBranch(database, id) ?? notFound("conversation");
  const { outline, length, busy } = branch;
  if (busy) throw new Refusal(409, "an answer is being written; share it once that has ended");
  if (outline.length === 0) {
    throw new Refusal(409, "nothing can be shared: each message was blocked or is not scanned yet");
  }
  const title = await titleOf(database, policy, branch);
  return { title, outline, messageCount: outline.length, leftOut: length - outline.length };
}

/** The page of a copy that begins after its first `from` messages. The reading is recorded. */
export async function readCopy(
  reader: Acting,
  policy: Policy,
  token: string,
  from: number,
): Promise<SharedPage> {
  const { outline, sources, ...head } = await openShare(reader, token) ?? notFound("link");
  const end = from + countThatFit(outline, PAGE, from);
  const hiding = await surveyedHiding(reader.database, policy, sources);
  const parts = includedParts(head.includes);
  const stored = readMessages(reader.database, outline.slice(from, end), parts);
  const messages = await Array.fromAsync(hiding.inMessages(stored));
  return {
    ...head,
    title: await hideInStoredTitle(reader.database, hiding, head.title, outline),
    // A retry under a stricter policy can block a question after it was shared.
    messages: messages.filter(({ status }) => status !== "blocked")
      .map((message) => asShared(message, head.includes)),
    next: end < outline.length ? end : null,
  };
}

/**
 * The title that the owner gave, or else the start of the copy's own first question. The question
 * that the conversation was named after may have been edited since, to take something out of it.
 */
async function titleOf(
  database: Database,
  policy: Policy,
  { title: source, outline, sources }: SharableBranch,
): Promise<string> {
  const hiding = await surveyedHiding(database, policy, sources);
  const isRenamed = source && source.title !== startOf(source.opening, TITLE_LENGTH);
  const given = isRenamed && hideInOwnTitle(policy, source);
  if (given) return hiding.inText(given);
  return startOf(await firstQuestion(database, hiding, outline), TITLE_LENGTH);
}

/**
 * A copy's title by today's rules. One of full length may have been cut inside a value that only a
 * later rule hides, so it is cut anew from a question that has anything to hide.
 */
async function hideInStoredTitle(
  database: Database,
  hiding: Hiding,
  title: string,
  outline: Outline,
): Promise<string> {
  if ([...title].length < TITLE_LENGTH) return hiding.inText(title);
  const question = await firstQuestion(database, hiding, outline);
  return placeholdersIn(question).length > 0
    ? startOf(question, TITLE_LENGTH)
    : hiding.inText(title);
}

async function firstQuestion(
  database: Database,
  hiding: Hiding,
  outline: Outline,
): Promise<string> {
  const stored = readMessages(database, outline.slice(0, 1), PARTS.text);
  const [first] = await Array.fromAsync(hiding.inMessages(stored));
  return textOfEntries(first?.entries ?? []);
}

function asShared(
  { role, model, status, entries }: StoredMessage,
  { fileNames }: Includes,
): SharedMessage {
  const parts = entries.map(({ part }) => part);
  return {
    role: role === "user" ? "user" : "assistant",
    model,
    interrupted: status !== "whole",
    parts: parts.filter(isShown).reduce<SharedMessage["parts"]>(appendPart, []),
    files: parts.filter((part) => part.kind === "file").map(({ name }) => fileNames ? name : null),
  };
}

function isShown(part: Part): part is SharedMessage["parts"][number] {
  return isProse(part) || part.kind === "tool_call" || part.kind === "tool_result";
}
