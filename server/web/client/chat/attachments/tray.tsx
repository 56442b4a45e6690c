import type { FilePreview } from "../../../../api/files.ts";
import type { FilePart, TreeMessage } from "../../../../api/messages.ts";
import { isImage } from "../../../../files/parts.ts";
import { useResource } from "../../api/use_resource.ts";
import { formatKind, formatNumber } from "../../format.ts";
import { useOccasional } from "../../lazy/stand_ins.tsx";
import { useSession } from "../../session.ts";
import { IconButton } from "../../ui/icon.tsx";
import { describeOutlook } from "../hidden_values.tsx";
import { FileChip } from "./file_chip.tsx";
import type { DraftQuestion } from "./forecast.ts";
import type { Upload } from "./uploads.ts";
import type { Attachments } from "./use_attachments.ts";

interface TrayProps {
  attachments: Attachments;
  conversationId: string;
  text: string;
  /** The messages that the question will follow. */
  earlier: TreeMessage[];
}

/** The files of a question that is being written, each with what will become of it. */
export function Tray({ attachments, conversationId, text, earlier }: TrayProps) {
  const { uploads } = useSession();
  const { to, files, pending, model } = attachments;
  if (files.length + pending.length === 0) return null;
  return (
    <div
      class="files tray"
      role="group"
      aria-label="Attached files"
      // Each button here removes itself, and would take the focus with it.
      onClick={({ currentTarget }) =>
        currentTarget.closest("form")?.querySelector("textarea")?.focus()}
    >
      {/* Uploads hold up sending, so they come first, where even a full tray shows them. */}
      {pending.map((upload) => <Pending key={upload} upload={upload} />)}
      {files.map((file) => (
        <Attached
          key={file.fileId}
          {...{ file, conversationId }}
          question={model && { model, earlier, text, files }}
          onRemove={() => uploads.detach(to, file.fileId)}
        />
      ))}
    </div>
  );
}

interface AttachedProps {
  file: FilePart;
  conversationId: string;
  /** `undefined` until the models are known. */
  question: DraftQuestion | undefined;
  onRemove(): void;
}

function Attached({ file, conversationId, question, onRemove }: AttachedProps) {
  const { forecast, failed } = useOccasional();
  const warning = question &&
    (isImage(file) && !question.model.images
      ? `${question.model.label} takes no images. Remove this one, or choose another model.`
      : failed
      ? "Reload the page to see how much of it will be read."
      : forecast?.(question, file));
  const path = `/api/files/${file.fileId}`;
  const { data, error, status } = useResource<FilePreview>(
    `${path}/preview?conversationId=${conversationId}`,
  );
  const hidden = Object.entries(data?.hidden ?? {})
    .map(([kind, count]) => `${formatKind(kind)} (${formatNumber(count)})`).join(", ");
  return (
    <FileChip
      file={file}
      picture={isImage(file) && path}
      actions={<IconButton icon="close" label={`Remove ${file.name}`} onClick={onRemove} />}
    >
      {status === 404 && (
        <small class="danger">This file was deleted or has expired. Attach it again.</small>
      )}
      {error && status !== 404 && <small>What will be hidden in it could not be checked.</small>}
      {warning && <small class="warning">{warning}</small>}
      {data && hidden && (
        <small class={data.blocked ? "danger" : "accent"}>{describeOutlook(data)} {hidden}</small>
      )}
      {isImage(file) && !warning && <small>Nothing in an image is hidden from the model.</small>}
    </FileChip>
  );
}

function Pending({ upload }: { upload: Upload }) {
  const { uploads } = useSession();
  const { file, sent, trouble, error } = upload;
  return (
    <FileChip
      file={file}
      actions={
        <>
          {error && (
            <IconButton
              icon="retry"
              label={`Retry ${file.name}`}
              onClick={() => uploads.retry(upload)}
            />
          )}
          <IconButton
            icon="close"
            label={`${error ? "Remove" : "Cancel"} ${file.name}`}
            onClick={() => uploads.remove(upload)}
          />
        </>
      }
    >
      {error
        ? <small class="danger">{error} Remove it to send your message.</small>
        : trouble
        ? <small class="warning">{trouble} Trying again…</small>
        : sent < 1
        ? <progress aria-label={`Uploading ${file.name}`} value={sent} />
        : <small>Reading…</small>}
    </FileChip>
  );
}
