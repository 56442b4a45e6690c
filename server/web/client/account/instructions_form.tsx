import { useState } from "preact/hooks";
import { type Instructions, MAX_INSTRUCTIONS_LENGTH } from "../../../api/instructions.ts";
import { request } from "../api/http.ts";
import { useResource } from "../api/use_resource.ts";
import { countCharacters, formatNumber } from "../format.ts";
import { recall, remember } from "../storage.ts";
import { FieldError, Form, TextArea } from "../ui/form.tsx";
import { Loaded, Notice } from "../ui/states.tsx";
import { useFocusWithin } from "../ui/use_focus_within.ts";

const PATH = "/api/me/instructions";
const DRAFT = "instructions";

/** Edits the user's standing instructions. */
export function InstructionsForm({ onClose }: { onClose(): void }) {
  return (
    <Loaded resource={useResource<Instructions>(PATH)}>
      {(saved) => <Editor saved={saved} onClose={onClose} />}
    </Loaded>
  );
}

/** What is typed outlasts the dialog and a reload, until it is saved or discarded. */
function Editor({ saved, onClose }: { saved: Instructions; onClose(): void }) {
  const [draft, setDraft] = useState(() => recall("sessionStorage", DRAFT));
  const [text, setText] = useState(draft || saved.text);
  const content = useFocusWithin(draft);
  const length = countCharacters(text);

  function edit(text: string) {
    setText(text);
    remember("sessionStorage", DRAFT, text === saved.text ? "" : text);
  }

  function discard() {
    edit(saved.text);
    setDraft("");
  }

  async function save() {
    if (length > MAX_INSTRUCTIONS_LENGTH) throw new FieldError("text", "This is too long to save.");
    await request("PUT", PATH, { body: { text } });
    remember("sessionStorage", DRAFT, "");
    onClose();
  }

  return (
    <div ref={content}>
      <Form submitLabel="Save" onSubmit={save} onCancel={onClose}>
        <p>The model gets these with each of your messages. Administrators can read them.</p>
        <TextArea
          label="Instructions"
          name="text"
          rows={8}
          dir="auto"
          placeholder="I work in payroll. Answer briefly, in British English."
          hint={`${formatNumber(length)} of ${formatNumber(MAX_INSTRUCTIONS_LENGTH)} characters`}
          value={text}
          onInput={({ currentTarget }) => edit(currentTarget.value)}
        />
        {draft && <Notice actions={{ Discard: discard }}>These changes are not saved yet.</Notice>}
        {saved.blocked
          ? (
            <Notice tone="danger" icon="ban">
              The content policy blocks your saved instructions, so answers do without them.
            </Notice>
          )
          : saved.masked && (
            <Notice icon="shield">
              The model gets your saved instructions with their sensitive data masked.
            </Notice>
          )}
      </Form>
    </div>
  );
}
