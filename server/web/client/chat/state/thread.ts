import type { BranchPage } from "../../../../api/conversations.ts";
import type { FilePart, Part, TreeMessage } from "../../../../api/messages.ts";
import type { DecisionRequest } from "../../../../api/tools.ts";
import { ApiError, messageOf } from "../../api/http.ts";
import type { Session } from "../../session.ts";
import { Store } from "../../store.ts";
import {
  type Branch,
  upTo,
  withEarlierPage,
  withExcerpt,
  withLastPage,
  withTurn,
} from "./branch.ts";
import { COMPOSER } from "./drafts.ts";
import { follow } from "./following.ts";
import type { Recipient, Unsent } from "./outbox.ts";
import { type Task, Tasks } from "./tasks.ts";
import { answerUnderWay, type Destination, type ThreadState } from "./thread_state.ts";
import { randomUuid } from "./uuid.ts";

/** One open conversation: it loads the active branch, and follows the answer being written. */
export class Thread extends Store<ThreadState> implements Recipient {
  readonly id: string;
  /** The parts of the answer being written. They are apart so that a token renders nothing else. */
  readonly written = new Store<{ parts: Part[] }>({ parts: [] });
  /** The tool servers that a new conversation starts without. */
  toolsOff: string[] | undefined;
  readonly #session: Session;
  readonly #tasks: Tasks;
  /** The messages next to which a page is being loaded. */
  readonly #loading = new Set<string>();

