// Stands in for the screens of occasional.ts, which are fetched on first use.
import type { ComponentType } from "preact";
import type * as Screens from "./occasional.ts";
import { onFirstUse } from "./on_first_use.ts";
import { Dialog } from "./ui/dialog.tsx";
import { NotLoaded } from "./ui/states.tsx";
import { TopBar } from "./ui/top_bar.tsx";

export const useScreens = onFirstUse(() => import("./occasional.ts"));

export const FilesDialog = dialog("Your files", (all) => all.OwnFiles);
export const InstructionsDialog = dialog("Standing instructions", (all) => all.InstructionsForm);
export const LinksDialog = dialog("Your shared links", (all) => all.OwnLinks);
export const PasswordDialog = dialog("Change password", (all) => all.PasswordForm);
export const ShareDialog = dialog("Share a copy", (all) => all.ShareForm);
export const UsageDialog = dialog("Your usage", (all) => all.OwnUsageFigures);

/** The copy that a shared link leads to. */
export function SharedRoute({ token }: { token: string }) {
  const { SharedCopy, failed } = useScreens();
  if (SharedCopy) return <SharedCopy key={token} token={token} />;
  return (
    <>
      <TopBar screen="Shared copy" />
      <NotLoaded failed={failed} />
    </>
  );
}

/** Makes a dialog that opens at once, and shows its content when that has come. */
function dialog<Props extends { onClose(): void }>(
  title: string,
  pick: (screens: Partial<typeof Screens>) => ComponentType<Props> | undefined,
): ComponentType<Props> {
  return function OccasionalDialog(props) {
    const { failed, ...screens } = useScreens();
    const Content = pick(screens);
    return (
      <Dialog title={title} onClose={props.onClose}>
        {Content ? <Content {...props} /> : <NotLoaded failed={failed} />}
      </Dialog>
    );
  };
}
