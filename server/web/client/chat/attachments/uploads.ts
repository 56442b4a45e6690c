import { MAX_FILE_BYTES, MAX_FILES } from "../../../../files/limits.ts";
import { toFilePart } from "../../../../files/parts.ts";
import { messageOf, request } from "../../api/http.ts";
import { keepTrying } from "../../api/keep_trying.ts";
import { upload } from "../../api/upload.ts";
import { formatBytes } from "../../format.ts";
import { Store } from "../../store.ts";
import type { Drafts } from "../state/drafts.ts";
import { guardLeaving } from "../state/keep.ts";

/** One of a chat's boxes. */
export interface Box {
  chatId: string;
  box: string;
}

/** A file that the user has chosen for a box, and that the server does not have. */
export interface Upload extends Box {
  file: File;
  /** The share of it that is sent, from 0 to 1. */
  sent: number;
  /** Why it is being tried again. */
  trouble?: string;
  /** Why it is not being uploaded. */
  error?: string;
  controller: AbortController;
}

/** Gets files to the server one by one, whichever screen is shown, and then into their drafts. */
export class Uploads extends Store<{ all: Upload[] }> {
  /** The files that were uploaded here and are in no message, which nothing else can need. */
  readonly unsent = new Set<string>();
  #queue = Promise.resolve();

  constructor(private readonly drafts: Drafts) {
    super({ all: [] });
  }

  of({ chatId, box }: Box): Upload[] {
    return this.state.all.filter((upload) => upload.chatId === chatId && upload.box === box);
  }

  add(to: Box, files: Iterable<File>): void {
    for (const file of files) {
      const count = this.drafts.filesOf(to.chatId, to.box).length +
        this.of(to).filter(({ error }) => !error).length;
      const upload: Upload = { ...to, file, sent: 0, controller: new AbortController() };
      if (count >= MAX_FILES) upload.error = `A message can have at most ${MAX_FILES} files.`;
      else if (file.size > MAX_FILE_BYTES) {
        upload.error = `This file is over the limit of ${formatBytes(MAX_FILE_BYTES)}.`;
      } else this.#queue = this.#queue.then(() => this.#send(upload));
      this.#list([...this.state.all, upload]);
    }
  }

  retry(upload: Upload): void {
    this.remove(upload);
    this.add({ chatId: upload.chatId, box: upload.box }, [upload.file]);
  }

  remove(upload: Upload): void {
    upload.controller.abort();
    this.#list(this.state.all.filter((other) => other !== upload));
  }

  /** Takes an uploaded file out of a draft. */
  detach({ chatId, box }: Box, id: string): void {
    const others = this.drafts.filesOf(chatId, box).filter(({ fileId }) => fileId !== id);
    this.drafts.writeFiles(chatId, box, others);
    // If this fails, the file expires by itself.
    if (this.unsent.delete(id)) request("DELETE", `/api/files/${id}`).catch(() => {});
  }

  async #send(item: Upload): Promise<void> {
    const { chatId, box, file, controller: { signal } } = item;
    const update = (change: Partial<Upload>) => {
      Object.assign(item, change);
      this.#list([...this.state.all]);
    };
    const attempt = async () => {
      // A folder, or a file that has changed since it was chosen, would look like a bad connection.
      await file.slice(0, 1).arrayBuffer().catch(() => {
        throw new Error("This cannot be opened. It may be a folder, or have been moved.");
      });
      signal.throwIfAborted();
      return upload(file, signal, (sent) => update({ sent, trouble: "" }));
    };
    try {
      const onTrouble = (trouble: string) => update({ trouble });
      const stored = await keepTrying(attempt, { signal, onTrouble, mayBeSlow: true });
      this.unsent.add(stored.id);
      this.drafts.writeFiles(chatId, box, [
        ...this.drafts.filesOf(chatId, box),
        toFilePart(stored),
      ]);
      this.remove(item);
    } catch (error) {
      update({ error: messageOf(error) });
    }
  }

  #list(all: Upload[]): void {
    guardLeaving("uploads", all.some(({ error }) => !error));
    this.set({ all });
  }
}
