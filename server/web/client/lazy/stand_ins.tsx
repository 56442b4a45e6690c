// Each of these stands in for a component whose code is fetched on first use.
import type { ComponentProps, ComponentType } from "preact";
import type { ScreenName } from "../router.ts";
import { Dialog } from "../ui/dialog.tsx";
import { Failed, Loading, Notice } from "../ui/states.tsx";
import { TopBar } from "../ui/top_bar.tsx";
import type * as Occasional from "./occasional.ts";
import { onFirstUse } from "./on_first_use.ts";

export const useOccasional = onFirstUse(() => import("./occasional.ts"));
const useAdmin = onFirstUse(() => import("../admin/admin.tsx"));

export const FilesDialog = dialog("Your files", (all) => all.OwnFiles);
export const InstructionsDialog = dialog("Standing instructions", (all) => all.InstructionsForm);
export const KeysDialog = dialog("Your keys", (all) => all.OwnKeys);
export const LinksDialog = dialog("Your shared links", (all) => all.OwnLinks);
export const PasswordDialog = dialog("Change password", (all) => all.PasswordForm);
export const ShareDialog = dialog("Share a copy", (all) => all.ShareForm);
export const ToolsDialog = dialog("Tools", (all) => all.ServerList);
export const UsageDialog = dialog("Your usage", (all) => all.OwnUsageFigures);

export function AdminRoute() {
  const { Admin, failed } = useAdmin();
  return Admin ? <Admin /> : <ScreenNotLoaded screen="Administration" failed={failed} />;
}

export function SharedRoute({ token }: { token: string }) {
  const { SharedCopy, failed } = useOccasional();
  if (SharedCopy) return <SharedCopy key={token} token={token} />;
  return <ScreenNotLoaded screen="Shared copy" failed={failed} />;
}

export function WaitingCall(props: ComponentProps<typeof Occasional.ApprovalCard>) {
  const { ApprovalCard, failed } = useOccasional();
  if (ApprovalCard) return <ApprovalCard {...props} />;
  if (!failed) return null;
  return (
    <Notice tone="danger" role="alert" actions={{ Reload: reload }}>
      A tool call is waiting, but did not load.
    </Notice>
  );
}

/** Makes a dialog that opens at once, and shows its content when that has come. */
function dialog<Props extends { onClose(): void }>(
  title: string,
  pick: (all: Partial<typeof Occasional>) => ComponentType<Props> | undefined,
): ComponentType<Props> {
  return function OccasionalDialog(props) {
    const { failed, ...all } = useOccasional();
    const Content = pick(all);
    return (
      <Dialog title={title} onClose={props.onClose}>
        {Content ? <Content {...props} /> : <NotLoaded failed={failed} />}
      </Dialog>
    );
  };
}

function ScreenNotLoaded({ screen, failed }: { screen: ScreenName; failed: boolean }) {
  return (
    <>
      <TopBar screen={screen} />
      <NotLoaded failed={failed} />
    </>
  );
}

function NotLoaded({ failed }: { failed: boolean }) {
  return failed ? <Failed message="Check your connection." onRetry={reload} /> : <Loading />;
}

/** A browser tries a failed import again only after a reload. */
function reload(): void {
  location.reload();
}
