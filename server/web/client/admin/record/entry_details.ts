import type {
  Change,
  Details,
  FailureCounts,
  RecordEntry,
  Rights,
} from "../../../../api/record.ts";
import { formatFieldName, formatNumber, formatTime } from "../../format.ts";

/** The fields whose names do not say it well enough once they are split into words. */
const LABELS = new Map([
  ["isAdmin", "Administrator"],
  ["isAuditor", "Auditor"],
  ["isServiceAccount", "Service account"],
  ["onHold", "Legal hold"],
]);

/** An entry's details, as short lines. Those of most actions need no code of their own. */
export function describeDetails({ action, details }: RecordEntry): string[] {
  if (action === "account.changed" && details.after) {
    return describeChange(details as Details & Change);
  }
  if (action === "account.created" && details.after) {
    const { username: _, ...rights } = details.after as Rights;
    return describeFields(
      rights,
      (value) => value !== false && value !== null && `${value}` !== "",
    );
  }
  if (action === "login.failures_counted" && details.since) {
    const { count, since, byAddress } = details as Details & FailureCounts;
    return [
      `${formatNumber(count)} since ${formatTime(since)}`,
      `Most from: ${describeValue(byAddress)}`,
    ];
  }
  return describeFields(details, (value) => describeValue(value) !== "");
}

function describeChange({ before, after, changed }: Change): string[] {
  const fields = Object.keys(after) as (keyof Rights)[];
  return [
    ...fields.map((field) =>
      `${labelOf(field)}: ${describeValue(before[field])} → ${describeValue(after[field])}`
    ),
    ...changed.map((field) => `${labelOf(field)} changed`),
  ];
}

function describeFields(fields: Details, isShown: (value: unknown) => boolean): string[] {
  return Object.entries(fields).filter(([, value]) => isShown(value))
    .map(([name, value]) => `${labelOf(name)}: ${describeValue(value)}`);
}

function describeValue(value: unknown): string {
  if (value === null) return "default";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value === "number") return formatNumber(value);
  if (Array.isArray(value)) return value.map(describeValue).join(", ") || "none";
  if (typeof value !== "object") return String(value);
  return Object.entries(value).map(([name, inner]) => `${name} (${describeValue(inner)})`).join(
    ", ",
  );
}

function labelOf(field: string): string {
  return LABELS.get(field) ?? formatFieldName(field);
}
