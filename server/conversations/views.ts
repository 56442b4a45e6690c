import type { AuditedMessage, MessageTokens, Version } from "../api/admin.ts";
import type { Activity, ExportedMessage, Message } from "../api/conversations.ts";
import type { MessageStatus, Part, TreeMessage } from "../api/messages.ts";
import { noticeOf } from "../outcome.ts";
import type { MessageState, StoredMessage } from "../store/messages.ts";
import type { Entry } from "../store/parts.ts";
import { closingFence } from "./fences.ts";
import { appendPart, isForOwner, textOf } from "./parts.ts";

const INTERRUPTED: MessageStatus[] = ["stopped", "cut", "filtered", "failed"];

/** The text that entries hold. */
export function textOfEntries(entries: readonly Entry[]): string {
  return textOf(entries.map(({ part }) => part));
}

/**
 * What follows an answer's `text` where there is only text to say that it was blocked: the notice,
 * as a paragraph outside any code.
 */
export function blockSuffix(text: string, state: MessageState): string {
  if (state.status !== "blocked") return "";
  return `${text && `${closingFence(text)}\n\n`}${noticeOf(state)}`;
}

/** A message as the contract has it. */
export function asText(message: StoredMessage): Message {
  const { id, role, status, createdAt } = message;
  const text = textOfEntries(message.entries);
  const content = role === "assistant" ? text + blockSuffix(text, message) : text;
  return { id, role, content, interrupted: INTERRUPTED.includes(status), createdAt };
}

/** A message as text, with what it cost. */
export function asTextWithTokens(message: StoredMessage): Message & MessageTokens {
  const { promptTokens, completionTokens } = message;
  return { ...asText(message), promptTokens, completionTokens };
}

/** A message as its owner's page shows it. */
export function asOwned(message: StoredMessage, versions: string[]): TreeMessage {
  const entries = message.status === "writing" ? [] : message.entries;
  return { ...inTree(message, entries.map(({ part }) => part).filter(isForOwner)), versions };
}

/** A message as its owner exports it. */
export function asExported(message: StoredMessage): ExportedMessage {
  const { status, notice, parts } = asOwned(message, []);
  return { ...asText(message), status, notice, parts };
}

/** A message with all that was recorded of it. */
export function asAudited(message: StoredMessage, version: Version): AuditedMessage {
  const { entries, active, promptTokens, completionTokens } = message;
  const parts = entries.map(({ part, restricted }) => ({ ...part, ...restricted }));
  return { ...inTree(message, parts), version, active, promptTokens, completionTokens };
}

/** An answer's actions: in full, or as far as its owner may know them, with an approval only while it waits. */
export function activityOf(answer: StoredMessage, reader: "owner" | "admin"): Activity[] {
  const waiting = answer.status === "waiting" && answer.entries.at(-1)?.part;
  const isShown = (part: Part) =>
    reader === "admin" || (part.kind === "approval" ? part === waiting : isForOwner(part));
  return answer.entries.flatMap(({ part, restricted, createdAt }) => {
    if (!isAction(part) || !isShown(part)) return [];
    const place = { promptId: answer.parentId!, messageId: answer.id, createdAt: createdAt! };
    return { ...place, ...part, ...(reader === "admin" && restricted) };
  });
}

function isAction(part: Part): part is Extract<Part, { kind: Activity["kind"] }> {
  return ["scan", "approval", "decision"].includes(part.kind) || part.kind.startsWith("tool");
}

function inTree<P extends Part>(
  message: StoredMessage,
  parts: P[],
): Omit<TreeMessage<P>, "versions"> {
  const { id, parentId, model, status, createdAt } = message;
  const role = message.role === "user" ? "user" : "assistant";
  const hasEnded = message.status !== "writing" && message.status !== "unscanned";
  return {
    id,
    parentId,
    role,
    model,
    status,
    notice: role === "assistant" && hasEnded ? noticeOf(message) : null,
    masked: message.maskedText !== null,
    parts: parts.reduce<P[]>(appendPart, []),
    createdAt,
  };
}
