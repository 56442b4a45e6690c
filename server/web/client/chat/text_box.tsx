import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { MAX_QUESTION_LENGTH } from "../../../conversations/parts.ts";
import { countCharacters, formatNumber } from "../format.ts";
import { GuardHint } from "./guard_hint.tsx";

// Measuring lays the whole text out again at every key, and this much fills the box anyway.
const MAX_MEASURED_LENGTH = 5000;
/** A keyboard on the screen has no Shift+Enter, so there Enter starts a new line. */
const TOUCH = matchMedia("(pointer: coarse)");

interface TextBoxProps {
  label: string;
  placeholder?: string;
  text: string;
  /** The conversation that the text is for, once there is one. */
  conversationId: string | undefined;
  inputRef: RefObject<HTMLTextAreaElement | null>;
  onInput(text: string): void;
}

/** The box that a question is written in. It grows with its text, and Enter submits its form. */
export function TextBox(props: TextBoxProps) {
  const { label, placeholder, text, conversationId, inputRef, onInput } = props;
  useLayoutEffect(() => {
    const input = inputRef.current!;
    const isFull = text.length > MAX_MEASURED_LENGTH;
    input.style.height = isFull ? "100dvh" : "auto";
    if (!isFull) input.style.height = `${input.scrollHeight}px`;
  }, [text]);

  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== "Enter" || event.shiftKey || isComposing(event)) return;
    if (TOUCH.matches && !event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    inputRef.current!.form!.requestSubmit();
  }

  return (
    <>
      <textarea
        ref={inputRef}
        rows={1}
        dir="auto"
        aria-label={label}
        placeholder={placeholder}
        value={text}
        onInput={(event) => onInput(event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      {isSendable(text) && <GuardHint text={text.trim()} conversationId={conversationId} />}
      {isTooLong(text) && (
        <small class="too-long" role="alert">
          Too long: {formatNumber(countCharacters(text))} of {formatNumber(MAX_QUESTION_LENGTH)}
          {" "}
          characters
        </small>
      )}
    </>
  );
}

/** Whether the server would take this text, once it is trimmed. */
export function isSendable(text: string): boolean {
  return /\S/.test(text) && !isTooLong(text);
}

/** Whether a key belongs to an input method. Safari shows that only by this key code. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === 229;
}

function isTooLong(text: string): boolean {
  return text.length > MAX_QUESTION_LENGTH && countCharacters(text) > MAX_QUESTION_LENGTH;
}
