import type { OwnShare } from "../../../api/shares.ts";
import { useResource } from "../api/use_resource.ts";
import { useSession } from "../session.ts";
import { useStore } from "../store.ts";
import { CloseRow } from "../ui/dialog.tsx";
import { Notice } from "../ui/states.tsx";
import { useFocusWithin } from "../ui/use_focus_within.ts";
import { LinkList } from "./link_list.tsx";

const PATH = "/api/me/shares";

/** The links that the user has made. */
export function OwnLinks({ onClose }: { onClose(): void }) {
  const links = useResource<OwnShare[]>(PATH);
  const { sharing } = useStore(useSession().status);
  return (
    <div ref={useFocusWithin(links.data)} class="form">
      {sharing === false
        ? <Notice>Sharing is turned off on this server, so no link opens.</Notice>
        : <p>To make one, choose Share in a conversation's menu.</p>}
      <LinkList items={links} revokeAt={PATH} />
      <CloseRow onClose={onClose} />
    </div>
  );
}
