import { useLayoutEffect, useRef } from "preact/hooks";
import { onFirstUse } from "../lazy/on_first_use.ts";
import { texOf } from "./syntax/formulas.ts";

const useTypesetter = onFirstUse(() => import("./typeset.ts"));

/** Makes a formula a tab stop while it is wider than its place, so that keys can scroll it. */
const overflows = new ResizeObserver((entries) => {
  const isWide = entries.map(({ target }) => target.scrollWidth > target.clientWidth + 1);
  entries.forEach(({ target }, index) => {
    if (isWide[index]) target.setAttribute("tabindex", "0");
    else target.removeAttribute("tabindex");
  });
});

/** A formula, given with its delimiters. Until it is typeset, or if it cannot be, that is shown. */
export function Formula({ source }: { source: string }) {
  const { typeset } = useTypesetter();
  const place = useRef<HTMLSpanElement>(null);
  const isDisplayed = !/^(?:\$[^$]|\\\()/.test(source);

  useLayoutEffect(() => {
    const math = typeset?.(texOf(source), isDisplayed);
    const frame = place.current!;
    frame.replaceChildren(...math ? [math] : []);
    overflows.observe(frame);
    return () => overflows.unobserve(frame);
  }, [source, typeset]);

  return (
    <span class={isDisplayed ? "formula displayed" : "formula"}>
      <span ref={place} class="typeset" />
      <code class="source">{source}</code>
    </span>
  );
}
