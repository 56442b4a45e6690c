import { CopyButton } from "../ui/copy_button.tsx";

export function CodeBlock({ code, language }: { code: string; language?: string | undefined }) {
  return (
    <div class="code-block">
      <div class="code-bar">
        <span>{language || "text"}</span>
        <CopyButton text={code} label="Copy code" />
      </div>
      <pre><code>{code}</code></pre>
    </div>
  );
}
