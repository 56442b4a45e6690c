import { modulo97, passesLuhn, weightedSum } from "./checksums.ts";
import { groupBy } from "./group_by.ts";
import { continuesWord, matchAt, matchesOf, type Span, spanOf } from "./span.ts";

/** One country's number. Most are too like other numbers to count unless the text names them. */
interface Scheme {
  /** What people call it. */
  name: RegExp;
  /** The ways in which it is written. */
  form: RegExp;
  /** A way that nothing else is written in, and that therefore counts without the name. */
  distinctForm?: RegExp;
  /** Checks the number, given in capitals and without separators. */
  isValid(number: string): boolean;
}

const countdown = (first: number, last: number) =>
  Array.from({ length: first - last + 1 }, (_, index) => first - index);

const SCHEMES: Record<string, Scheme> = {
  Brazil: {
    name: /CPF|[Cc]pf/g,
    form: /\d{3}\.?\d{3}\.?\d{3}-?\d\d/g,
    distinctForm: /\d{3}\.\d{3}\.\d{3}-\d\d/,
    isValid: (number) =>
      [9, 10].every((count) =>
        weightedSum(number, countdown(count + 1, 2)) * 10 % 11 % 10 === Number(number[count])
      ),
  },
  Canada: {
    name: /SIN|[Ss]ocial.[Ii]nsurance/g,
    form: /[1-79]\d\d([ -]?)\d{3}\1\d{3}/g,
    isValid: passesLuhn,
  },
  China: {
    name: /身份证号?/g,
    form: /\d{17}[\dXx]/g,
    distinctForm: /[1-8]\d{5}(?:19|20)\d\d[01]\d[0-3]\d{4}[\dXx]/,
    isValid: (number) =>
      "10X98765432"[weightedSum(number, countdown(17, 1).map((power) => 2 ** power)) % 11] ===
        number[17],
  },
  France: {
    name: /NIR|INSEE|[Ss][ée]curit[ée].[Ss]ociale/g,
    form: /[12] ?\d\d ?\d\d ?\d[\dAB] ?\d{3} ?\d{3} ?\d\d/g,
    // Corsica's departments, 2A and 2B, count as 19 and 18.
    isValid: (number) =>
      97 - modulo97(number.slice(0, 13).replace("2A", "19").replace("2B", "18")) ===
        Number(number.slice(13)),
  },
  Netherlands: {
    name: /BSN|[Bb]sn|[Bb]urgerservicenummer/g,
    form: /\d{4}\.?\d\d\.?\d{3}/g,
    isValid: (number) => weightedSum(number, [...countdown(9, 2), -1]) % 11 === 0,
  },
  Spain: {
    name: /DNI|NI[EF]|dni|nif/g,
    form: /[\dXYZ]\d\.?\d{3}\.?\d{3}-?[A-Za-z]/g,
    isValid(number) {
      const digits = number.slice(0, 8).replace(/[XYZ]/, (letter) => String("XYZ".indexOf(letter)));
      return "TRWAGMYFPDXBNJZSQVHLCKE"[Number(digits) % 23] === number[8];
    },
  },
  "United Kingdom": {
    name: /NINO|nino|NI.[Nn]umber|[Nn]ational.?[Ii]nsurance/g,
    form: /[A-Z]{2} ?\d\d ?\d\d ?\d\d ?[A-D]/gi,
    isValid: (number) => /^(?!BG|GB|KN|NK|NT|TN|ZZ)[^DFIQUV][^DFIOQUV]/.test(number),
  },
  "United States": {
    name: /SSNs?|[Ss]sn|[Ss]ocial.?[Ss]ecurity|SOCIAL.SECURITY/g,
    form: /\d{3}([ -]?)\d\d\1\d{4}/g,
    distinctForm: /\d{3}-\d\d-\d{4}/,
    isValid: (number) => /^(?!000|666|9)\d{3}(?!00)\d\d(?!0000)/.test(number),
  },
};
/** Every scheme's number holds six digits and a letter, or more digits. Hashes and dates are skipped. */
const DIGIT_RUN =
  /\d\d(?<![a-f\d]\d\d)(?!\d\d-\d\d-\d\d\b)[ .-]?\d[ .-]?\d[ .-]?\d[ .-]?\d(?:[ .-]?\d[\d .-]*|[ -]?[A-Za-z])/g;

