import type { BuiltInKind, GuardAction } from "./options.ts";
import { findCards } from "./rules/cards.ts";
import { findEmails, findIps, findPhones } from "./rules/contacts.ts";
import { fold, type Folded } from "./rules/fold.ts";
import { findIbans } from "./rules/ibans.ts";
import { findLogins } from "./rules/logins.ts";
import { findNamedSecrets } from "./rules/named_secrets.ts";
import { findNationalIds } from "./rules/national_ids.ts";
import { findPrivateKeys } from "./rules/private_keys.ts";
import type { Rule, Span } from "./rules/span.ts";
import { findTokens } from "./rules/tokens.ts";

/** A value in a text. `text.slice(start, end)` is the value as it was written. */
export interface Finding extends Span {
  /** A built-in kind, or the name of a pattern. */
  kind: string;
}

/** The rules of each built-in kind. */
export const RULES: Record<BuiltInKind, Rule[]> = {
  secret: [findTokens, findPrivateKeys, findNamedSecrets, findLogins],
  card: [findCards],
  iban: [findIbans],
  national_id: [findNationalIds],
  email: [findEmails],
  phone: [findPhones],
  ip: [findIps],
};

/** A kind, with how it is found and what is done about it. */
export interface Kind {
  name: string;
  action: GuardAction;
  rules: Rule[];
  /** Whether the rules also read the text as it was written, and not only folded. */
  readsOriginal?: boolean;
}

const SEVERITY: Record<GuardAction, number> = { off: 0, flag: 1, mask: 2, block: 3 };

/** Runs the rules of the kinds that are on. */
export class Finder {
  readonly #kinds: Map<string, Kind>;
  readonly #allowed: Set<string>;

  constructor(kinds: Kind[], allow: string[]) {
    this.#kinds = new Map(
      kinds.filter(({ action }) => action !== "off").map((kind) => [kind.name, kind]),
    );
    this.#allowed = new Set(allow.map(comparable));
  }

  actionOf(kind: string): GuardAction {
    return this.#kinds.get(kind)?.action ?? "off";
  }

  /** The findings in a text, in order and without overlaps. */
  find(text: string, folded: Folded = fold(text)): Finding[] {
    const findings: Finding[] = [];
    for (const { name: kind, rules, readsOriginal } of this.#kinds.values()) {
      for (const rule of rules) {
        let spans = rule(folded.text).map(folded.unfold);
        if (readsOriginal && folded.text !== text) spans = spans.concat(rule(text));
        for (const { start, end } of spans) {
          const isAllowed = this.#allowed.size > 0 &&
            this.#allowed.has(comparable(text.slice(start, end)));
          if (!isAllowed) findings.push({ kind, start, end });
        }
      }
    }
    return this.merge(findings);
  }

  merge(findings: Finding[]): Finding[] {
    return mergeFindings(findings, this);
  }
}

/** Joins findings that overlap into one, of the kind with the stricter action. */
export function mergeFindings(findings: Finding[], policy: Pick<Finder, "actionOf">): Finding[] {
  const merged: Finding[] = [];
  for (const finding of findings.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    const last = merged.at(-1);
    if (!last || finding.start >= last.end) {
      merged.push({ ...finding });
      continue;
    }
    last.end = Math.max(last.end, finding.end);
    if (SEVERITY[policy.actionOf(finding.kind)] > SEVERITY[policy.actionOf(last.kind)]) {
      last.kind = finding.kind;
    }
  }
  return merged;
}

/** The form in which a value is looked up in the allow list. */
function comparable(value: string): string {
  return fold(value).text.replace(/[\s-]/g, "").toLowerCase();
}
