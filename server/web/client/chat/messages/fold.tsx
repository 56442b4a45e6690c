import type { ComponentChildren } from "preact";
import { Icon } from "../../ui/icon.tsx";

interface FoldProps {
  /** The class that colours it. */
  kind: string;
  open?: boolean;
  summary: ComponentChildren;
  children: ComponentChildren;
}

/** One line, until the reader unfolds it. */
export function Fold({ kind, open, summary, children }: FoldProps) {
  return (
    <details class={`fold ${kind}`} open={open}>
      <summary>
        {summary}
        <Icon name="right" />
      </summary>
      {children}
    </details>
  );
}
