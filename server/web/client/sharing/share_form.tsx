import { useState } from "preact/hooks";
import type { CopySummary, Includes, OwnShare } from "../../../api/shares.ts";
import { post } from "../api/http.ts";
import { useResource } from "../api/use_resource.ts";
import { Copyable } from "../ui/copyable.tsx";
import { Checkbox, Form, type Values } from "../ui/form.tsx";
import { Loaded } from "../ui/states.tsx";
import { useFocusWithin } from "../ui/use_focus_within.ts";
import { addressOf, countMessages, describeLeftOut } from "./wording.ts";

/** Says what a copy of the active branch would include, and makes its link. */
export function ShareForm({ id, onClose }: { id: string; onClose(): void }) {
  const path = `/api/conversations/${id}/share`;
  const summary = useResource<CopySummary>(path);
  const [made, setMade] = useState<OwnShare>();
  const content = useFocusWithin(made ?? summary.data ?? summary.error);

  async function share(values: Values) {
    const body: Includes = {
      reasoning: !!values("reasoning"),
      tools: !!values("tools"),
      fileNames: !!values("fileNames"),
    };
    setMade(await post<OwnShare>(path, body));
  }

  return (
    <div ref={content}>
      {made
        ? (
          <Form submitLabel="Done" onSubmit={onClose}>
            <Copyable label="Link" text={addressOf(made)} />
            <p>To revoke it, go to Shared links in your account menu.</p>
          </Form>
        )
        : (
          <Loaded resource={summary}>
            {(summary) => (
              <Form submitLabel="Make link" onSubmit={share} onCancel={onClose}>
                <Choices {...summary} />
              </Form>
            )}
          </Loaded>
        )}
    </div>
  );
}

function Choices({ title, messageCount, leftOut }: CopySummary) {
  return (
    <>
      <p>
        Anyone who has the link and can sign in here can read “<bdi>{title}</bdi>”: the{" "}
        {countMessages(messageCount)} of this branch, without later changes.{" "}
        {describeLeftOut(leftOut)}
      </p>
      <p>
        Masked values stay masked. Your files and standing instructions are not included, but an
        answer may repeat what was in them, or in a tool's result.
      </p>
      <Checkbox
        name="reasoning"
        label="Include reasoning"
        hint="It can quote files, instructions and results."
      />
      <Checkbox
        name="tools"
        label="Include tool calls and results"
        hint="They can hold data that the reader has no right to."
      />
      <Checkbox name="fileNames" label="Include file names" hint="Never their content." />
    </>
  );
}
