import type { TreeMessage } from "../../../../api/messages.ts";
import type { Branch, Excerpt } from "./branch.ts";

/** Where the reader is to be put: at the end, at a linked message, or where a version was shown. */
export type Destination = { at: "end" } | { at: "link"; messageId: string } | {
  at: "version";
  messageId: string;
  replacedId: string;
};

/** What is known of an open conversation. Its messages are the end of the active branch. */
export interface ThreadState extends Branch {
  /** A conversation is `new` until the server has its first message. */
  phase: "new" | "loading" | "ready" | "missing" | "failed";
  /** While there is one, it is shown in place of the end. */
  excerpt: Excerpt | undefined;
  /** A new object each time that the reader is to be moved. */
  destination: Destination;
  /** The answer that has just been seen to end. */
  ended: TreeMessage | undefined;
  /** Why a request is being tried again. */
  trouble: string;
  /** Why the user's last action came to nothing. */
  error: string;
}

/** The answer that is being written, if one is. */
export function answerUnderWay({ messages }: Branch): TreeMessage | undefined {
  const last = messages.at(-1);
  return last?.status === "writing" ? last : undefined;
}