  /** Without an `id`, the conversation is a new one, which its first message will create. */
  constructor(session: Session, id?: string) {
    const unsent = id ? session.outbox.state[id] : undefined;
    const isNew = !id || (unsent?.turn.parentId === null && !unsent.editOf);
    super({
      phase: isNew ? "new" : "loading",
      messages: [],
      hasEarlier: false,
      excerpt: undefined,
      destination: { at: "end" },
      ended: undefined,
      trouble: "",
      error: "",
    });
    this.id = id ?? randomUuid();
    this.#session = session;
    this.#tasks = new Tasks(this.id, {
      onTrouble: (trouble) => this.set({ trouble }),
      onFailure: (error) => this.#fail(error),
    });
  }

  /** Starts hearing from the outbox. The function that it gives stops all watching, for good. */
  open(): () => void {
    const { outbox } = this.#session;
    outbox.recipient = this;
    return () => {
      if (outbox.recipient === this) outbox.recipient = undefined;
      this.#tasks.close();
    };
  }

  /** Loads the conversation, or catches up with what has happened to it elsewhere. */
  sync(): void {
    if (this.state.phase === "new" || this.#tasks.isBusy) return;
    if (this.state.phase === "failed") this.set({ phase: "loading", error: "" });
    this.#tasks.run((task) => this.#load(task));
  }

  goToEnd(): void {
    this.set({ destination: { at: "end" }, excerpt: undefined });
  }

  /** Shows a message, in whichever page or version it is. */
  show(destination: Exclude<Destination, { at: "end" }>): void {
    const { messageId } = destination;
    if (upTo(this.#shown, messageId)) return this.set({ destination });
    this.set({ error: "", ended: undefined });
    this.#tasks.run(async (task) => {
      try {
        const last = await task.ask((routes) => routes.activate(messageId));
        const page = upTo(last, messageId)
          ? undefined
          : await task.ask((routes) => routes.readBranchFrom(messageId));
        const shown = this.#shown;
        this.#adopt({ ...last, ...withLastPage(shown, last) });
        this.set({ destination, excerpt: undefined });
        if (page) this.#extend(shown, page);
      } catch (error) {
        if (task.signal.aborted) throw error;
        this.set({ error: `That message cannot be shown. ${messageOf(error)}` });
        return await this.#load(task);
      }
      await this.#followIfWriting(task);
    });
  }

  /** Loads the page before or after the messages that are shown. */
  async loadMore(side: "earlier" | "later"): Promise<void> {
    const edge = () =>
      side === "earlier" ? this.#shown.messages[0]?.id : this.state.excerpt?.nextId;
    const id = edge();
    if (!id || this.#loading.has(id)) return;
    this.#loading.add(id);
    try {
      const page = await this.#tasks.beside().ask((routes) =>
        side === "earlier" ? routes.readBranch(id) : routes.readBranchFrom(id)
      );
      if (edge() !== id) return;
      if (side === "later") this.#extend(this.#shown, page);
      else this.#prepend(page);
    } catch (error) {
      this.set({ error: `The ${side} messages were not loaded. ${messageOf(error)}` });
    } finally {
      this.#loading.delete(id);
    }
  }

  /** Asks a question after the last message that is shown, whatever another tab has added since. */
  ask(text: string, files?: FilePart[]): void {
    this.#send({ text, parentId: this.state.messages.at(-1)?.id ?? null }, files);
  }

  edit(question: TreeMessage, text: string, files: FilePart[]): void {
    this.#send({ text, parentId: question.parentId }, files, question.id);
  }

  retry(questionId: string): void {
    this.#send({ parentId: questionId });
  }

  /** Answers the call that waits, and follows what comes of that. */
  decide(decision: DecisionRequest, onSettled: () => void): void {
    this.set({ error: "", ended: undefined });
    this.#tasks.run(async (task) => {
      await task.ask((routes) => routes.decide(decision)).catch((error) => {
        if (task.signal.aborted) throw error;
        this.set({ error: `That was not taken. ${messageOf(error)}` });
      }).finally(onSettled);
      await this.#load(task);
    });
  }

  stop(): void {
    const { outbox } = this.#session;
    const answer = answerUnderWay(this.state);
    outbox.stopSending(this.id);
    if (!answer) return;
    const fail = (cause: string) => this.set({ error: `Not stopped yet. ${cause}` });
    outbox.stopAnswer(this.id, answer.id, fail)
      .then(() => this.set({ error: "" }), (error) => fail(messageOf(error)));
  }

  /** Gives up on the unsent turn, and returns its text to the box that it was typed in. */
  takeBack(): void {
    const { outbox, drafts } = this.#session;
    const unsent = outbox.remove(this.id);
    if (unsent?.turn.text) {
      drafts.restore(this.id, unsent.editOf ?? COMPOSER, unsent.turn.text, unsent.files);
    }
    if (this.state.phase === "new") drafts.moveToNewChat(this.id);
    // Sending made the end the destination, and following that would load every page on the way.
    if (this.state.excerpt && unsent) this.goToEnd();
  }

  accepted(unsent: Unsent, stream: Response): void {
    const { phase } = this.state;
    if (phase === "new" || (phase === "ready" && upTo(this.#shown, unsent.turn.parentId))) {
      this.set({ phase: "ready", ...withTurn(this.#shown, unsent), excerpt: undefined });
      this.#tasks.run((task) => this.#followIfWriting(task, stream));
    } else {
      stream.body?.cancel().catch(() => {});
      if (this.state.excerpt) this.goToEnd();
      this.#tasks.run((task) => this.#load(task));
    }
  }

  refused(error: ApiError): void {
    // The model may be what was refused, if it is no longer on offer.
    this.#session.models.refresh();
    this.takeBack();
    this.set({ error: `Not sent. ${error.message}` });
    // The cause may be an answer that another tab has begun, or a deletion there.
    this.sync();
  }

  get #shown(): Branch {
    return this.state.excerpt ?? this.state;
  }

  #send(fields: Omit<Unsent["turn"], "id">, files?: FilePart[], editOf?: string): void {
    const { outbox } = this.#session;
    if (answerUnderWay(this.state) || outbox.state[this.id]) return;
    this.set({ destination: { at: "end" }, ended: undefined, error: "" });
    if (!upTo(this.#shown, fields.parentId)) this.goToEnd();
    const turn = { id: randomUuid(), model: this.#session.models.chosenFor(this.id), ...fields };
    if (this.state.phase === "new") turn.toolsOff = this.toolsOff;
    if (files?.length) turn.files = files.map(({ fileId }) => fileId);
    outbox.send({ conversationId: this.id, turn, files, editOf });
  }

  async #load(task: Task): Promise<void> {
    this.#adopt(await task.ask((routes) => routes.readBranch()));
    await this.#followIfWriting(task);
  }

  #adopt(page: BranchPage): void {
    const { conversations, outbox } = this.#session;
    conversations.merge([page.conversation]);
    this.set({ phase: "ready", ...withLastPage(this.state, page) });
    // A turn that the outbox has given up on may have arrived after all.
    const unsent = outbox.state[this.id];
    if (unsent && upTo(page, unsent.turn.id)) outbox.deliver(this.id);
  }

  /** Shows a page that stops short of the end, after what `branch` has of the way to it. */
  #extend(branch: Branch, page: BranchPage): void {
    this.set(withExcerpt(this.state, { ...withLastPage(branch, page), nextId: page.nextId }));
  }

  #prepend(page: BranchPage): void {
    const { excerpt } = this.state;
    if (page.messages.at(-1)?.id !== this.#shown.messages[0]?.parentId) {
      // Another branch has become the active one elsewhere, and the page is of that.
      this.goToEnd();
      this.sync();
    } else if (excerpt) this.set({ excerpt: { ...excerpt, ...withEarlierPage(excerpt, page) } });
    else this.set(withEarlierPage(this.state, page));
  }

  async #followIfWriting(task: Task, stream?: Response): Promise<void> {
    const answerId = answerUnderWay(this.state)?.id;
    if (!answerId) return;
    await follow(this, answerId, task, stream);
    this.#session.refreshStatus();
    // Only the server knows the messages' versions, and which branch is active after an empty retry.
    await this.#load(task);
  }

  #fail(error: unknown): void {
    if (error instanceof ApiError && error.status === 404) {
      this.takeBack();
      const moved = this.#session.drafts.moveToNewChat(this.id);
      const note = moved ? "What you had typed here is waiting in a new chat." : "";
      this.set({ phase: "missing", error: note });
    } else {
      this.set({ phase: "failed", error: messageOf(error) });
    }
  }
}
