const NUMBER = new Intl.NumberFormat();
const COMPACT = new Intl.NumberFormat(undefined, { notation: "compact", maximumFractionDigits: 1 });
const MONEY = new Intl.NumberFormat(undefined, {
  minimumFractionDigits: 2,
  maximumFractionDigits: 2,
});
const SMALL_MONEY = new Intl.NumberFormat(undefined, { maximumSignificantDigits: 2 });
const TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const DAY = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", timeZone: "UTC" });
const KINDS = new Map([["iban", "IBAN"], ["ip", "IP address"]]);

export const DAY_MS = 86_400_000;

export const formatNumber = (value: number): string => NUMBER.format(value);

export const formatCompact = (value: number): string => COMPACT.format(value);

/** A size, in the largest unit that it fills. */
export function formatBytes(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log2(bytes || 1) / 10));
  return `${NUMBER.format(+(bytes / 1024 ** power).toFixed(1))} ${["B", "KB", "MB", "GB"][power]}`;
}

/** An amount in the operator's currency. One answer often costs less than a hundredth. */
export const formatMoney = (value: number): string =>
  (value > 0 && value < 0.01 ? SMALL_MONEY : MONEY).format(value);

/** A moment, in the reader's time zone. */
export const formatTime = (iso: string): string => TIME.format(new Date(iso));

/** A UTC day such as `2027-03-01`, without its year. */
export const formatDay = (day: string): string => DAY.format(new Date(day));

/** The UTC day of a moment, as `2027-03-01`. */
export const utcDay = (time: number): string => new Date(time).toISOString().slice(0, 10);

/** How an account signs in. */
export function formatProvider(authProvider: string): string {
  return authProvider === "local" ? "Password" : "Single sign-on";
}

/** A kind of value that the guard finds, as words within a sentence. */
export function formatKind(kind: string): string {
  return KINDS.get(kind) ?? kind.replaceAll("_", " ");
}

/** The name of a field in the API, such as `dailyTokens`, as words: "Daily tokens". */
export function formatFieldName(name: string): string {
  return capitalize(name.replace(/\B[A-Z]/g, " $&").toLowerCase());
}

export function capitalize(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** The length of a text as the server counts it: in code points, once it is trimmed. */
export function countCharacters(text: string): number {
  return text.trim().replace(/[\u{10000}-\u{10ffff}]/gu, ".").length;
}
