import type { Ref } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Account } from "../../../../api/accounts.ts";
import type { Page, PersonDetail } from "../../../../api/admin.ts";
import { useResource } from "../../api/use_resource.ts";
import { formatProvider } from "../../format.ts";
import { useAddress } from "../../router.ts";
import { IconButton } from "../../ui/icon.tsx";
import { SearchBox } from "../../ui/search_box.tsx";
import { setFilters, useFilter } from "./filters.tsx";

interface PersonFilterProps {
  /** The parameter of the address that holds the person's id. */
  name: string;
  label: string;
  /** A parameter that holds what is typed, where the list can be filtered by that alone. */
  textName?: string;
}

const MAX_OFFERED = 6;

/** Singles out one person: it offers those whose names match what is typed. */
export function PersonFilter({ name, label, textName }: PersonFilterProps) {
  const id = useFilter(name);
  const { searchParams } = useAddress();
  const [ownText, setOwnText] = useState("");
  const text = textName ? searchParams.get(textName) ?? "" : ownText;
  const setText = (text: string) => textName ? setFilters({ [textName]: text }) : setOwnText(text);

  // Choosing replaces the control that has the focus, so the one that takes its place gets it.
  const isChoosing = useRef(false);
  const box = useRef<HTMLInputElement>(null);
  const chosen = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (isChoosing.current) (id ? chosen : box).current?.focus();
    isChoosing.current = false;
  }, [id]);

  function choose(id: string) {
    isChoosing.current = true;
    setText("");
    setFilters({ [name]: id });
  }

  if (id) {
    return <Chosen key={id} id={id} label={label} frame={chosen} onClear={() => choose("")} />;
  }
  return (
    <>
      <SearchBox label={label} value={text} inputRef={box} onSearch={setText} />
      {text && <Matches text={text} onChoose={choose} />}
    </>
  );
}

function Matches({ text, onChoose }: { text: string; onChoose(id: string): void }) {
  const query = new URLSearchParams({ username: text });
  const { data, error } = useResource<Page<Account>>(`/api/admin/users?${query}`);
  return (
    <div class="matches" role="group" aria-label="Matching people">
      <small role="status">
        {error ?? (data?.total === 0 ? "Nobody has that name." : "Show only")}
      </small>
      {data?.total === 0 && <a href="/admin/audit?action=account.erased">See who was erased</a>}
      {data?.rows.slice(0, MAX_OFFERED).map(({ id, username, email, authProvider }) => (
        <button
          key={id}
          type="button"
          class="button small"
          onClick={() => onChoose(id)}
        >
          <bdi>{username}</bdi>
          <small>{email || formatProvider(authProvider)}</small>
        </button>
      ))}
      {data && data.total > MAX_OFFERED && <small>Type more to see the others.</small>}
    </div>
  );
}

interface ChosenProps {
  id: string;
  label: string;
  frame: Ref<HTMLDivElement>;
  onClear(): void;
}

function Chosen({ id, label, frame, onClear }: ChosenProps) {
  const { data, error } = useResource<PersonDetail>(`/api/admin/users/${encodeURIComponent(id)}`);
  return (
    <div ref={frame} tabIndex={-1} class="chosen" role="group" aria-label={label}>
      <span>
        <small>{label}</small>{" "}
        <a href={`/admin/users/${id}`} dir="auto">{data?.account.username ?? (error && id)}</a>{" "}
        {data && <small>{formatProvider(data.account.authProvider)}</small>}
      </span>
      <IconButton icon="close" label="Show everyone" onClick={onClear} />
    </div>
  );
}
