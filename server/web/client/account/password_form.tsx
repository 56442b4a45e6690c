import { useState } from "preact/hooks";
import { request } from "../api/http.ts";
import { Field, FieldError, Form, NewPasswordField, type Values } from "../ui/form.tsx";
import { useFocusWithin } from "../ui/use_focus_within.ts";

export function PasswordForm({ onClose }: { onClose(): void }) {
  const [changed, setChanged] = useState(false);

  async function change(values: Values) {
    const body = { currentPassword: values("current"), newPassword: values("password") };
    if (body.newPassword !== values("repeated")) {
      throw new FieldError("repeated", "The new passwords differ.");
    }
    await request("POST", "/api/me/password", { body });
    setChanged(true);
  }

  return (
    <div ref={useFocusWithin()}>
      <Form
        submitLabel={changed ? "Done" : "Change password"}
        onSubmit={changed ? onClose : change}
        onCancel={changed ? undefined : onClose}
      >
        {changed
          ? <p role="status">Your password is changed, and your other devices are signed out.</p>
          : (
            <>
              <Field
                label="Current password"
                name="current"
                type="password"
                autocomplete="current-password"
              />
              <NewPasswordField label="New password" />
              <Field
                label="Repeat new password"
                name="repeated"
                type="password"
                autocomplete="new-password"
              />
            </>
          )}
      </Form>
    </div>
  );
}
