import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { formatNumber } from "../format.ts";
import { useAddress } from "../router.ts";
import { recall, remember } from "../storage.ts";
import { Icon } from "../ui/icon.tsx";

interface ComposerProps {
  /** Where the draft is kept, so that it outlives a reload or a visit to another chat. */
  draftKey: string;
  mode: "ready" | "waiting" | "answering";
  /** Resolves to whether the message was taken. */
  onSend(text: string): Promise<boolean>;
  onStop(): void;
}

const MAX_CHARACTERS = 8000;

export function Composer({ draftKey, mode, onSend, onStop }: ComposerProps) {
  const [draft, setDraft] = useState(() => recall("sessionStorage", draftKey));
  const input = useRef<HTMLTextAreaElement>(null);
  const keptAt = useRef(draftKey);
  const address = useAddress();
  const message = draft.trim();
  const length = [...message].length;
  const sendable = mode === "ready" && length > 0 && length <= MAX_CHARACTERS;

  useEffect(() => {
    // On a phone, focus would cover half of the conversation with a keyboard.
    if (!matchMedia("(pointer: coarse)").matches) input.current?.focus();
  }, [address]);

  // A new chat's key changes when the server has taken its first message.
  useLayoutEffect(() => {
    remember("sessionStorage", keptAt.current, "");
    remember("sessionStorage", keptAt.current = draftKey, draft);
  }, [draftKey]);

  useLayoutEffect(() => {
    const { style } = input.current!;
    style.height = "auto";
    style.height = `${input.current!.scrollHeight}px`;
  }, [draft]);

  function edit(text: string) {
    setDraft(text);
    remember("sessionStorage", draftKey, text);
  }

  async function send(event: Event) {
    event.preventDefault();
    if (!sendable) return;
    edit("");
    if (await onSend(message)) return;
    // Storage, not state: it holds what was typed since, even if this box is gone by now.
    edit([draft, recall("sessionStorage", draftKey)].filter(Boolean).join("\n"));
  }

  function onKeyDown(event: KeyboardEvent) {
    // Enter also picks a word in an input method. Safari shows that only by this key code.
    const composing = event.isComposing || event.keyCode === 229;
    if (event.key === "Enter" && !event.shiftKey && !composing) send(event);
    if (event.key === "Escape" && mode === "answering" && !composing) onStop();
  }

  return (
    <form class="composer" onSubmit={send} onClick={() => input.current?.focus()}>
      <textarea
        ref={input}
        rows={1}
        dir="auto"
        aria-label="Message"
        placeholder="Write a message"
        enterkeyhint="send"
        value={draft}
        onInput={(event) => edit(event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      {length > MAX_CHARACTERS && (
        <small role="alert">
          Too long: {formatNumber(length)} of {formatNumber(MAX_CHARACTERS)} characters
        </small>
      )}
      {mode === "answering"
        ? (
          <button key="stop" type="button" aria-label="Stop" title="Stop (Esc)" onClick={onStop}>
            <Icon name="stop" />
          </button>
        )
        : (
          <button
            key="send"
            type="submit"
            aria-label="Send"
            title="Send (Enter). Shift+Enter breaks the line"
            disabled={!sendable}
          >
            <Icon name="up" />
          </button>
        )}
    </form>
  );
}
