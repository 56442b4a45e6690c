import type { ComponentChildren } from "preact";
import { Store } from "../store.ts";

/** Colours code, or gives `undefined` for a language that it does not know. */
type Highlight = (code: string, language: string) => ComponentChildren;

const COLOURED = new Set(["keyword", "string", "comment", "class", "property", "entity"]);

/** Empty until {@link loadHighlighter} has fetched it. */
export const highlighter = new Store<{ highlight?: Highlight }>({});

/** The library is a third of the page's weight, so only those who are shown code load it. */
export async function loadHighlighter(): Promise<void> {
  const [{ parse }, { lang, languages }] = await Promise.all([
    import("sugar-high/core"),
    import("sugar-high/lang"),
  ]);
  if (highlighter.state.highlight) return;

  highlighter.set({
    highlight(code, language) {
      const known = languages.find(({ id }) => id === lang(language));
      return known && parse(code, known.config).lines.map(({ tokens }, line) => [
        line > 0 && "\n",
        tokens.map(({ type, value }, index) =>
          COLOURED.has(type) ? <span key={index} class={`code-${type}`}>{value}</span> : value
        ),
      ]);
    },
  });
}
