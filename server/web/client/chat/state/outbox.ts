import type { FilePart, TurnRequest } from "../../../../api/messages.ts";
import { conversationRoutes } from "../../api/conversation.ts";
import { ApiError, messageOf } from "../../api/http.ts";
import { keepTrying } from "../../api/keep_trying.ts";
import type { Conversations } from "../../sidebar/conversations.ts";
import { recall, remember } from "../../storage.ts";
import { Store } from "../../store.ts";
import { keep } from "./keep.ts";

/** A turn that the user has asked for, and that the server is not yet known to have. */
export interface Unsent {
  conversationId: string;
  turn: TurnRequest & { parentId: string | null };
  /** The files that the turn names. */
  files?: FilePart[] | undefined;
  /** The question that the text is an edit of. */
  editOf?: string | undefined;
  /** Unless it is `sending`, it waits for the user, and the server is only asked if it has it. */
  status: "sending" | "stopped" | "held";
  /** Why it has not arrived, as a sentence. Empty while there is no sign of trouble. */
  problem: string;
}

/** The open conversation, which is told what became of its turn. */
export interface Recipient {
  id: string;
  accepted(unsent: Unsent, stream: Response): void;
  /** The server refused the only attempt, so it certainly does not have the turn. */
  refused(error: ApiError): void;
}

const STORAGE_KEY = "unsent";

/**
 * Gets turns to the server, whichever screen is shown. It holds at most one for each conversation,
 * by that conversation's id, and stores it until the server has it. Every attempt bears the same
 * turn id, so the server never takes one twice.
 */
export class Outbox extends Store<Record<string, Unsent | undefined>> {
  recipient: Recipient | undefined;
  readonly #deliveries = new Map<string, AbortController>();

  /** `signal` ends all requests, for good. */
  constructor(private readonly conversations: Conversations, private readonly signal: AbortSignal) {
    super({});
    for (const unsent of Object.values(readStored())) {
      // Another tab's turn may have been stopped there since, or be days old.
      const isOwn = recall("sessionStorage", ownKey(unsent)) !== "";
      if (!isOwn && this.state[unsent.conversationId]) continue;
      const status = unsent.status === "sending" && !isOwn ? "held" : unsent.status;
      const problem = status === "sending" ? "" : unsent.problem || "It was interrupted.";
      this.state[unsent.conversationId] = { ...unsent, status, problem };
    }
  }

  /** Takes up the stored turns. */
  resume(): void {
    for (const conversationId of Object.keys(this.state)) this.deliver(conversationId);
  }

  /** Sends a turn, for the first time or again. */
  send(unsent: Pick<Unsent, "conversationId" | "turn" | "files" | "editOf">): void {
    const isFirstAttempt = !this.state[unsent.conversationId];
    this.#save({ ...unsent, status: "sending", problem: "" });
    this.deliver(unsent.conversationId, isFirstAttempt);
  }

  /** Sends no more. The attempt under way may still arrive, and its answer is then stopped. */
  stopSending(conversationId: string): void {
    if (this.state[conversationId]?.status !== "sending") return;
    this.#update(conversationId, { status: "stopped" });
  }

  /** Has the server stop an answer, however long that takes to get through. */
  async stopAnswer(
    id: string,
    turnId: string,
    onTrouble = (_trouble: string) => {},
  ): Promise<void> {
    const { signal } = this;
    await keepTrying(() => conversationRoutes(id, signal).stopTurn(turnId), { signal, onTrouble });
  }

  /** Gives up on a conversation's turn, and gives that turn. */
  remove(conversationId: string): Unsent | undefined {
    const unsent = this.state[conversationId];
    if (!unsent) return undefined;
    this.#deliveries.get(conversationId)?.abort();
    store(unsent, false);
    this.set({ [conversationId]: undefined });
    return unsent;
  }

  /** Sends a conversation's turn or, if it waits for the user, asks whether it has arrived. */
  async deliver(id: string, isFirstAttempt = false): Promise<void> {
    this.#deliveries.get(id)?.abort();
    const delivery = new AbortController();
    this.#deliveries.set(id, delivery);
    const signal = AbortSignal.any([delivery.signal, this.signal]);
    const routes = conversationRoutes(id, signal);
    let [attempts, isSending] = [0, false];

    const attempt = () => {
      signal.throwIfAborted();
      const { turn, status } = this.state[id]!;
      attempts++;
      isSending = status === "sending";
      return isSending ? routes.startTurn(turn) : routes.openTurn(turn.id);
    };
    const onTrouble = (problem: string) => isSending && this.#update(id, { problem });

    try {
      this.#accept(id, await keepTrying(attempt, { signal, onTrouble }));
    } catch (error) {
      // After a 401 the turn stays as it is, to be sent when its user has signed in again.
      if (signal.aborted || (error instanceof ApiError && error.status === 401)) return;
      if (!isSending) return this.#update(id, { problem: "The server does not have it." });
      this.#update(id, { status: "held", problem: messageOf(error) });
      const isCertain = isFirstAttempt && attempts === 1 && error instanceof ApiError;
      if (isCertain && this.recipient?.id === id) this.recipient.refused(error);
    }
  }

  #accept(id: string, stream: Response): void {
    // Forgotten first, because aborting the delivery would end the stream.
    this.#deliveries.delete(id);
    const unsent = this.remove(id)!;
    if (unsent.status === "stopped") this.stopAnswer(id, unsent.turn.id).catch(() => {});
    this.conversations.reload(id);
    if (this.recipient?.id === id) this.recipient.accepted(unsent, stream);
    else stream.body?.cancel().catch(() => {});
  }

  #update(conversationId: string, change: Partial<Unsent>): void {
    const unsent = this.state[conversationId];
    if (unsent) this.#save({ ...unsent, ...change });
  }

  #save(unsent: Unsent): void {
    store(unsent, true);
    this.set({ [unsent.conversationId]: unsent });
  }
}

/** Marks a turn as one that this tab has handled. */
const ownKey = ({ turn }: Unsent) => `${STORAGE_KEY}:${turn.id}`;

/** The unsent turns of all tabs, by turn id. */
function readStored(): Record<string, Unsent> {
  return JSON.parse(recall("localStorage", STORAGE_KEY) || "{}");
}

function store(unsent: Unsent, isKept: boolean): void {
  const { [unsent.turn.id]: _previous, ...all } = readStored();
  if (isKept) all[unsent.turn.id] = unsent;
  keep("localStorage", STORAGE_KEY, Object.keys(all).length > 0 ? JSON.stringify(all) : "");
  remember("sessionStorage", ownKey(unsent), isKept ? "own" : "");
}
