import type { Token } from "marked";
import { useMemo } from "preact/hooks";
import { createGrowingLexer, lex } from "./blocks.ts";
import { renderToken } from "./tokens.tsx";

/** A model's text, formatted. While it is `growing`, only its unfinished end is rendered again. */
export function Markdown({ text, growing = false }: { text: string; growing?: boolean }) {
  const lexGrowing = useMemo(createGrowingLexer, []);
  const blocks = useMemo(
    () =>
      (growing ? lexGrowing(text) : lex(text))
        .map((token, index) => <Block key={index} token={token} />),
    [text, growing],
  );
  return <div class="markdown">{blocks}</div>;
}

function Block({ token }: { token: Token }) {
  return useMemo(() => <>{renderToken(token, 0)}</>, [token]);
}
