import { type ComponentChildren, createPortal } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { Form, type FormProps, type Values } from "./form.tsx";

interface DialogProps {
  title: string;
  onClose(): void;
  children: ComponentChildren;
}

/**
 * A modal that is open for as long as it is rendered. The browser traps and restores focus.
 * It cannot be closed while its form is busy, so that the outcome is always seen.
 */
export function Dialog({ title, onClose, children }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();

  useLayoutEffect(() => {
    const element = dialog.current!;
    element.showModal();
    element.querySelector("input")?.select();
    return () => element.close();
  }, []);

  const isBusy = () => dialog.current?.querySelector('[aria-busy="true"]');

  // The dialog is rendered outside its opener, which may be hidden while it is still open.
  return createPortal(
    <dialog
      ref={dialog}
      aria-labelledby={titleId}
      onCancel={(event) => isBusy() && event.preventDefault()}
      // A browser lets a second Esc through whatever the page says, so the dialog is opened again.
      onClose={() => isBusy() ? dialog.current!.showModal() : onClose()}
    >
      <h2 id={titleId}>{title}</h2>
      {children}
    </dialog>,
    document.body,
  );
}

/** A dialog that closes once its form has been submitted with success. */
export function FormDialog({ title, onClose, onSubmit, ...form }: DialogProps & FormProps) {
  async function submit(values: Values) {
    await onSubmit(values);
    onClose();
  }

  return (
    <Dialog title={title} onClose={onClose}>
      <Form {...form} onSubmit={submit} onCancel={onClose} />
    </Dialog>
  );
}

/** The last row of a dialog that has no form: Close, and any further buttons. */
export function CloseRow({ onClose, children }: { onClose(): void; children?: ComponentChildren }) {
  return (
    <div class="form-actions">
      <button type="button" class="button" onClick={onClose}>Close</button>
      {children}
    </div>
  );
}
