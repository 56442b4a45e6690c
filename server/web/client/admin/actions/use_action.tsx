import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { FormDialog } from "../../ui/dialog.tsx";
import { type Values } from "../../ui/form.tsx";
import type { MenuItem } from "../../ui/menu.tsx";
import { Notice } from "../../ui/states.tsx";
import type { UserAction } from "./user_action.ts";

interface ActionRunner {
  begin(action: UserAction): void;
  /** Items of a menu that begin these actions. */
  menuItems(actions: UserAction[]): MenuItem[];
  /** The open dialog, and what the last action did. */
  view: ComponentChildren;
}

/** Runs an administrator's actions. */
export function useAction(onDone: () => void): ActionRunner {
  const [action, setAction] = useState<UserAction>();
  const [outcome, setOutcome] = useState("");

  function begin(action: UserAction) {
    setOutcome("");
    setAction(action);
  }

  async function run(values: Values) {
    setOutcome(await action!.run(values));
    onDone();
  }

  const view = (
    <>
      {outcome && <Notice icon="check" role="status">{outcome}</Notice>}
      {action && (
        <FormDialog
          title={action.title}
          submitLabel={action.label}
          danger={action.danger}
          onSubmit={run}
          onClose={() => setAction(undefined)}
        >
          {action.body}
        </FormDialog>
      )}
    </>
  );
  const menuItems = (actions: UserAction[]) =>
    actions.map((action) => ({ ...action, onSelect: () => begin(action) }));
  return { begin, menuItems, view };
}
