// Shared copies, as their routes send them. The server and the page both import these.
import type { Prose, ToolCall, ToolResult } from "./messages.ts";

/** What a copy includes beside the text of questions and answers. Each is off unless asked for. */
export interface Includes {
  reasoning: boolean;
  /** Tool calls with their arguments and results. */
  tools: boolean;
  /** The names of attached files. Their content is never included. */
  fileNames: boolean;
}

/** What a copy of a branch holds, or would hold. */
export interface CopySummary {
  title: string;
  messageCount: number;
  /** How many messages of the branch it lacks, because they were blocked, unfinished or empty. */
  leftOut: number;
}

/** A link, as administrators see it: under its conversation's title, and with no token. */
export interface Share extends CopySummary {
  id: string;
  conversationId: string;
  includes: Includes;
  createdAt: string;
}

/** A link, as its owner sees it. The page shows the copy at `/s/<token>`. */
export interface OwnShare extends Share {
  token: string;
}

/** A message of a copy. */
export interface SharedMessage {
  role: "user" | "assistant";
  model: string | null;
  /** Whether the answer was stopped, cut, filtered or failed. */
  interrupted: boolean;
  parts: (Prose | ToolCall | ToolResult)[];
  /** An item for each attached file: its name, or `null` if names are not included. */
  files: (string | null)[];
}

/** Some messages of a copy, oldest first. */
export interface SharedPage extends CopySummary, Pick<Share, "includes" | "createdAt"> {
  sharedBy: { username: string; displayName: string };
  messages: SharedMessage[];
  /** The `from` of the next page, if there is one. */
  next: number | null;
}
