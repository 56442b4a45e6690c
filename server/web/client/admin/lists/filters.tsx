// The controls above a list. Each keeps its value in the address, so that every view has a link.
import { download } from "../../api/download.ts";
import { navigate, useAddress, withQuery } from "../../router.ts";
import { Select } from "../../ui/form.tsx";
import { Icon } from "../../ui/icon.tsx";
import { Menu } from "../../ui/menu.tsx";
import { SearchBox } from "../../ui/search_box.tsx";

interface FilterProps {
  /** The parameter of the address. */
  name: string;
  label: string;
}

const FORMATS = { CSV: "csv", "JSON Lines": "jsonl" };

/** The value of a filter; `""` when it is not set. */
export function useFilter(name: string): string {
  return useAddress().searchParams.get(name) ?? "";
}

/** Changes filters, and returns to the first page. */
export function setFilters(change: Record<string, string>): void {
  navigate(withQuery({ ...change, page: "" }), { replace: true });
}

/** `path` with the address's filters, except the page and those in `without`. */
export function withFilters(path: string, ...without: string[]): string {
  const query = new URLSearchParams(location.search);
  for (const name of ["page", ...without]) query.delete(name);
  return `${path}?${query}`;
}

export function TextFilter({ name, label }: FilterProps) {
  return (
    <SearchBox
      label={label}
      value={useFilter(name)}
      onSearch={(text) => setFilters({ [name]: text })}
    />
  );
}

/** One of `options`, which are labels by value, or else any. */
export function ChoiceFilter(
  { name, label, options }: FilterProps & { options: Record<string, string> },
) {
  const value = useFilter(name);
  const known: Record<string, string> = { "": "Any", ...options };
  const all = Object.hasOwn(known, value) ? known : { ...known, [value]: value };
  return (
    <Select
      label={label}
      value={value}
      onChange={({ currentTarget }) => setFilters({ [name]: currentTarget.value })}
    >
      {Object.entries(all).map(([value, text]) => <option key={value} value={value}>{text}
      </option>)}
    </Select>
  );
}

/** Saves all that passes the filters, from the list's route. */
export function DownloadMenu({ path }: { path: string }) {
  const pathOf = (format: string) => `${withFilters(path)}&format=${format}`;
  return <DownloadChoices label="Download" choices={FORMATS} pathOf={pathOf} />;
}

interface DownloadChoicesProps {
  label: string;
  /** The value of each choice, by its label. */
  choices: Record<string, string>;
  pathOf(value: string): string;
}

/** A menu of files to save. */
export function DownloadChoices({ label, choices, pathOf }: DownloadChoicesProps) {
  return (
    <Menu
      label={label}
      buttonClass="button"
      items={Object.entries(choices).map(([label, value]) => ({
        label,
        icon: "download",
        onSelect: () => download(pathOf(value)),
      }))}
    >
      <Icon name="download" />
      {label}
    </Menu>
  );
}
