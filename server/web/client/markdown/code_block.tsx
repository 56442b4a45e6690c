import { useMemo } from "preact/hooks";
import { onFirstUse } from "../lazy/on_first_use.ts";
import { CopyButton } from "../ui/copy_button.tsx";

const MAX_COLOURED_LENGTH = 20_000;

const useHighlighter = onFirstUse(() => import("./highlight.tsx"));

interface CodeBlockProps {
  code: string;
  /** What follows the opening fence: the language, and perhaps a file's name. */
  info: string;
  isClosed: boolean;
}

export function CodeBlock({ code: text, info, isClosed }: CodeBlockProps) {
  const [language = ""] = info.split(/[\s:]/);
  const { highlight } = useHighlighter(language !== "");
  // Colouring a block that is still growing would redo all of it at every frame.
  const colourable = isClosed && text.length <= MAX_COLOURED_LENGTH;

  const code = useMemo(
    () => <code>{colourable && highlight?.(text, language) || text}</code>,
    [text, language, colourable, highlight],
  );

  return (
    <div class="code-block" dir="ltr">
      <div class="code-bar">
        <span>{info || "text"}</span>
        <CopyButton text={text} label="Copy code" />
      </div>
      <pre tabIndex={0}>{code}</pre>
    </div>
  );
}
