import { useEffect, useRef, useState } from "preact/hooks";
import { KEY_DAYS, MAX_KEY_NAME_LENGTH, type NewKey, type PersonalKey } from "../../../api/keys.ts";
import { post } from "../api/http.ts";
import { useResource } from "../api/use_resource.ts";
import { Copyable } from "../ui/copyable.tsx";
import { CloseRow } from "../ui/dialog.tsx";
import { Field, Form, type Values } from "../ui/form.tsx";
import { KeyList } from "./key_list.tsx";

const PATH = "/api/me/keys";

/** The user's personal keys, and the making of a new one. */
export function OwnKeys({ onClose }: { onClose(): void }) {
  const keys = useResource<PersonalKey[]>(PATH);
  const [step, setStep] = useState<"list" | "form" | NewKey>("list");

  async function make(values: Values) {
    const body = { name: values("name"), expiresInDays: Number(values("days")) };
    // The list is read again after a failure too, because only the reply may have been lost.
    setStep(await post<NewKey>(PATH, body).finally(keys.reload));
  }

  // The button that leads to a step is gone by then, so the focus has to be given again.
  const content = useRef<HTMLDivElement>(null);
  useEffect(() => content.current?.querySelector<HTMLElement>("input, .primary")?.focus(), [step]);

  return (
    <div ref={content}>
      {step === "list" && (
        <div class="form">
          <p>
            With a key, an editor or a script uses your models at{" "}
            <code>{location.origin}/v1</code>, as it would OpenAI's. That counts as your usage.
          </p>
          <KeyList items={keys} revokeAt={PATH} />
          <CloseRow onClose={onClose}>
            <button type="button" class="button primary" onClick={() => setStep("form")}>
              New key
            </button>
          </CloseRow>
        </div>
      )}
      {step === "form" && (
        <Form
          submitLabel="Make key"
          onSubmit={make}
          onCancel={() => setStep("list")}
        >
          <Field
            label="Name"
            name="name"
            maxLength={MAX_KEY_NAME_LENGTH}
            autocomplete="off"
            hint="Where you will use it, such as “Editor on my laptop”."
          />
          <Field
            label="Days until it expires"
            name="days"
            type="number"
            min={1}
            max={KEY_DAYS.most}
            defaultValue={KEY_DAYS.usual}
          />
        </Form>
      )}
      {typeof step === "object" && (
        <Form submitLabel="Done" onSubmit={() => setStep("list")}>
          <p>Copy it now: it is not shown again. Whoever has it can use models in your name.</p>
          <Copyable label="Key" text={step.key} />
          <Copyable label="Base URL" text={`${location.origin}/v1`} />
        </Form>
      )}
    </div>
  );
}
