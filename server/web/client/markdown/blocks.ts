import { directed, hasRightToLeft } from "./direction.ts";
import { MAX_FORMULA_LENGTH, mayOpenFormula } from "./syntax/formulas.ts";
import { tokenize } from "./syntax/parser.ts";
import { type Content, toTree, verbatim } from "./tree.ts";

// Past either limit, the rest of a text is shown as it was written, so that it cannot hang the page.
const LIMITS = { characters: 200_000, elements: 40_000 };

type Limits = typeof LIMITS;

/** One top-level block. */
interface Block {
  content: Content[];
  /** Where it starts in the text. */
  start: number;
  /** About how many elements it makes. It is infinite for the rest of a text, past the limits. */
  elements: number;
}

/** What Markdown stands for. */
export function parse(text: string): Content[] {
  return readBlocks(withPlainNewlines(text), LIMITS).flatMap(({ content }) => content);
}

/**
 * Makes a {@link parse} for a text that grows. Blocks that can no longer change are not read again,
 * and come back as the same objects, so a frame costs as much at the end of an answer as at its
 * start. Link definitions do not reach across blocks: parse the finished text once more.
 */
export function createGrowingParser(): (text: string) => Content[] {
  const nothing = () => ({ text: "", content: [] as Content[], elements: 0, isFull: false });
  let settled = nothing();

  return (raw) => {
    const text = withPlainNewlines(raw);
    if (!text.startsWith(settled.text)) settled = nothing();
    const tailText = text.slice(settled.text.length);
    if (settled.isFull) return [...settled.content, verbatim(tailText)];
    const tail = readBlocks(tailText, {
      characters: LIMITS.characters - settled.text.length,
      elements: LIMITS.elements - settled.elements,
    });
    const content = [...settled.content, ...tail.flatMap(({ content }) => content)];

    settled.isFull = tail.at(-1)?.elements === Infinity;
    const firstOpen = settled.isFull ? tail.at(-1) : firstThatMayChange(tail, tailText);
    for (const block of tail) {
      if (!firstOpen || block === firstOpen) break;
      settled.content.push(...block.content);
      settled.elements += block.elements;
    }
    settled.text += tailText.slice(0, firstOpen?.start ?? 0);
    return content;
  };
}

/** The first of a text's blocks that further text can change, if any before it are safe. */
function firstThatMayChange(blocks: Block[], text: string): Block | undefined {
  const unclosed = blocks.findIndex(({ content: [first], start }, index) => {
    const end = blocks[index + 1]?.start ?? text.length;
    // Any paragraph counts, as an opener may be the last line of one in a quote or a list.
    return typeof first === "object" && first.tag !== "formula" && first.tag !== "code-block" &&
      text.length - end <= MAX_FORMULA_LENGTH && mayOpenFormula(text.slice(start, end));
  });
  // The last block may yet join the one before it, as `2` does a list once it has become `2.`.
  return blocks.slice(0, unclosed < 0 ? undefined : unclosed + 1)
    .filter(({ start }) => text.endsWith("\n\n", start)).at(-2);
}

function readBlocks(text: string, limits: Limits): Block[] {
  const end = text.length > limits.characters
    ? text.lastIndexOf("\n", limits.characters) + 1
    : text.length;
  const lines = text.slice(0, end).split("\n");
  let offset = 0;
  const starts = lines.map((line) => (offset += line.length + 1) - line.length - 1);
  const restFrom = (start: number): Block => ({
    content: [verbatim(text.slice(start))],
    start,
    elements: Infinity,
  });

  const blocks: Block[] = [];
  const tokens = tokenize(text.slice(0, end));
  let [first, total] = [0, 0];
  for (const [last, { level, nesting }] of tokens.entries()) {
    if (level > 0 || nesting > 0) continue;
    const [startLine, endLine] = tokens[first]!.map!;
    const start = starts[startLine]!;
    let content = toTree(tokens.slice(first, last + 1), lines);
    if (hasRightToLeft(text.slice(start, starts[endLine]))) {
      content = content.flatMap((block) => directed(block));
    }
    const elements = countElements(content);
    if ((total += elements) > limits.elements) return [...blocks, restFrom(start)];
    blocks.push({ content, start, elements });
    first = last + 1;
  }
  return end < text.length ? [...blocks, restFrom(end)] : blocks;
}

/** About how many elements the page will make. */
function countElements(contents: Content[]): number {
  return contents.reduce((count, content) => {
    if (typeof content === "string") return count;
    const { tag, children } = content;
    if (tag === "formula") return count + 10 + (children[0] as string).length / 2;
    return count + (tag === "code-block" ? 20 : 1 + countElements(children));
  }, 0);
}

function withPlainNewlines(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}
