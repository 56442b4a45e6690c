import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useAddress } from "../../router.ts";
import { Field } from "../../ui/form.tsx";
import { setFilters, useFilter } from "./filters.tsx";

/** Two UTC days, both included. */
export type DayRange = Record<"from" | "to", string>;

/** The first and the last day. With `defaults`, neither can be left empty. */
export function DateRangeFilter({ defaults }: { defaults?: DayRange }) {
  return (
    <div class="date-range">
      <DateFilter name="from" label="From (UTC)" fallback={defaults?.from} />
      <DateFilter name="to" label="To (UTC)" fallback={defaults?.to} />
    </div>
  );
}

interface DateFilterProps {
  name: keyof DayRange;
  label: string;
  /** The day that applies while the address names none. */
  fallback: string | undefined;
}

/** While the field holds no date, record.css hides the results, which are those of an earlier date. */
function DateFilter({ name, label, fallback = "" }: DateFilterProps) {
  const value = useFilter(name) || fallback;
  const input = useRef<HTMLInputElement>(null);
  const [isWrong, setWrong] = useState(false);

  useLayoutEffect(() => {
    const field = input.current!;
    // Setting the same date again would end the typing of its year.
    if (field.value !== value || field.validity.badInput) field.value = value;
    setWrong(false);
  }, [useAddress()]);

  function apply() {
    const { validity, value: typed } = input.current!;
    setWrong(!validity.valid);
    if (validity.valid && typed !== value) setFilters({ [name]: typed });
  }

  return (
    <Field
      label={label}
      type="date"
      required={fallback !== ""}
      min="2000-01-01"
      max="9999-12-31"
      ref={input}
      problem={isWrong ? "Type a day that exists, from 2000 on." : undefined}
      onInput={apply}
      // A date that is only begun, or only partly cleared, fires no input event.
      onKeyUp={apply}
    />
  );
}
