import { useId, useMemo, useState } from "preact/hooks";
import type { Approval } from "../../../api/messages.ts";
import { shownServer } from "../../../conversations/parts.ts";
import type { Thread } from "../chat/state/thread.ts";
import { Icon } from "../ui/icon.tsx";
import { Notice } from "../ui/states.tsx";
import { layOut, spellOut, type Stretch } from "./spelling.ts";

/** A call that waits, with all that the tool would get, and the two answers to it. */
export function ApprovalCard({ thread, call }: { thread: Thread; call: Approval }) {
  const titleId = useId();
  const [isSending, setSending] = useState(false);
  const server = shownServer(call);
  const lines = useMemo(
    () => layOut(call.arguments).map((line) => ({ ...line, tokens: line.tokens.map(spellOut) })),
    [call.arguments],
  );
  const hasOdd = lines.some(({ tokens }) => tokens.flat().some(({ odd }) => odd));

  const decide = (allow: boolean) => (event: MouseEvent) => {
    // The second half of a double click may land on the card of the next call.
    if (isSending || event.detail > 1) return;
    setSending(true);
    thread.decide({ callId: call.callId, allow }, () => setSending(false));
  };

  return (
    <section class="approval" aria-labelledby={titleId} aria-busy={isSending}>
      <h2 id={titleId}>
        <Icon name="tool" />
        <span>
          Allow{" "}
          <b>
            <Spelled stretches={spellOut(call.tool)} />
          </b>
          {server && (
            <>
              {" "}on <b>{server}</b>
            </>
          )}?
        </span>
      </h2>
      <div class="arguments" dir="ltr">
        {lines.map(({ depth, tokens }, index) => (
          <div key={index} style={{ paddingLeft: `${2 * depth}ch` }}>
            {tokens.map((stretches, at) => <Spelled key={at} stretches={stretches} />)}
          </div>
        ))}
      </div>
      {hasOdd && (
        <Notice tone="warning">
          The marked codes stand for characters that are invisible, or look like others.
        </Notice>
      )}
      {call.revealsValue && (
        <Notice tone="warning" icon="shield">
          This holds a value that was hidden from the model. The tool will get it as shown.
        </Notice>
      )}
      <div class="form-actions">
        <button type="button" class="button" aria-disabled={isSending} onClick={decide(false)}>
          Decline
        </button>
        <button
          type="button"
          class="button primary"
          aria-disabled={isSending}
          onClick={decide(true)}
        >
          Allow
        </button>
      </div>
    </section>
  );
}

/** A token is isolated, so that right-to-left text cannot change places with its neighbours. */
function Spelled({ stretches }: { stretches: Stretch[] }) {
  return (
    <bdi dir="ltr">
      {stretches.map(({ text, odd }, index) => odd ? <mark key={index}>{text}</mark> : text)}
    </bdi>
  );
}
