import type { ModelOffer } from "../../../../api/models.ts";
import { get } from "../../api/http.ts";
import type { Conversations } from "../../sidebar/conversations.ts";
import { recall, remember } from "../../storage.ts";
import { Store } from "../../store.ts";

interface ModelsState {
  /** `undefined` until the server has answered. */
  offers?: ModelOffer[];
  /** The model that the user picked last, and where. */
  pick?: { model: string; conversationId: string };
}

const STORAGE_KEY = "model";

/** The models that the user may use, and which of them their next message goes to. */
export class Models extends Store<ModelsState> {
  constructor(private readonly conversations: Conversations) {
    super(JSON.parse(recall("localStorage", STORAGE_KEY) || "{}"));
  }

  /** After a failure, the last list is still the best that is known. */
  refresh(): Promise<void> {
    return get<ModelOffer[]>("/api/models").then((offers) => this.set({ offers }), () => {});
  }

  choose(conversationId: string, model: string): void {
    const pick = { model, conversationId };
    remember("localStorage", STORAGE_KEY, JSON.stringify({ pick }));
    this.set({ pick });
  }

  /**
   * The model of a conversation's next turn. A conversation keeps its own, so that a pick made
   * elsewhere does not send its history to another provider. A new one starts with the last pick.
   */
  chosenFor(conversationId: string): string | undefined {
    const { offers, pick } = this.state;
    const own = pick?.conversationId === conversationId
      ? pick.model
      : this.conversations.find(conversationId)?.model;
    const isOffered = (model: string | undefined) =>
      model && (offers?.some(({ id }) => id === model) ?? true);
    return [own, pick?.model, offers?.[0]?.id].find(isOffered);
  }
}
