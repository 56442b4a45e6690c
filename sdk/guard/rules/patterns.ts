import type { Rule } from "./span.ts";

/**
 * Compiles an operator's pattern with RE2, whose matching never backtracks. The engine is imported
 * only here, because it is larger than all the rest of the guard.
 */
export async function compilePattern(name: string, source: string): Promise<Rule> {
  const { RE2JS } = await import("re2js");
  let pattern;
  try {
    pattern = RE2JS.compile(source);
  } catch (cause) {
    const hint = "RE2 has no look-around and no back-references";
    const reason = `the pattern "${name}" is not valid (${hint}): ${(cause as Error).message}`;
    throw new TypeError(`Cannot create guard: ${reason}`, { cause });
  }
  return (text) => {
    // Most texts have no match, and RE2 tells that several times as fast as it finds places.
    if (!pattern.test(text)) return [];
    const spans = [];
    for (const matcher = pattern.matcher(text); matcher.find();) {
      const [start, end] = [matcher.start(), matcher.end()];
      if (end > start) spans.push({ start, end });
    }
    return spans;
  };
}