/** How far a number may reach beyond its run of digits: "AB " before it, or "2A 123 456 78" after. */
const MARGIN = 12;

/** How far a name is from its number at most, and one number of a list or a column from the next. */
const REACH = 10_000;
/** Trying a scheme on one run of digits costs about as much as looking for its name in this much text. */
const RUN_COST = 500;

/**
 * Finds national identity numbers, by their check digits and by a mention of their name. `onList`
 * hears of each list of them that has a name.
 */
export function findNationalIds(
  text: string,
  onList?: (list: Span[], name: string) => void,
): Span[] {
  const runs = matchesOf(DIGIT_RUN, text);
  if (runs.length === 0) return [];
  const distinct: Span[] = [];
  const valid: (Span & { scheme: Scheme })[] = [];
  // In a table of numbers, it pays to learn first which schemes the text never names.
  const isDense = runs.length * RUN_COST > text.length;
  const schemes = Object.values(SCHEMES);
  const unnamed = schemes.map(({ name }) => isDense && !matchAt(name, text, 0));
  for (const run of runs) {
    const offset = Math.max(0, run.index - MARGIN);
    const stretch = text.slice(offset, run.index + run[0].length + MARGIN);
    for (const [index, scheme] of schemes.entries()) {
      if (unnamed[index] && !scheme.distinctForm?.test(stretch)) continue;
      for (const match of matchesOf(scheme.form, stretch)) {
        const span = spanOf(match, offset);
        if (!standsAlone(text, span) || !isValid(scheme, match[0])) continue;
        if (scheme.distinctForm?.test(match[0])) distinct.push(span);
        valid.push({ ...span, scheme });
      }
    }
  }
  const named = [...groupBy(valid, ({ scheme }) => scheme)]
    .flatMap(([scheme, numbers]) =>
      listsOf(numbers).filter((list) => {
        const name = nameOf(text, list, scheme);
        if (name) onList?.(list, name);
        return name;
      })
    );
  return distinct.concat(named.flat());
}

/** Groups the numbers that are within reach of each other. */
function listsOf(numbers: Span[]): Span[][] {
  const lists: Span[][] = [];
  let end = -Infinity;
  for (const number of numbers) {
    if (number.start - end > REACH) lists.push([]);
    lists.at(-1)!.push(number);
    end = number.end;
  }
  return lists;
}

function nameOf(text: string, list: Span[], scheme: Scheme): string | undefined {
  const around = text.slice(Math.max(0, list[0]!.start - REACH), list.at(-1)!.end + REACH);
  return matchesOf(scheme.name, around).find((name) => isWord(around, name))?.[0];
}

/** One digit repeated passes several of the checks, and is nobody's number. */
function isValid(scheme: Scheme, written: string): boolean {
  const number = written.replace(/[ .-]/g, "").toUpperCase();
  return !/^(\d)\1+$/.test(number) && scheme.isValid(number);
}

/** Whether a name is a word, or a part of one in camel case, and not as "SIN" is in "USING". */
function isWord(text: string, { 0: name, index }: RegExpExecArray): boolean {
  const [before = "", after = ""] = [text[index - 1], text[index + name.length]];
  if (/[a-z]/.test(after)) return false;
  if (/^[a-z]/.test(name)) return !continuesWord(text, index);
  return /[a-z]/.test(name) || !/[A-Z]/.test(before + after);
}

function standsAlone(text: string, { start, end }: Span): boolean {
  return !continuesWord(text, start) &&
    !/\d[.-]$/.test(text.slice(Math.max(0, start - 2), start)) &&
    !/^(?:[A-Za-z\d]|[.-]\d)/.test(text.slice(end, end + 2));
}
