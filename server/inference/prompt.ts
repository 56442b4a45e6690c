import { estimateTokens } from "../text.ts";
import type { ChatMessage } from "./types.ts";

/** One earlier message, or the one being answered. */
export interface Said {
  role: "user" | "assistant";
  content: string;
}

/** All that the model could be told. */
export interface Prompt {
  system: string;
  /** Oldest first, ending with the message to answer. */
  history: Said[];
  /** This turn's tool calls and results so far. */
  toolRounds: ChatMessage[];
}

/** The messages to send, and what they weigh. */
export interface FittedPrompt {
  messages: ChatMessage[];
  tokens: number;
  /** Whether any history is left that a smaller budget would drop. */
  canShrink: boolean;
}

/** What a chat template wraps around each message. */
const TOKENS_PER_MESSAGE = 4;

/**
 * Keeps as much recent history as `budget` allows, and always the message to answer. Strict chat
 * templates want roles that start with the user and alternate, which failed turns would upset.
 */
export function fitPrompt(prompt: Prompt, budget: number, systemRole: boolean): FittedPrompt {
  const history = prompt.history.filter(({ content }) => content !== "");
  let first = history.length - 1;
  let tokens = weigh(prompt.system) + weigh(history[first]!.content) +
    (prompt.toolRounds.length ? weigh(JSON.stringify(prompt.toolRounds)) : 0);

  for (let index = first - 1, total = tokens; index >= 0; index--) {
    total += weigh(history[index]!.content);
    if (total > budget) break;
    if (history[index]!.role === "user") [first, tokens] = [index, total];
  }

  const opening: ChatMessage[] = prompt.system
    ? [{ role: systemRole ? "system" : "user", content: prompt.system }]
    : [];
  return {
    messages: [...joinNeighbours([...opening, ...history.slice(first)]), ...prompt.toolRounds],
    tokens,
    canShrink: first < history.length - 1,
  };
}

function weigh(content: string): number {
  return estimateTokens(content) + TOKENS_PER_MESSAGE;
}

function joinNeighbours(messages: ChatMessage[]): ChatMessage[] {
  const joined: ChatMessage[] = [];
  for (const message of messages) {
    const last = joined.at(-1);
    if (last?.role === message.role) last.content += `\n\n${message.content}`;
    else joined.push({ ...message });
  }
  return joined;
}
