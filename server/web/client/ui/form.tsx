import { type ComponentChildren, type ComponentProps, createContext } from "preact";
import { useContext, useId, useState } from "preact/hooks";
import { ApiError, messageOf } from "../api/http.ts";
import { Notice } from "./states.tsx";

/** Gives the value of a form's field by its name: `""` for a box that is not ticked. */
export type Values = (name: string) => string;

/** What is wrong with the field of this name. A form shows it beside that field. */
export class FieldError extends Error {
  constructor(readonly field: string, message: string) {
    super(message);
  }
}

export interface FormProps {
  /** What it throws is shown in the form, which keeps what was typed. */
  onSubmit(values: Values): Promise<unknown> | void;
  submitLabel: string;
  danger?: boolean;
  /** Not called while the form is busy, because what it has sent cannot be taken back. */
  onCancel?(): void;
  children: ComponentChildren;
}

/** Why a form was refused, and the field to show that beside, if any. */
interface Problem {
  message: string;
  field?: string;
}

const ProblemContext = createContext<Problem | undefined>(undefined);

export function Form({ onSubmit, submitLabel, danger, onCancel, children }: FormProps) {
  const [{ busy, problem }, setState] = useState<{ busy?: true; problem?: Problem }>({});

  async function submit(event: SubmitEvent) {
    event.preventDefault();
    if (busy) return;
    const form = event.currentTarget as HTMLFormElement;
    const data = new FormData(form);
    setState({ busy: true });
    try {
      await onSubmit((name) => String(data.get(name) ?? ""));
      setState({});
    } catch (error) {
      const field = error instanceof FieldError || error instanceof ApiError ? error.field : "";
      const input = form.querySelector<HTMLElement>(`.field [name="${CSS.escape(field ?? "")}"]`);
      setState({ problem: { message: messageOf(error), ...input && { field } } });
      input?.focus();
    }
  }

  return (
    <form class="form" aria-busy={busy} onSubmit={submit}>
      <ProblemContext.Provider value={problem}>{children}</ProblemContext.Provider>
      {problem && !problem.field && <Notice tone="danger" role="alert">{problem.message}</Notice>}
      <div class="form-actions">
        {onCancel && (
          <button
            type="button"
            class="button"
            aria-disabled={busy}
            onClick={() => busy || onCancel()}
          >
            Cancel
          </button>
        )}
        <button
          type="submit"
          class={`button ${danger ? "danger" : "primary"}`}
          aria-disabled={busy}
        >
          {busy && <span class="spinner" />}
          {submitLabel}
        </button>
      </div>
    </form>
  );
}

interface LabelProps {
  label: string;
  hint?: string;
  /** What is wrong with the value. In a form, it comes from there. */
  problem?: string | undefined;
}

export function Field({ label, hint, problem, ...input }: ComponentProps<"input"> & LabelProps) {
  return (
    <Labelled label={label} hint={hint} problem={problem} name={input.name}>
      {(links) => <input {...links} required {...input} />}
    </Labelled>
  );
}

export function TextArea({ label, hint, ...area }: ComponentProps<"textarea"> & LabelProps) {
  return (
    <Labelled label={label} hint={hint} name={area.name}>
      {(links) => <textarea {...links} {...area} />}
    </Labelled>
  );
}

export function Select({ label, ...select }: ComponentProps<"select"> & { label: string }) {
  return <Labelled label={label}>{(links) => <select {...links} {...select} />}</Labelled>;
}

interface LabelledProps extends LabelProps {
  name?: unknown;
  /** Makes the control, with the attributes that link it to its label and notes. */
  children(
    links: { id: string; "aria-describedby": string; "aria-invalid": boolean },
  ): ComponentChildren;
}

function Labelled({ label, hint, name, problem: given, children }: LabelledProps) {
  const id = useId();
  const refusal = useContext(ProblemContext);
  const problem = refusal?.field && refusal.field === name ? refusal.message : given;
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {children({ id, "aria-describedby": `${id}-problem ${id}-hint`, "aria-invalid": !!problem })}
      {problem && <small id={`${id}-problem`} class="problem" role="alert">{problem}</small>}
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
