import { useState } from "preact/hooks";
import type { FileStorage, UploadedFile } from "../../../api/files.ts";
import { request } from "../api/http.ts";
import { useResource } from "../api/use_resource.ts";
import { FileChip } from "../chat/attachments/file_chip.tsx";
import { formatBytes, formatNumber, formatTime } from "../format.ts";
import { CloseRow, FormDialog } from "../ui/dialog.tsx";
import { IconButton } from "../ui/icon.tsx";
import { Loaded } from "../ui/states.tsx";
import { useFocusWithin } from "../ui/use_focus_within.ts";

/** The user's files, and how much of their storage those take. */
export function OwnFiles({ onClose }: { onClose(): void }) {
  const storage = useResource<FileStorage>("/api/files");
  const [chosen, choose] = useState<UploadedFile>();
  return (
    <div ref={useFocusWithin(storage.data)} class="form">
      <Loaded resource={storage}>
        {({ usedBytes, limitBytes, count, files }) => (
          <div class="storage">
            <p>
              {formatBytes(usedBytes)} of {formatBytes(limitBytes)} used.{" "}
              {count > files.length && `These are the largest of ${formatNumber(count)} files.`}
            </p>
            <progress aria-label="Storage used" value={usedBytes} max={limitBytes} />
            {files.map((file) => (
              <FileChip
                key={file.id}
                file={{ name: file.name, size: file.size }}
                href={`/api/files/${file.id}`}
                actions={
                  <IconButton
                    icon="trash"
                    label={`Delete ${file.name}`}
                    onClick={() => choose(file)}
                  />
                }
              >
                <small>
                  {file.expiresAt
                    ? `Not sent. Expires ${formatTime(file.expiresAt)}`
                    : formatTime(file.createdAt)}
                </small>
                {file.textBytes > file.size && (
                  <small>Its text takes {formatBytes(file.textBytes)}.</small>
                )}
              </FileChip>
            ))}
          </div>
        )}
      </Loaded>
      <CloseRow onClose={onClose} />
      {chosen && (
        <FormDialog
          title="Delete this file?"
          submitLabel="Delete"
          danger
          onSubmit={() => request("DELETE", `/api/files/${chosen.id}`).finally(storage.reload)}
          onClose={() => choose(undefined)}
        >
          <p>
            Neither you nor a model can read “<bdi>{chosen.name}</bdi>” afterwards. Administrators
            can still read what a model was given of it.
          </p>
        </FormDialog>
      )}
    </div>
  );
}
