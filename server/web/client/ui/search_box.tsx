import type { Ref } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Icon } from "./icon.tsx";

interface SearchBoxProps {
  label: string;
  value: string;
  /** Called once typing pauses. */
  onSearch(value: string): void;
  inputRef?: Ref<HTMLInputElement>;
}

const PAUSE_MS = 180;

export function SearchBox({ label, value, onSearch, inputRef }: SearchBoxProps) {
  const [typed, setTyped] = useState(value);

  useEffect(() => setTyped((typed) => typed.trim() === value ? typed : value), [value]);

  useEffect(() => {
    if (typed.trim() === value) return;
    const timer = setTimeout(() => onSearch(typed.trim()), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);

  return (
    <div class="search-box">
      <Icon name="search" />
      <input
        ref={inputRef}
        type="search"
        aria-label={label}
        placeholder={label}
        maxLength={200}
        value={typed}
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
    </div>
  );
}
