// The objects of docs/api.md, as far as the page uses them.

export interface Me {
  id: string;
  username: string;
  displayName: string;
  email: string;
  isAdmin: boolean;
}

export interface Status {
  model: string | null;
  tools: boolean;
  scanning: boolean;
  hasPassword: boolean;
  dailyTokens: number | null;
  tokensToday: number;
}

export interface Conversation {
  id: string;
  title: string;
  model: string;
  createdAt: string;
  updatedAt: string;
}

export interface Message {
  id: string;
  role: "system" | "user" | "assistant";
  content: string;
  interrupted: boolean;
  createdAt: string;
}

export interface Hit {
  conversationId: string;
  title: string;
  messageId: string;
  role: Message["role"];
  snippet: string;
  createdAt: string;
}

export interface ToolCall {
  kind: "tool_call";
  callId: string;
  tool: string;
  arguments: string;
}

export interface ToolResult {
  kind: "tool_result";
  callId: string;
  result: string;
  failed: boolean;
  durationMs: number;
}

export interface Scan {
  kind: "scan";
  subject: "prompt" | "tool_call" | "tool_result" | "answer";
  verdict: "allowed" | "masked" | "blocked" | "failed";
  scanId?: string;
  reportId?: string;
  category?: string;
  tool?: string;
  text?: string;
  reason?: string;
}

interface ToolRefusal extends Pick<Scan, "tool" | "text" | "reason"> {
  kind: "tool_refused";
}

export type Activity =
  & { promptId: string; messageId: string; createdAt: string }
  & (ToolCall | ToolResult | Scan | ToolRefusal | { kind: "tools_unavailable" });

export interface Paged<Row> {
  rows: Row[];
  total: number;
  page: number;
  pageSize: number;
}

export interface Tokens {
  promptTokens: number;
  completionTokens: number;
}

export interface AuditedConversation extends Conversation, Tokens {
  deletedAt: string | null;
  owner: { username: string; authProvider: string };
  messageCount: number;
}

export interface AuditedMessage extends Message {
  promptTokens: number | null;
  completionTokens: number | null;
}

export interface AuditDetail {
  conversation: Conversation & { deletedAt: string | null };
  owner: { username: string; email: string; authProvider: string; isServiceAccount: boolean };
  messages: AuditedMessage[];
}

export interface Read {
  reader: string | null;
  owner: string | null;
  conversationId: string;
  part: "messages" | "activity";
  createdAt: string;
}

export interface Usage extends Tokens {
  turns: number;
}

export interface DayUsage extends Usage {
  day: string;
}

export interface UserUsage extends Usage {
  userId: string | null;
  username: string | null;
}

export interface Account extends Me {
  authProvider: string;
  isServiceAccount: boolean;
  disabled: boolean;
  dailyTokens: number | null;
  createdAt: string;
}
