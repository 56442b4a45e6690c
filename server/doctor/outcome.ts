import { closestMatch } from "leven";
import type { Check, CheckStatus } from "../api/doctor.ts";
import { startOf } from "../text.ts";

/** What came of trying one thing. */
export interface Outcome {
  status: CheckStatus;
  detail: string;
  fix?: string | undefined;
  tokens?: number;
}

/** It works. */
export const ok = (detail: string): Outcome => ({ status: "ok", detail });

/** The server can run with it, but perhaps not as the operator means it to. */
export const warning = (detail: string, fix: string): Outcome => ({
  status: "warning",
  detail,
  fix,
});

/** The server would fail at it. */
export const failed = (detail: string, fix: string): Outcome => ({ status: "failed", detail, fix });

/** It was not tried. `fix` says how it can be. */
export const skipped = (detail: string, fix?: string): Outcome => ({
  status: "skipped",
  detail,
  fix,
});

const MAX_NAME_LENGTH = 200;

/** Makes a line of an outcome. No character in it can steer a terminal or begin another line. */
export function toCheck(subject: string, { status, detail, fix, tokens = 0 }: Outcome): Check {
  return {
    subject: visible(startOf(subject, MAX_NAME_LENGTH)),
    status,
    detail: visible(detail),
    fix: fix ? visible(fix) : null,
    tokens,
  };
}

function visible(text: string): string {
  return text.replace(
    /[\p{C}\p{Zl}\p{Zp}]/gu,
    (found) => `\\u{${found.codePointAt(0)!.toString(16)}}`,
  );
}

/** A name that a peer or the operator chose, in quotes and of a bounded length. */
export function quoted(name: string): string {
  return `"${startOf(name, MAX_NAME_LENGTH)}"`;
}

/** The one of `names` that is spelt most like `name`, in quotes. */
export function nearest(name: string, names: string[]): string | undefined {
  const found = closestMatch(name, names.filter(({ length }) => length <= MAX_NAME_LENGTH));
  return found && quoted(found);
}

/** Such as `1 tool` or `3 tools`. */
export function counted({ length }: unknown[], noun: string): string {
  return `${length} ${noun}${length === 1 ? "" : "s"}`;
}
