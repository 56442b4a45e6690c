// The record and the findings, as their routes send them. The server and the page both import these.
import type { ScanSource, ScanSubject } from "./messages.ts";
import type { Includes } from "./shares.ts";

/** What an entry says beyond who did what to whom. Never a message's text, a password or a key. */
export type Details = Record<string, unknown>;

/** What the record shows of an account. */
export interface Rights {
  username: string;
  isAdmin: boolean;
  isAuditor: boolean;
  isServiceAccount: boolean;
  disabled: boolean;
  onHold: boolean;
  groups: string[];
  dailyTokens: number | null;
  monthlyBudget: number | null;
}

/** The fields that a change altered. `changed` names those whose values the record does not keep. */
export interface Change {
  before: Partial<Rights>;
  after: Partial<Rights>;
  changed: ("password" | "displayName" | "email")[];
}

/** How someone signs in. */
export type Method = "password" | "sso";

/** What the record keeps of a tool call: never its arguments or its result. */
type CallFacts = { server: string; tool: string; callId: string };

/** What it keeps of a tool's definition. */
type DefinitionFacts = { server: string; tool: string; digest: string };

/** Every action that the record knows: the details that it has, and its name on the page. */
export const ACTIONS = {
  "login.started": action<{ method: Method }>("Signed in"),
  "login.failed": action<{ method: Method | "key"; reason: string }>("Sign-in failed"),
  "login.failures_counted": action<FailureCounts>("More sign-ins failed"),
  "login.ended": action<{ reason: string; logins: number }>("Signed out"),
  "key.created": action<{ ending: string; expiresAt: string }>("Key made"),
  "key.revoked": action<{ ending: string }>("Key revoked"),
  "instructions.saved": action("Instructions saved"),
  "instructions.removed": action("Instructions removed"),
  "account.created": action<{ after: Rights }>("Account created"),
  "account.changed": action<Change>("Account changed"),
  "account.erasure_begun": action("Erasure begun"),
  "account.erased": action("Account erased"),
  "account.readmitted": action("Let back in"),
  "conversation.read": action<{ part: "messages" | "activity" }>("Conversation read"),
  "file.read": action<{ fileId: string }>("File read"),
  "conversations.listed": action<{ page: number; filter?: string | undefined }>(
    "Conversations listed",
  ),
  "conversation.expired": action<{ cutoff: string }>("Erased by retention"),
  "share.created": action<Includes & { link: string; messages: number }>("Conversation shared"),
  "shares.listed": action("Shared links listed"),
  "share.opened": action<{ link: string }>("Shared copy opened"),
  "share.revoked": action<{ link: string; reason: string }>("Shared link ended"),
  "tool.called": action<CallFacts>("Tool called"),
  "tool.approved": action<CallFacts>("Call approved"),
  "tool.declined": action<CallFacts>("Call declined"),
  "tool.changed": action<DefinitionFacts>("Tool's definition changed"),
  "tool.screened": action<DefinitionFacts & { verdict: string; causes: string[] }>(
    "Tool's definition screened",
  ),
  "tool.connected": action<{ server: string }>("Tool server connected"),
  "tool.disconnected": action<{ server: string; reason: string }>("Tool server disconnected"),
  "database.backed_up": action<{ file: string }>("Backup made"),
  "database.restored": action<{ file: string }>("Backup restored"),
  "doctor.ran": action<{ failed: string[]; tokens: number }>("Doctor's checks run"),
  "record.downloaded": action<{ filter: Details }>("Record downloaded"),
  "findings.downloaded": action<{ filter: Details }>("Findings downloaded"),
};

/** The name of an action. */
export type ActionName = keyof typeof ACTIONS;

/** The details of an action. */
export type DetailsOf<Name extends ActionName> = Required<(typeof ACTIONS)[Name]>["details"];

/** Failed sign-ins that were too many for an entry each, with their most frequent sources and targets. */
export interface FailureCounts {
  count: number;
  since: string;
  byAddress: Record<string, number>;
  byUserId: Record<string, number>;
}

/**
 * Who acts: a caller by their `login` or personal `key`, a `stranger` who has neither, the `operator`
 * of a command, the identity `provider`, or the `server` by itself.
 */
export type ActorKind = "login" | "key" | "stranger" | "operator" | "provider" | "server";

/** An entry of the record. Names are as they were at the time. */
export interface RecordEntry {
  /** Its number, from 1 and without gaps. */
  seq: number;
  createdAt: string;
  action: ActionName;
  actorKind: ActorKind;
  actorId: string | null;
  actorName: string | null;
  address: string | null;
  requestId: string | null;
  /** The user whom the act concerns. */
  personId: string | null;
  personName: string | null;
  /** What else it concerns, such as a conversation. */
  targetId: string | null;
  details: Details;
  /** It is `null` only in the moment before the entry is sealed. */
  hash: string | null;
}

/** The verdicts that make a scan a finding. `failed` means that there was no verdict to rely on. */
export const FINDING_VERDICTS = ["blocked", "masked", "flagged", "failed"] as const;

/** The verdict of a finding. */
export type FindingVerdict = (typeof FINDING_VERDICTS)[number];

/** Something that a scan did not simply allow. It holds neither the text nor the value found. */
export interface Finding {
  seq: number;
  createdAt: string;
  /** Both are `null` once the account is erased. */
  personId: string | null;
  personName: string | null;
  verdict: FindingVerdict;
  subject: ScanSubject | "file" | "instructions";
  source: ScanSource;
  /** What was detected, or why the scan failed. */
  causes: string[];
  scanId: string | null;
  /** Both are `null` when there was no conversation, or it has been erased. */
  conversationId: string | null;
  messageId: string | null;
}

/** The findings of one day, by verdict. */
export type FindingsDay = { day: string } & Record<FindingVerdict, number>;

/** What a chart of findings and its filters are made from. */
export interface FindingsSummary {
  days: FindingsDay[];
  /** Every cause that any finding has. */
  causes: string[];
}

/** `details` is never set: it only carries the type. */
function action<Fields = Record<string, never>>(
  label: string,
): { label: string; details?: Fields } {
  return { label };
}
