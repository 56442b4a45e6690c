import * as v from "valibot";
import type { Finder, Finding } from "../finder.ts";
import type { GuardAction } from "../options.ts";
import { fold } from "../rules/fold.ts";
import { matchesOf, spanOf } from "../rules/span.ts";
import { KnownValues } from "./known_values.ts";
import { outside, PLACEHOLDER, unescaped } from "./placeholders.ts";
import { createRestorer, Issued, type RestoreFormat, type Restorer } from "./restorer.ts";
import { type Hidden, splice } from "./splice.ts";

/** A finding, with what was done about it. */
export interface HandledFinding extends Finding {
  /** The action of its kind. */
  action: Exclude<GuardAction, "off">;
  /** What stands in its place, unless it was only flagged. */
  placeholder?: string;
}

/** What came of masking a text. */
export interface Masked {
  /** The text with placeholders, for blocked values too, so that it is safe to keep or to list. */
  text: string;
  /** What was found, with its place in the original. */
  findings: HandledFinding[];
  /** Whether a value of a blocked kind was found, so that the text must go no further. */
  blocked: boolean;
}

/** How to mask a text. */
export interface MaskOptions {
  /**
   * Whether the model wrote the text in this conversation, and it has not been restored. Its
   * placeholders then keep their meaning. Default: `false`.
   */
  fromModel?: boolean | undefined;
}

/** A session as plain data. It holds the values, so keep it as safe as the conversation. */
export interface SessionState {
  /** What each placeholder stands for. */
  issued: { placeholder: string; kind: string; value: string }[];
  /** Placeholders that came from elsewhere, and that are therefore never issued. */
  foreign: string[];
}

/** The placeholders of one conversation. The same texts in the same order give the same ones. */
export interface MaskingSession {
  /** Replaces the values in a text, and those that were masked before, with placeholders. */
  mask(text: string, options?: MaskOptions): Masked;
  /** Puts back the values of the placeholders that this session issued. Default: `markdown`. */
  restore(text: string, format?: RestoreFormat): string;
  /** The same, for a text that comes in pieces. */
  restorer(format?: RestoreFormat): Restorer;
  /** What a placeholder stands for, if this session issued it. */
  lookUp(placeholder: string): SessionState["issued"][number] | undefined;
  /** The state, from which {@linkcode Guard.session} resumes. */
  toJSON(): SessionState;
}

/**
 * The kind of a typed placeholder that reads like an issued one. It is masked itself, so that it
 * comes back as it was typed. No pattern can have this name.
 */
const TYPED = "TYPED";

const stateSchema = v.object({
  issued: v.array(v.object({
    placeholder: v.pipe(v.string(), v.regex(/^\[[A-Z][A-Z\d_]*_\d+\]$/)),
    kind: v.string(),
    value: v.string(),
  })),
  foreign: v.array(v.string()),
});

/** Creates a session, or resumes one. */
export function createSession(finder: Finder, state?: SessionState): MaskingSession {
  if (state !== undefined && !v.is(stateSchema, state)) {
    throw new TypeError("Cannot resume session: the state is not what toJSON() gave");
  }
  const issued = new Map<string, SessionState["issued"][number]>();
  const placeholders = new Map<string, string>();
  const foreign = new Set(state?.foreign);
  /** The last number tried after each opening, such as `[SECRET_`. */
  const counts = new Map<string, number>();
  const known = new KnownValues();
  const restorable = new Issued();

  function remember(placeholder: string, kind: string, value: string): void {
    issued.set(placeholder, { placeholder, kind, value });
    placeholders.set(value, placeholder);
    restorable.add(placeholder, value);
    if (kind !== TYPED) known.add(fold(value).text, kind);
  }
  for (const { placeholder, kind, value } of state?.issued ?? []) {
    remember(placeholder, kind, value);
  }

  function placeholderFor(kind: string, value: string): string {
    const opening = openingOf(kind);
    while (!placeholders.has(value)) {
      const count = (counts.get(opening) ?? 0) + 1;
      counts.set(opening, count);
      const placeholder = `${opening}${count}]`;
      if (!issued.has(placeholder) && !foreign.has(placeholder)) remember(placeholder, kind, value);
    }
    return placeholders.get(value)!;
  }

  /** The placeholders in a text that this session issued. All others become foreign. */
  function notePlaceholders(text: string): Finding[] {
    return matchesOf(PLACEHOLDER, text).flatMap((match) => {
      if (issued.has(unescaped(match[0]))) return [{ kind: TYPED, ...spanOf(match) }];
      foreign.add(unescaped(match[0]));
      return [];
    });
  }

  function findValues(text: string): Finding[] {
    const folded = fold(text);
    const found = finder.find(text, folded);
    for (const { kind, start, end } of found) {
      if (finder.actionOf(kind) !== "flag") known.add(fold(text.slice(start, end)).text, kind);
    }
    const recurring = known.find(folded.text).map((span) => ({ ...span, ...folded.unfold(span) }));
    return finder.merge(found.concat(recurring));
  }

  function mask(text: string, { fromModel = false }: MaskOptions = {}): Masked {
    const own = notePlaceholders(text);
    const values = findValues(text);
    const spans = fromModel ? outside(own, values) : finder.merge(values.concat(own));
    const findings: HandledFinding[] = [];
    const hidden: Hidden[] = [];
    for (const { kind, start, end } of spans) {
      const value = text.slice(start, end);
      // A value that was masked under other options stays masked, though its kind is now off.
      const given = finder.actionOf(kind);
      const action = given === "off" ? "mask" : given;
      const hides = action !== "flag" || placeholders.has(value) ||
        (!fromModel && value.search(PLACEHOLDER) >= 0);
      const placeholder = hides ? placeholderFor(kind, value) : undefined;
      if (kind !== TYPED) {
        findings.push({ kind, start, end, action, ...placeholder && { placeholder } });
      }
      hidden.push({ start, end, placeholder });
    }
    const blocked = findings.some(({ action }) => action === "block");
    return { text: splice(text, hidden), findings, blocked };
  }

  return {
    mask,
    restore: (text, format = "markdown") => restorable.restore(text, format),
    restorer: (format = "markdown") => createRestorer(restorable, format),
    lookUp: (placeholder) => issued.get(placeholder),
    toJSON: () => ({
      issued: [...issued.values()].map((entry) => ({ ...entry })),
      foreign: [...foreign],
    }),
  };
}

function openingOf(kind: string): string {
  return `[${kind.toUpperCase()}_`;
}
