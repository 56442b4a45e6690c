import { groupBy } from "./group_by.ts";

/** Where a word may stand. The search is blind to more than case, so the caller checks the text. */
export interface Sighting {
  word: string;
  index: number;
}

/**
 * Creates a search for `words`, which need three characters or more, and one after them in the text.
 *
 * It is faster than a regular expression because it looks up only every second triple of
 * characters: one of a word's first two triples is always among them.
 */
export function createWordSearch(words: string[]): (text: string) => Sighting[] {
  const byStart = groupBy(words, (word) => tripleAt(word, 0));
  /** For each triple, whether it is a word's first (bit 0) or its second (bit 1). */
  const places = new Uint8Array(1 << 15);
  for (const word of words) {
    places[tripleAt(word, 0)]! |= 1;
    if (word.length > 3) places[tripleAt(word, 1)]! |= 2;
    else for (let next = 0; next < 32; next++) places[tripleAt(`${word} `, 1) | next]! |= 2;
  }

  function look(text: string, index: number, sightings: Sighting[]): void {
    for (const word of byStart.get(tripleAt(text, index)) ?? []) {
      if (index + word.length > text.length) continue;
      let length = 3;
      while (length < word.length && letterAt(text, index + length) === letterAt(word, length)) {
        length++;
      }
      if (length === word.length) sightings.push({ word, index });
    }
  }

  return (text) => {
    const sightings: Sighting[] = [];
    if (text.length < 2) return sightings;
    for (let index = 1, triple = letterAt(text, 1); index < text.length - 2; index += 2) {
      triple = (triple & 31) << 10 | letterAt(text, index + 1) << 5 | letterAt(text, index + 2);
      const place = places[triple]!;
      if (place === 0) continue;
      if (place & 2) look(text, index - 1, sightings);
      if (place & 1) look(text, index, sightings);
    }
    return sightings;
  };
}

/**
 * A character's low five bits, which tell letters apart and ignore their case. `index` must be in
 * the text: after one read past an end, Bun compiles this to code that is four times as slow.
 */
function letterAt(text: string, index: number): number {
  return text.charCodeAt(index) & 31;
}

/** Three characters as a number. */
function tripleAt(text: string, index: number): number {
  return letterAt(text, index) << 10 | letterAt(text, index + 1) << 5 | letterAt(text, index + 2);
}
