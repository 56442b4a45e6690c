import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { request } from "../api/http.ts";
import type { Resource } from "../api/use_resource.ts";
import { FormDialog } from "./dialog.tsx";
import { Loaded } from "./states.tsx";

/** Where a list's items come from, and the route under which they are revoked, if they can be. */
export interface Revocables<Item> {
  items: Resource<Item[]>;
  revokeAt: string | undefined;
}

interface RevocableListProps<Item> extends Revocables<Item> {
  /** What the items are called, such as "Keys", and what one is, such as "key". */
  label: string;
  noun: string;
  nameOf(item: Item): string;
  /** The sentence that says what revoking an item does. */
  consequence(name: ComponentChildren): ComponentChildren;
  children(item: Item): ComponentChildren;
}

/** A list whose items can each be revoked, after a dialog. */
export function RevocableList<Item extends { id: string }>(props: RevocableListProps<Item>) {
  const { items, revokeAt, label, noun, nameOf, consequence, children } = props;
  const [chosen, choose] = useState<Item>();

  const row = (item: Item) => (
    <li key={item.id}>
      {children(item)}
      {revokeAt && (
        <button
          type="button"
          class="button small"
          aria-label={`Revoke ${nameOf(item)}`}
          onClick={() => choose(item)}
        >
          Revoke
        </button>
      )}
    </li>
  );

  return (
    <>
      <Loaded resource={items}>
        {(all) =>
          all.length === 0
            ? <small>No {label.toLowerCase()}.</small>
            : <ul class="items" aria-label={label}>{all.map(row)}</ul>}
      </Loaded>
      {chosen && (
        <FormDialog
          title={`Revoke this ${noun}?`}
          submitLabel="Revoke"
          danger
          onSubmit={() => request("DELETE", `${revokeAt}/${chosen.id}`).finally(items.reload)}
          onClose={() => choose(undefined)}
        >
          <p>{consequence(<bdi>{nameOf(chosen)}</bdi>)} This cannot be undone.</p>
        </FormDialog>
      )}
    </>
  );
}
