import { DAY_MS } from "../../runtime/clock.ts";
import { notFound, Refusal } from "../errors.ts";
import { isPriced, type Model } from "../models/model.ts";
import type { Admission, NewMessage } from "../store/admission.ts";
import type { UserFacts } from "../store/allowance.ts";
import type { Anchor, ConversationFacts } from "../store/turn_facts.ts";

/** What one user may do. */
export interface UserLimits {
  /** Answers being written at once. */
  streams: number;
  /** Turns in a minute. */
  turnsPerMinute: number;
  /** Tokens in a UTC day, for users who have no quota of their own. */
  dailyTokens?: number | undefined;
  /** Money in a UTC month, for users who have no budget of their own. */
  monthlyBudget?: number | undefined;
}

/** A turn that someone asks for. */
export interface TurnOrder {
  /** The answer's id. */
  id: string;
  /** The new question. Without one, the question at `anchor` is answered again. */
  text?: string | undefined;
  /** The ids of its files. */
  files?: string[] | undefined;
  anchor: Anchor;
  /** The id of the model to ask. Default: the first that the caller may use. */
  model?: string | undefined;
  /** The tool servers to do without, from this turn on. Default: as before. */
  toolsOff?: string[] | undefined;
  /** Whether its client can ask the user about a call. If not, such a call is declined. */
  canWait?: boolean | undefined;
}

/** A refusal that may not hold a moment later, because a turn in its way is just ending. */
export class Occupied extends Refusal {
  constructor(readonly what: "conversation" | "streams", message: string) {
    super(what === "streams" ? 429 : 409, message, what === "streams" ? 5 : undefined);
  }
}

/** Each conflict means that another turn was admitted, so only a flood meets this many in a row. */
export const ADMISSION_TRIES = 20;
/** The refusal after that many. */
export const FLOODED: Refusal = new Refusal(429, "too many messages were sent at once", 1);
/** A client that has just hung up can be back before its old connection is seen to close. */
export const HANG_UP_GRACE_MS = 150;

/** How many messages a conversation can hold, on all its branches. */
const MAX_MESSAGES = 5_000;

/** How many more turns the user may begin now. Refuses when they may not ask `model` at all. */
export function roomOf(user: UserFacts, limits: UserLimits, now: number, model: Model): number {
  const { streams, turnsPerMinute } = limits;
  const quota = user.dailyTokens ?? limits.dailyTokens ?? Infinity;
  if (quota === 0) {
    throw new Refusal(429, "your daily token quota is 0, so you cannot send messages");
  }
  if (user.tokensToday >= quota) {
    const secondsToMidnight = Math.ceil((DAY_MS - now % DAY_MS) / 1000);
    throw new Refusal(429, "the daily token quota is used up", secondsToMidnight);
  }
  if (isPriced(model)) checkBudget(user, limits, now);
  if (user.running >= streams) throw tooManyAnswers(limits);
  checkRate(user, limits);
  return Math.min(streams - user.running, turnsPerMinute - user.turnsThisMinute);
}

/** The refusal for a user who has as many answers in progress as they may. */
export function tooManyAnswers({ streams }: UserLimits): Occupied {
  return new Occupied("streams", `at most ${streams} answers can be written at once`);
}

/** Refuses a user who has sent as many messages this minute as they may. */
export function checkRate(user: UserFacts, { turnsPerMinute }: UserLimits): void {
  if (user.turnsThisMinute < turnsPerMinute) return;
  throw new Refusal(429, `at most ${turnsPerMinute} messages can be sent a minute`, 60);
}

function checkBudget(user: UserFacts, limits: UserLimits, now: number): void {
  const budget = user.monthlyBudget ?? limits.monthlyBudget ?? Infinity;
  if (budget === 0) throw new Refusal(429, "your account has no budget for models with a price");
  if (user.spentThisMonth < budget) return;
  const date = new Date(now);
  const nextMonth = Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + 1);
  throw new Refusal(429, "the monthly budget is used up", Math.ceil((nextMonth - now) / 1000));
}

/** Where a turn's messages go in the tree. Refuses a turn that has no place there just now. */
export function placeTurn(
  { id, text, anchor }: TurnOrder,
  conversation: ConversationFacts | null,
  { systemPrompt, scanning }: { systemPrompt: string; scanning: boolean },
): Pick<Admission, "messages" | "branchesAt"> & { parentDepth: number } {
  if (!conversation && (text === undefined || typeof anchor === "object")) notFound("conversation");
  if (conversation?.busy) {
    throw new Occupied("conversation", "an answer is already being written in this conversation");
  }
  if (conversation && conversation.messages >= MAX_MESSAGES) {
    throw new Refusal(409, `this conversation has ${MAX_MESSAGES} messages; start a new one`);
  }
  const parent = conversation?.anchor ?? null;
  if (!parent && typeof anchor === "object") notFound("message");
  if (text === undefined && parent?.role !== "user") {
    throw new Refusal(400, "invalid body: without text, parentId must name a user's message");
  }

  const parentId = parent?.id ?? null;
  const parentDepth = parent?.depth ?? 0;
  const isAtEnd = parentId === (conversation?.leaf?.id ?? null);
  // A retry leaves the active branch as it is, until it has something to show in its place.
  const replaces = text === undefined && parent!.active && !isAtEnd;

  const messages: NewMessage[] = [];
  function add(message: Pick<NewMessage, "id" | "role" | "status" | "text">): void {
    const { id: parent, depth } = messages.findLast(({ role }) => role === "user") ??
      { id: parentId, depth: parentDepth };
    messages.push({ ...message, parentId: parent, depth: depth + 1, active: !replaces });
  }
  if (!conversation) {
    const system = { role: "system", status: "whole", text: systemPrompt } as const;
    messages.push({ ...system, id: crypto.randomUUID(), parentId: null, depth: 0, active: true });
  }
  if (text !== undefined) {
    add({ id: crypto.randomUUID(), role: "user", status: scanning ? "unscanned" : "whole", text });
  }
  add({ id, role: "assistant", status: "writing" });
  return { messages, parentDepth, branchesAt: isAtEnd || replaces ? undefined : { id: parentId } };
}
