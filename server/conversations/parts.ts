// The page bundles this file, so it imports nothing but types.
import type {
  InstructionsLeftOut,
  Part,
  PromptNotice,
  Prose,
  RefusedCall,
  ToolsUnavailable,
} from "../api/messages.ts";

/** The longest question, in code points. */
export const MAX_QUESTION_LENGTH = 200_000;

/** What the owner is told of each part that is only a notice. */
const NOTICES = {
  // The cause can also be a model that refuses them.
  tools_unavailable: "Tools could not be used, so this answer does without them.",
  history_left_out:
    "This conversation is too long for the model, so its oldest messages were left out.",
  instructions_left_out: "Your standing instructions were blocked by the content policy, or " +
    "could not be scanned, so this answer does without them.",
  question_over_window:
    "This message is longer than the model can take in, so it may miss some of it.",
};

type Notice = PromptNotice | ToolsUnavailable | InstructionsLeftOut;

const REFUSALS = {
  changed: "The tool's definition had changed, so the call was not made.",
  withdrawn: "The tool could no longer be used, so the call was not made.",
};

/** Whether a part is only a notice. */
export function isNotice(part: Part): part is Notice {
  return part.kind in NOTICES;
}

/** The sentence for a notice, or for a call that could not be made. */
export function sentenceOf(part: Notice | RefusedCall): string {
  if (part.kind === "tool_refused") {
    return part.cause
      ? REFUSALS[part.cause]
      : "The model asked for a tool call that could not be made.";
  }
  const server = part.kind === "tools_unavailable" && shownServer(part);
  return server
    ? `The tools of ${server} could not be reached, so this answer does without them.`
    : NOTICES[part.kind];
}

/** A part's tool server, unless that is the one of the `MCP_*` settings, which has no name of its own. */
export function shownServer({ server }: { server?: string | undefined }): string | undefined {
  return server === "default" ? undefined : server;
}

/** Whether a part is text or reasoning. */
export function isProse(part: Part): part is Prose {
  return part.kind === "text" || part.kind === "reasoning";
}

/** `parts` with one more. Prose joins the last part, if that is of the same kind. */
export function appendPart<P extends Part>(parts: readonly P[], part: P): P[] {
  const last = parts.at(-1);
  if (!last || !isProse(last) || !isProse(part) || last.kind !== part.kind) return [...parts, part];
  return parts.with(-1, { ...last, text: last.text + part.text });
}

/** What a message says: its text, without reasoning, tool calls or notices. */
export function textOf(parts: readonly Part[]): string {
  return parts.map((part) => part.kind === "text" ? part.text : "").join("");
}

/** Whether the conversation's owner is shown a part. Scans that found nothing would bury the rest. */
export function isForOwner(part: Part): boolean {
  if (part.kind === "instructions") return false;
  return part.kind !== "scan" || part.verdict !== "allowed";
}
