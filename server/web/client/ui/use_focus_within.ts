import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

/** Gives an element's first control the focus, and again whenever `content` changes. */
export function useFocusWithin(content?: unknown): RefObject<HTMLDivElement | null> {
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const control = element.current?.querySelector<HTMLElement>(
      "input:enabled, textarea, a, button",
    );
    control?.focus();
    if (control instanceof HTMLInputElement) control.select();
  }, [content]);
  return element;
}
