// What the administrators' routes send. The server and the page both import these types.
import type { Account } from "./accounts.ts";
import type { ConversationHead } from "./conversations.ts";
import type { Part, RestrictedDetail, Tokens, TreeMessage } from "./messages.ts";

/** One page of a list. */
export interface Page<Row> {
  rows: Row[];
  total: number;
  page: number;
  pageSize: number;
}

/** One page of a list that may be too long to count. It then has more rows than `total`. */
export interface CappedPage<Row> extends Page<Row> {
  totalIsCapped: boolean;
}

/** A login that has not ended. One from before these were kept has no start and no address. */
export interface OpenLogin {
  startedAt: string | null;
  address: string | null;
  expiresAt: string;
}

/** What a person's page shows of them. */
export interface PersonDetail {
  account: Account;
  /** The newest of their logins. */
  logins: OpenLogin[];
  tokensToday: number;
  /** The quota that applies: their own, or else the server's. */
  dailyTokens: number | null;
}

/** A row of the list of everyone's conversations. */
export interface AuditedConversation extends ConversationHead, Tokens {
  deletedAt: string | null;
  owner: { username: string; authProvider: string };
  messageCount: number;
}

/** A conversation and its owner. */
export interface AuditHead {
  conversation: ConversationHead & { deletedAt: string | null };
  owner: {
    id: string;
    username: string;
    email: string;
    authProvider: string;
    isServiceAccount: boolean;
  };
}

/** Token counts, which only answers have. */
export type MessageTokens = { [Count in keyof Tokens]: number | null };

/** A message's place among those with the same parent, from 1 for the oldest, and how many they are. */
export interface Version {
  number: number;
  count: number;
}

/** A message with all that was recorded of it. */
export interface AuditedMessage
  extends Omit<TreeMessage<Part & RestrictedDetail>, "versions">, MessageTokens {
  version: Version;
  /** Whether it is on the branch that its owner sees. */
  active: boolean;
}

/** How many messages come before the one that a page is opened at. */
export const MESSAGES_BEFORE = 10;

/** Messages of anyone's conversation, from every branch: the first, or those after or around one. */
export interface TreePage extends AuditHead {
  systemPrompt: string;
  messages: AuditedMessage[];
  /** How many earlier messages were passed over to open the page at a given one. */
  skipped: number;
  /** Whether there are messages after these. */
  hasLater: boolean;
}

/** An administrator's reading of a conversation. */
export interface Read {
  reader: string | null;
  owner: string | null;
  conversationId: string;
  part: "messages" | "activity";
  createdAt: string;
}

/** Turns and tokens used. */
export interface Usage extends Tokens {
  turns: number;
}

/** The use made in a day. */
export interface DayUsage extends Usage {
  day: string;
}

/** The use made by a user. */
export interface UserUsage extends Usage {
  userId: string | null;
  username: string | null;
}
