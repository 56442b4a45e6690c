import { AnswerRestorer } from "../conversations/restoring.ts";
import { endOf, EventLog } from "./event_log.ts";

/** A turn's log as its owner reads it, with the values put back. */
export type OwnersLog = Readonly<
  Pick<EventLog, "start" | "length" | "conclusion" | "listeners" | "read" | "text">
>;

/**
 * Creates that view. Its positions count restored characters, which are the same however the prose
 * was split, so a reader can resume anywhere. It works only when it is read, not for each token.
 */
export function forOwner(source: EventLog): OwnersLog {
  let restoring: (() => EventLog) | undefined;
  const current = () => source.issued.size === 0 ? source : (restoring ??= restorerOf(source))();

  return {
    start: source.start,
    listeners: source.listeners,
    get conclusion() {
      return source.conclusion;
    },
    get length() {
      return current().length;
    },
    read: (from, maxLength) => current().read(from, maxLength),
    text: () => current().text(),
  };
}

/** A function that gives the restored copy of `source`, brought up to date. */
function restorerOf(source: EventLog): () => EventLog {
  const restorer = new AnswerRestorer(source.issued);
  const restored = new EventLog(source.start);
  let position = 0;

  return () => {
    for (const entry of position < source.length ? source.read(position, 0) : []) {
      for (const part of restorer.push(entry.part)) restored.append(part);
      position = endOf(entry);
    }
    for (const part of source.conclusion ? restorer.flush() : []) restored.append(part);
    return restored;
  };
}
