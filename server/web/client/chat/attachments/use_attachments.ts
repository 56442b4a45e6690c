import type { FilePart } from "../../../../api/messages.ts";
import type { ModelOffer } from "../../../../api/models.ts";
import { isImage } from "../../../../files/parts.ts";
import { useSession } from "../../session.ts";
import { useStore } from "../../store.ts";
import type { Box, Upload } from "./uploads.ts";

/** The files of a box that a question is written in. */
export interface Attachments {
  to: Box;
  files: FilePart[];
  pending: Upload[];
  /** The model that they would go to. */
  model: ModelOffer | undefined;
  /** Whether sending now would leave none of them behind. */
  isReady: boolean;
  /** Empties the box of its files, and gives them. */
  take(): FilePart[];
  /** Attaches the files that are pasted into the box's form. */
  onPaste(event: ClipboardEvent): void;
}

/** The files of a box in the conversation with this id. */
export function useAttachments(to: Box, conversationId: string): Attachments {
  const { drafts, models, uploads } = useSession();
  useStore(drafts);
  useStore(uploads);
  const { offers } = useStore(models);
  const model = offers?.find(({ id }) => id === models.chosenFor(conversationId));
  const files = drafts.filesOf(to.chatId, to.box);
  const pending = uploads.of(to);
  return {
    to,
    files,
    pending,
    model,
    isReady: pending.length === 0 && !(model?.images === false && files.some(isImage)),
    take() {
      for (const { fileId } of files) uploads.unsent.delete(fileId);
      drafts.writeFiles(to.chatId, to.box, []);
      return files;
    },
    onPaste(event) {
      const { files, types } = event.clipboardData!;
      // Office programs put a picture of the copied text beside it, and the text is what is meant.
      if (files.length === 0 || (types.includes("text/html") && types.includes("text/plain"))) {
        return;
      }
      event.preventDefault();
      uploads.add(to, files);
    },
  };
}
