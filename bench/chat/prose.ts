// Made-up text whose words are as unevenly frequent as a real language's, by Zipf's law.

const VOCABULARY_SIZE = 50_000;
/** Repeated about as often as they start English words. */
const LETTERS = "ttttaaaoooiisssswwccbbpphhffmmddrrelnguvyjk";

let state = 1;

/** The next number in [0, 1) of a sequence that is the same in every run. */
export function random(): number {
  state = state * 48_271 % 2_147_483_647;
  return state / 2_147_483_647;
}

function letters(count: number): string {
  return Array.from({ length: count }, () => LETTERS[Math.floor(random() * LETTERS.length)])
    .join("");
}

/** The words, commonest and shortest first. */
export const WORDS: string[] = Array.from(
  { length: VOCABULARY_SIZE },
  (_, rank) => letters(3 + Math.floor(Math.log10(rank + 1) * 1.2)),
);

/** Words of two Chinese characters, commonest first. */
export const CHINESE_WORDS: string[] = Array.from(
  { length: VOCABULARY_SIZE / 5 },
  () => String.fromCharCode(0x4e00 + random() * 3_000, 0x4e00 + random() * 3_000),
);

function draw(words: string[]): string {
  return words[Math.floor(words.length ** random()) - 1]!;
}

/** That many tokens, each a word with its space. */
export function tokens(count: number): string[] {
  return Array.from({ length: count }, () => `${draw(WORDS)} `);
}

/** A text of that many words. */
export function prose(count: number, script: "latin" | "chinese" = "latin"): string {
  if (script === "latin") return tokens(count).join("");
  return Array.from({ length: count }, () => draw(CHINESE_WORDS)).join("");
}
