import type { ComponentType } from "preact";
import { useState } from "preact/hooks";
import { messageOf } from "../api/http.ts";
import { formatCompact } from "../format.ts";
import {
  FilesDialog,
  InstructionsDialog,
  KeysDialog,
  LinksDialog,
  PasswordDialog,
  UsageDialog,
} from "../lazy/stand_ins.tsx";
import { useSession } from "../session.ts";
import { useStore } from "../store.ts";
import { Icon, type IconName } from "../ui/icon.tsx";
import { Menu, type MenuItem } from "../ui/menu.tsx";
import { Notice } from "../ui/states.tsx";
import { signOut } from "./login.ts";
import { applyTheme, currentTheme, type Theme } from "./theme.ts";

type AccountDialog = ComponentType<{ onClose(): void }>;

/** Who is signed in and how much of their quota is used, with their settings behind it. */
export function AccountMenu() {
  const { me, status } = useSession();
  const { hasPassword = false, dailyTokens, tokensToday = 0 } = useStore(status);
  const [theme, setTheme] = useState(currentTheme);
  const [Dialog, setDialog] = useState<AccountDialog>();
  const [error, setError] = useState("");
  const name = me.displayName || me.username;

  const opens = (dialog: AccountDialog) => () => setDialog(() => dialog);
  const themeItem = (choice: Theme, label: string, icon: IconName): MenuItem => ({
    label,
    icon,
    checked: theme === choice,
    onSelect() {
      applyTheme(choice);
      setTheme(choice);
    },
  });

  return (
    <>
      {error && <Notice tone="danger" role="alert">You are still signed in. {error}</Notice>}
      <Menu
        label="Account"
        buttonClass="menu-button"
        items={[
          themeItem("", "System theme", "screen"),
          themeItem("light", "Light", "sun"),
          themeItem("dark", "Dark", "moon"),
          { label: "Usage", icon: "gauge", divided: true, onSelect: opens(UsageDialog) },
          { label: "Files", icon: "file", onSelect: opens(FilesDialog) },
          { label: "Keys", icon: "key", onSelect: opens(KeysDialog) },
          { label: "Instructions", icon: "chat", onSelect: opens(InstructionsDialog) },
          { label: "Shared links", icon: "link", onSelect: opens(LinksDialog) },
          hasPassword && {
            label: "Change password",
            icon: "pencil",
            onSelect: opens(PasswordDialog),
          },
          {
            label: "Sign out",
            icon: "leave",
            onSelect: () => signOut().catch((error) => setError(messageOf(error))),
          },
        ]}
      >
        <span class="visually-hidden">Account:</span>
        <span class="avatar" aria-hidden="true">{[...name][0]}</span>
        <span class="account-name">
          {name}
          <small>
            {typeof dailyTokens === "number"
              ? `${formatCompact(tokensToday)} of ${formatCompact(dailyTokens)} tokens today`
              : me.email}
          </small>
        </span>
        <Icon name="more" />
      </Menu>
      {Dialog && <Dialog onClose={() => setDialog(undefined)} />}
    </>
  );
}
