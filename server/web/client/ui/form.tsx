import type { ComponentChildren, ComponentProps } from "preact";
import { useId, useState } from "preact/hooks";
import { messageOf } from "../api/http.ts";
import { Notice } from "./states.tsx";

/** Gives the value of a form's field by its name: `""` for a box that is not ticked. */
export type Values = (name: string) => string;

export interface FormProps {
  /** What it throws is shown in the form, which keeps what was typed. */
  onSubmit(values: Values): Promise<unknown>;
  submitLabel: string;
  danger?: boolean;
  onCancel?(): void;
  children: ComponentChildren;
}

export function Form({ onSubmit, submitLabel, danger, onCancel, children }: FormProps) {
  const [{ busy, error }, setState] = useState({ busy: false, error: "" });

  async function submit(event: SubmitEvent) {
    event.preventDefault();
    if (busy) return;
    const data = new FormData(event.currentTarget as HTMLFormElement);
    setState({ busy: true, error: "" });
    const error = await onSubmit((name) => String(data.get(name) ?? "")).then(() => "", messageOf);
    setState({ busy: false, error });
  }

  return (
    <form class="form" onSubmit={submit}>
      {children}
      {error && <Notice tone="danger" role="alert">{error}</Notice>}
      <div class="form-actions">
        {onCancel && <button type="button" class="button" onClick={onCancel}>Cancel</button>}
        <button
          type="submit"
          class={`button ${danger ? "danger" : "primary"}`}
          aria-disabled={busy}
        >
          {submitLabel}
        </button>
      </div>
    </form>
  );
}

type FieldProps = ComponentProps<"input"> & { label: string; hint?: string };

export function Field({ label, hint, ...input }: FieldProps) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <input id={id} aria-describedby={hint && `${id}-hint`} required {...input} />
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

export function NewPasswordField({ label }: { label: string }) {
  return (
    <Field
      label={label}
      name="password"
      type="password"
      autocomplete="new-password"
      minLength={8}
      hint="At least 8 characters."
    />
  );
}

export function Checkbox({ name, label, hint }: { name: string; label: string; hint: string }) {
  return (
    <label class="checkbox">
      <input type="checkbox" name={name} />
      <span>
        {label} <small>{hint}</small>
      </span>
    </label>
  );
}
