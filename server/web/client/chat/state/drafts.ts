import type { FilePart } from "../../../../api/messages.ts";
import { recall } from "../../storage.ts";
import { Store } from "../../store.ts";
import { keep } from "./keep.ts";

/** Stands for the id of a chat that has not had its first message. */
export const NEW_CHAT = "new";

/** The box for new messages. The box that edits a question is named by that question's id. */
export const COMPOSER = "composer";

// Storing a longer text at every key would make typing lag.
const MAX_STORED_AT_ONCE = 20_000;
const STORE_DELAY_MS = 500;

/** Put before a box's name, it names that box's files. */
const FILES = "files:";

/** The text in each of a chat's boxes, and their files as JSON. */
type Draft = Record<string, string>;

/**
 * What has been typed and not sent, by chat. It is stored twice: for this tab, which gets its own
 * text back after a reload, and in the browser's list of every tab's draft for that chat, so that
 * it outlives the tab. A tab replaces only the entry that it was showing.
 */
export class Drafts extends Store<Record<string, Draft>> {
  /** For each chat whose latest changes are not stored yet, the draft that is. */
  readonly #behind = new Map<string, Draft>();

  constructor(signal: AbortSignal) {
    super({});
    addEventListener("storage", () => this.set({}), { signal });
    addEventListener("pagehide", () => this.#storeBeforeLeaving(), { signal });
    signal.addEventListener("abort", () => this.#storeBeforeLeaving());
  }

  /** This tab's draft. Without one of its own, it starts from the latest of any tab. */
  of(chatId: string): Draft {
    return this.state[chatId] ??= readOwn(chatId) ?? readListed(chatId).at(-1) ?? {};
  }

  /** Whether this tab has nothing typed in a chat, while another tab has, or had. */
  isOnlyElsewhere(chatId: string): boolean {
    return isEmpty(this.of(chatId)) && readListed(chatId).length > 0;
  }

  /** Makes the latest draft of another tab this tab's. */
  takeOver(chatId: string): void {
    this.#save(chatId, readListed(chatId).at(-1) ?? {});
  }

  /** Sets a box's text. `undefined` removes the box. */
  write(chatId: string, box: string, text: string | undefined): void {
    const { [box]: _previous, ...others } = this.of(chatId);
    this.#save(chatId, text === undefined ? others : { ...others, [box]: text });
  }

  /** The ids of a chat's questions that are being edited. */
  editsOf(chatId: string): string[] {
    return Object.keys(this.of(chatId)).filter((box) => box !== COMPOSER && !box.startsWith(FILES));
  }

  filesOf(chatId: string, box: string): FilePart[] {
    return JSON.parse(this.of(chatId)[FILES + box] ?? "[]");
  }

  /** Sets a box's files. One that is given twice is kept once. */
  writeFiles(chatId: string, box: string, files: FilePart[]): void {
    const distinct = [...new Map(files.map((file) => [file.fileId, file])).values()];
    this.write(chatId, FILES + box, files.length > 0 ? JSON.stringify(distinct) : undefined);
  }

  /** Puts text and files back into a box, before whatever has been put there since. */
  restore(chatId: string, box: string, text: string, files: FilePart[] = []): void {
    this.write(chatId, box, [text, this.of(chatId)[box]].filter(Boolean).join("\n\n"));
    this.writeFiles(chatId, box, [...files, ...this.filesOf(chatId, box)]);
  }

  /** Moves all of a chat's text and files into the new chat's composer, and tells whether there was any. */
  moveToNewChat(chatId: string): boolean {
    this.#store();
    const boxes = [this.of(chatId), ...readListed(chatId)].flatMap(Object.entries<string>);
    const texts = boxes.flatMap(([box, text]) => box.startsWith(FILES) ? [] : text);
    const files = boxes.flatMap(([box, json]) => box.startsWith(FILES) ? JSON.parse(json) : []);
    const text = [...new Set(texts)].join("\n\n");
    const hasAny = text !== "" || files.length > 0;
    if (hasAny) this.restore(NEW_CHAT, COMPOSER, text, files);
    this.discard(chatId);
    return hasAny;
  }

  /** Removes a chat's drafts, whichever tab they are from. */
  discard(chatId: string): void {
    keep("localStorage", storageKey(chatId), "");
    this.#save(chatId, {});
  }

  #save(chatId: string, draft: Draft): void {
    const wasStored = this.#behind.size === 0;
    if (!this.#behind.has(chatId)) this.#behind.set(chatId, this.of(chatId));
    this.state[chatId] = draft;
    if (Object.values(draft).every((text) => text.length <= MAX_STORED_AT_ONCE)) this.#store();
    else if (wasStored) setTimeout(() => this.#store(), STORE_DELAY_MS);
    this.set({});
  }

  #store(): void {
    for (const [chatId, previous] of this.#behind) {
      const draft = this.of(chatId);
      const replaced = [previous, draft].map((it) => JSON.stringify(it));
      const listed = readListed(chatId).filter((it) => !replaced.includes(JSON.stringify(it)));
      if (!isEmpty(draft)) listed.push(draft);
      keep("localStorage", storageKey(chatId), listed.length > 0 ? JSON.stringify(listed) : "");
      keep("sessionStorage", storageKey(chatId), isEmpty(draft) ? "" : JSON.stringify(draft));
    }
    this.#behind.clear();
  }

  /** Lists all that was typed here again, because a tab that started from it may have replaced it. */
  #storeBeforeLeaving(): void {
    for (const [chatId, draft] of Object.entries(this.state)) {
      if (readOwn(chatId) && !this.#behind.has(chatId)) this.#behind.set(chatId, draft);
    }
    this.#store();
  }
}

const storageKey = (chatId: string) => `drafts:${chatId}`;

const isEmpty = (draft: Draft) => Object.keys(draft).length === 0;

function readOwn(chatId: string): Draft | null {
  return JSON.parse(recall("sessionStorage", storageKey(chatId)) || "null");
}

/** Every tab's draft for a chat, the latest last. */
function readListed(chatId: string): Draft[] {
  return JSON.parse(recall("localStorage", storageKey(chatId)) || "[]");
}
