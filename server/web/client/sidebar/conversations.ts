import type { Conversation } from "../../../api/conversations.ts";
import { type ApiError, get, getPage, messageOf, request } from "../api/http.ts";
import { Store } from "../store.ts";

interface State {
  /** Last updated first. One that did not change stays the same object. */
  items: Conversation[];
  /** The path of the next page, while there is one. */
  next: string | undefined;
  error: string;
  /** How many times a conversation has been renamed or deleted, here or elsewhere. */
  edits: number;
}

/** What one tab tells the others. They ask the server for the rest. */
interface Change {
  id: string;
  isEdit: boolean;
}

const FIRST_PAGE = "/api/conversations?limit=200";

/** The user's conversations, as far as they have been loaded. */
export class Conversations extends Store<State> {
  readonly #byId = new Map<string, Conversation>();
  readonly #deleted = new Set<string>();
  readonly #otherTabs: BroadcastChannel;
  #loading = false;

  constructor(userId: string, signal: AbortSignal) {
    super({ items: [], next: FIRST_PAGE, error: "", edits: 0 });
    this.#otherTabs = new BroadcastChannel(`conversations:${userId}`);
    this.#otherTabs.addEventListener("message", async ({ data }: MessageEvent<Change>) => {
      await this.#read(data.id);
      if (data.isEdit) this.#countEdit();
    }, { signal });
  }

  find(id: string): Conversation | undefined {
    return this.#byId.get(id);
  }

  isDeleted(id: string): boolean {
    return this.#deleted.has(id);
  }

  async loadMore(): Promise<void> {
    if (this.#loading || !this.state.next) return;
    this.#loading = true;
    try {
      const { items, next } = await getPage<Conversation>(this.state.next);
      this.merge(items);
      this.set({ next, error: "" });
    } catch (error) {
      this.set({ error: messageOf(error) });
    } finally {
      this.#loading = false;
    }
  }

  /** Picks up what was done on other devices. A failure leaves the list as it is. */
  async refresh(): Promise<void> {
    const known = this.state.items;
    const page = await getPage<Conversation>(FIRST_PAGE).catch(() => undefined);
    if (!page) return;
    const titles = new Map(page.items.map(({ id, title }) => [id, title]));
    const oldest = page.next ? page.items.at(-1)!.updatedAt : "";
    const edited = known.filter(({ id, title, updatedAt }) =>
      updatedAt > oldest && titles.get(id) !== title
    );
    this.merge(page.items);
    if (edited.length === 0) return;
    for (const { id } of edited) if (!titles.has(id)) this.#byId.delete(id);
    this.#publish();
    this.#countEdit();
  }

  /** Picks up a change to one conversation, in every tab. A failure leaves the list as it is. */
  async reload(id: string): Promise<void> {
    this.#tell({ id, isEdit: false });
    await this.#read(id);
  }

  merge(conversations: Conversation[]): void {
    const changed = conversations.filter(({ id, title, updatedAt }) => {
      const known = this.#byId.get(id);
      // A reply that was slow can still hold one that has been deleted since.
      return !this.#deleted.has(id) && (known?.title !== title || known.updatedAt !== updatedAt);
    });
    for (const conversation of changed) this.#byId.set(conversation.id, conversation);
    if (changed.length > 0) this.#publish();
  }

  async rename(conversation: Conversation, title: string): Promise<void> {
    await request("PATCH", `/api/conversations/${conversation.id}`, { body: { title } });
    this.merge([{ ...conversation, title }]);
    this.#countEdit();
    this.#tell({ id: conversation.id, isEdit: true });
  }

  async delete(id: string): Promise<void> {
    await request("DELETE", `/api/conversations/${id}`).catch((error) => {
      // A 404 means that another tab has deleted the conversation already.
      if (error.status !== 404) throw error;
    });
    this.#remove(id);
    this.#countEdit();
    this.#tell({ id, isEdit: true });
  }

  #read(id: string): Promise<void> {
    return get<Conversation>(`/api/conversations/${id}`).then(
      (conversation) => this.merge([conversation]),
      ({ status }: ApiError) => status === 404 ? this.#remove(id) : undefined,
    );
  }

  #remove(id: string): void {
    this.#byId.delete(id);
    this.#deleted.add(id);
    this.#publish();
  }

  #tell(change: Change): void {
    this.#otherTabs.postMessage(change);
  }

  #countEdit(): void {
    this.set({ edits: this.state.edits + 1 });
  }

  #publish(): void {
    const newestFirst = (a: Conversation, b: Conversation) =>
      Number(a.updatedAt < b.updatedAt) - Number(a.updatedAt > b.updatedAt);
    this.set({ items: [...this.#byId.values()].sort(newestFirst) });
  }
}
