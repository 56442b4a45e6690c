import type { Environment } from "./environment.ts";
import { SettingError } from "./settings.ts";

/**
 * First words that few other programs give their variables. Under any other, such as `DATABASE` or
 * `OIDC`, a name with a word more or another word is taken to be some other program's.
 */
const OWN_PREFIXES = ["CHAT", "GATEHOUSE", "GATEWAY", "INFERENCE", "SCAN", "SVC"];

/**
 * Throws if one of `variables` is meant as one of `settings`, but is not its name. A typing slip is
 * always refused. A name that is only similar may be another program's, so it is refused only while
 * the setting has no value.
 */
export function refuseMisspellings(
  environment: Environment,
  variables: Iterable<string>,
  settings: ReadonlySet<string>,
): void {
  const valueOf = (name: string) => environment(name)?.trim();
  const isSet = (name: string) =>
    [name, `${name}_FILE`].some((form) => settings.has(form) && valueOf(form));
  const candidates = [...settings].map(wordsOf);
  const prefixesInUse = [...settings].filter(isSet).map((name) => wordsOf(name)[0]);

  for (const variable of variables) {
    const value = valueOf(variable);
    if (!value || settings.has(variable) || isSecondOrLink(variable, value)) continue;
    const typed = wordsOf(variable);
    const slip = candidates.find((setting) => isSlip(typed, setting))?.join("_");
    const similar = candidates.filter((setting) =>
      isSimilar(typed, setting, prefixesInUse.includes(setting[0]))
    );
    // The last word says what kind of value it is: INFERENCE_API_URL is nearer a URL than a key.
    const nearest = slip ??
      (similar.find((setting) => setting.at(-1) === typed.at(-1)) ?? similar[0])?.join("_");
    // With the same value, the setting does what was meant. Windows ignores the case of names.
    if (!nearest || (slip ? valueOf(nearest) === value : isSet(nearest))) continue;
    throw new SettingError(`${variable} is not a setting: did you mean ${nearest}?`);
  }
}

function wordsOf(name: string): string[] {
  return name.toUpperCase().match(/[A-Z0-9]+/g) ?? [];
}

/** A numbered name (`DATABASE_URL2`), or the address that Kubernetes sets for each service. */
function isSecondOrLink(name: string, value: string): boolean {
  return /\d(_|$)/.test(name) || /_SERVICE_(HOST|PORT)/.test(name) || /^(tcp|udp):/.test(value);
}

/** Whether `typed` differs only by case, by its underscores, or by a letter in each word. */
function isSlip(typed: string[], setting: string[]): boolean {
  if (typed.join("") === setting.join("")) return true;
  return typed.length === setting.length && setting.every((word, index) => {
    const edit = editBetween(word, typed[index]!);
    // One letter makes another real name of a short one: GCP of MCP, POST of PORT, CASE_URL.
    const isShort = word.length < 4 || (index === 0 && setting.join("").length < 8);
    return edit === "none" || edit === "swapped" || (edit !== undefined && !isShort);
  });
}

/** Whether `typed` is `setting` with another beginning, or differs by one of the later words. */
function isSimilar(typed: string[], setting: string[], prefixIsInUse: boolean): boolean {
  if (setting.length > 1 && typed.join() === ["GATEHOUSE", ...setting].join()) return true;
  if (lacksChatPrefix(typed, setting)) return true;
  if (typed.length < 2 || typed[0] !== setting[0]) return false;
  const isOwn = OWN_PREFIXES.includes(typed[0]!);
  switch (editBetween(setting, typed)) {
    case "swapped":
      return true;
    case "left out":
      return isOwn || prefixIsInUse;
    case "added":
      return isOwn || typed.at(-1) === "FILE";
    case "replaced":
      return (isOwn && setting.length > 2) ||
        editBetween(setting.join(""), typed.join("")) !== undefined;
    default:
      return false;
  }
}

/**
 * Whether `typed` is a `CHAT_` setting without that word, or with the product's name in its place.
 * Under other first words, what remains is often another program's: `API_KEY`, `CLIENT_ID`.
 */
function lacksChatPrefix(typed: string[], [prefix, ...rest]: string[]): boolean {
  if (prefix !== "CHAT") return false;
  return typed.join() === ["GATEHOUSE", ...rest].join() ||
    (rest.length > 1 && typed.join() === rest.join());
}

type Edit = "none" | "added" | "left out" | "replaced" | "swapped";

/** The one edit, of a letter or a word, that turns `from` into `to`; `undefined` if it takes more. */
function editBetween(from: ArrayLike<string>, to: ArrayLike<string>): Edit | undefined {
  const [lost, gained] = [Array.from(from), Array.from(to)];
  while (lost.length > 0 && lost[0] === gained[0]) lost.shift(), gained.shift();
  while (lost.length > 0 && lost.at(-1) === gained.at(-1)) lost.pop(), gained.pop();
  if (lost.length === 2 && lost.toReversed().join() === gained.join()) return "swapped";
  if (lost.length > 1 || gained.length > 1) return undefined;
  if (lost.length === gained.length) return lost.length === 0 ? "none" : "replaced";
  return lost.length === 0 ? "added" : "left out";
}
