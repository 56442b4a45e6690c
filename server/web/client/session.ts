import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Me, Status } from "../../api/accounts.ts";
import { get } from "./api/http.ts";
import { Uploads } from "./chat/attachments/uploads.ts";
import { Drafts } from "./chat/state/drafts.ts";
import { Models } from "./chat/state/models.ts";
import { Outbox } from "./chat/state/outbox.ts";
import { Conversations } from "./sidebar/conversations.ts";
import { Store } from "./store.ts";

/** All that belongs to one login, and is dropped with it. */
export interface Session {
  me: Me;
  conversations: Conversations;
  drafts: Drafts;
  models: Models;
  outbox: Outbox;
  uploads: Uploads;
  /** The search hit that was opened last, so that its message can show the match. */
  openedHit: Store<{ messageId?: string; query?: string }>;
  /** Empty until the server has answered. */
  status: Store<Partial<Status>>;
  refreshStatus(): Promise<void>;
}

export const SessionContext = createContext<Session | undefined>(undefined);

export function useSession(): Session {
  return useContext(SessionContext)!;
}

/** Creates the session of a user who is signed in. `signal` aborts when the login ends. */
export function createSession(me: Me, signal: AbortSignal): Session {
  const status = new Store<Partial<Status>>({});
  const conversations = new Conversations(me.id, signal);
  const drafts = new Drafts(signal);
  return {
    me,
    conversations,
    drafts,
    uploads: new Uploads(drafts),
    models: new Models(conversations),
    outbox: new Outbox(conversations, signal),
    openedHit: new Store({}),
    status,
    // After a failure, the last status is still the best that is known.
    refreshStatus: () => get<Status>("/api/me/status").then((now) => status.set(now), () => {}),
  };
}
