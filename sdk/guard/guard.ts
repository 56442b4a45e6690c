import { Finder, type Finding, type Kind, RULES } from "./finder.ts";
import type { Judgement, Sample, TextScanner } from "./judgement.ts";
import { outside, PLACEHOLDER } from "./masking/placeholders.ts";
import { createSession, type MaskingSession, type SessionState } from "./masking/session.ts";
import { maskByKind } from "./masking/splice.ts";
import {
  type BuiltInKind,
  checkGuardOptions,
  DEFAULT_ACTIONS,
  type GuardAction,
  type GuardOptions,
  type GuardPattern,
} from "./options.ts";
import { compilePattern } from "./rules/patterns.ts";
import { matchesOf, spanOf } from "./rules/span.ts";
import { createGuardStream, type GuardStreamOptions } from "./stream.ts";

/** Finds and hides sensitive values. It keeps nothing between calls, so one can serve everybody. */
export interface Guard extends TextScanner {
  /** The values in a text, in order. Values that overlap are one finding. */
  find(text: string): Finding[];
  /** What this guard does about a kind. */
  actionOf(kind: string): GuardAction;
  /** Judges a sample. It masks for good, with `[SECRET]`: a session masks reversibly. */
  scan(sample: Sample): Judgement;
  /** Starts the masking of one conversation, or resumes it from what `toJSON()` gave. */
  session(state?: SessionState): MaskingSession;
  /** Guards a streamed answer. The stream fails with a {@linkcode WithheldError} at a refusal. */
  stream(options?: GuardStreamOptions): TransformStream<string, string>;
}

/** Creates a guard with the built-in kinds. Wrong options are a `TypeError`. */
export function createGuard(options?: GuardOptions & { patterns?: undefined }): Guard;
/** Creates a guard that may have patterns. Await it, because their engine is loaded on first use. */
export function createGuard(options: GuardOptions): Guard | Promise<Guard>;
export function createGuard(given: GuardOptions = {}): Guard | Promise<Guard> {
  const { patterns, allow = [], ...actions } = checkGuardOptions(given);
  const builtIn = (Object.keys(RULES) as BuiltInKind[])
    .map((name) => ({ name, action: actions[name] ?? DEFAULT_ACTIONS[name], rules: RULES[name] }));
  if (!patterns) return guardOf(new Finder(builtIn, allow));
  return Promise.all(patterns.map(kindOf)).then((own) =>
    guardOf(new Finder([...builtIn, ...own], allow))
  );
}

async function kindOf({ name, pattern, action = "mask" }: GuardPattern): Promise<Kind> {
  return { name, action, rules: [await compilePattern(name, pattern)], readsOriginal: true };
}

function guardOf(finder: Finder): Guard {
  const guard: Guard = {
    find: (text) => finder.find(text),
    actionOf: (kind) => finder.actionOf(kind),
    scan: ({ text }) => judge(finder, text),
    session: (state) => createSession(finder, state),
    stream: (options = {}) => createGuardStream(guard, options),
  };
  return guard;
}

function judge(finder: Finder, text: string): Judgement {
  // An operator's pattern may match a part of a placeholder, which has to stay whole.
  const findings = outside(
    matchesOf(PLACEHOLDER, text).map((match) => spanOf(match)),
    finder.find(text),
  );
  const causes = [...new Set(findings.map(({ kind }) => kind))];
  if (causes.some((kind) => finder.actionOf(kind) === "block")) {
    return { verdict: "blocked", causes };
  }
  const hidden = findings.filter(({ kind }) => finder.actionOf(kind) === "mask");
  const verdict = hidden.length > 0 ? "masked" : "allowed";
  return { verdict, text: maskByKind(text, hidden), causes };
}
