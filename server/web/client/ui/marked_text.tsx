interface MarkedTextProps {
  text: string;
  /** The stretches to mark, in order. Those past the text's end are left out. */
  marks: { start: number; end: number }[];
  /** What a mark means. */
  title?: string;
}

export function MarkedText({ text, marks, title }: MarkedTextProps) {
  const within = marks.filter(({ start }) => start < text.length);
  return (
    <>
      {within.flatMap(({ start, end }, index) => [
        text.slice(within[index - 1]?.end ?? 0, start),
        <mark key={start} title={title}>{text.slice(start, end)}</mark>,
      ])}
      {text.slice(within.at(-1)?.end ?? 0)}
    </>
  );
}
