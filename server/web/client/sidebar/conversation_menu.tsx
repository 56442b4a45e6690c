import { useState } from "preact/hooks";
import type { Conversation } from "../../../api/conversations.ts";
import { download } from "../api/download.ts";
import { ShareDialog } from "../lazy/stand_ins.tsx";
import { navigate } from "../router.ts";
import { useSession } from "../session.ts";
import { useSelected } from "../store.ts";
import { FormDialog } from "../ui/dialog.tsx";
import { Field } from "../ui/form.tsx";
import { Menu } from "../ui/menu.tsx";

interface DialogProps {
  conversation: Conversation;
  onClose(): void;
}

/** What can be done with a conversation as a whole. */
export function ConversationMenu(
  { conversation, ...button }: { conversation: Conversation; label: string; tabIndex?: number },
) {
  const [dialog, setDialog] = useState<"rename" | "share" | "delete">();
  const canShare = useSelected(useSession().status, ({ sharing }) => sharing !== false);
  const close = () => setDialog(undefined);

  const exportAs = (format: string) => () =>
    download(`/api/conversations/${conversation.id}/export?format=${format}`);

  return (
    <>
      <Menu
        {...button}
        items={[
          { label: "Rename", icon: "pencil", onSelect: () => setDialog("rename") },
          canShare && { label: "Share", icon: "link", onSelect: () => setDialog("share") },
          { label: "Export as Markdown", icon: "download", onSelect: exportAs("markdown") },
          { label: "Export as JSON", icon: "download", onSelect: exportAs("json") },
          {
            label: "Delete",
            icon: "trash",
            danger: true,
            divided: true,
            onSelect: () => setDialog("delete"),
          },
        ]}
      />
      {dialog === "rename" && <RenameDialog conversation={conversation} onClose={close} />}
      {dialog === "share" && <ShareDialog id={conversation.id} onClose={close} />}
      {dialog === "delete" && <DeleteDialog conversation={conversation} onClose={close} />}
    </>
  );
}

function RenameDialog({ conversation, onClose }: DialogProps) {
  const { conversations } = useSession();
  return (
    <FormDialog
      title="Rename conversation"
      submitLabel="Rename"
      onSubmit={(values) => conversations.rename(conversation, values("title").trim())}
      onClose={onClose}
    >
      <Field label="Title" name="title" defaultValue={conversation.title} autocomplete="off" />
    </FormDialog>
  );
}

function DeleteDialog({ conversation, onClose }: DialogProps) {
  const { conversations, drafts, outbox } = useSession();

  async function remove() {
    await conversations.delete(conversation.id);
    drafts.discard(conversation.id);
    outbox.remove(conversation.id);
    if (location.pathname === `/c/${conversation.id}`) navigate("/", { replace: true });
  }

  return (
    <FormDialog
      title="Delete conversation?"
      submitLabel="Delete"
      danger
      onSubmit={remove}
      onClose={onClose}
    >
      <p>
        You will no longer be able to open <b>{conversation.title}</b>. Administrators still can.
      </p>
    </FormDialog>
  );
}
