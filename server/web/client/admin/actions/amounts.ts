const SCALES: Record<string, number> = { k: 1e3, m: 1e6 };

/**
 * The whole number that someone typed, such as `50000`, `50,000`, `50.000` or `50k`. Gives
 * `undefined` for anything else, and for what people would read differently, such as `1.500k`.
 */
export function parseCount(typed: string): number | undefined {
  const text = typed.normalize("NFKC").trim().toLowerCase();
  const [, amount, scale] = /^(\d+(?:[.,]\d{1,2})?) ?([km])$/.exec(text) ?? [];
  const isWhole = /^(?:\d+|[1-9]\d{0,2}([., '’_])\d{3}(?:\1\d{3})*)$/.test(text);
  const count = amount
    ? Math.round(Number(amount.replace(",", ".")) * SCALES[scale!]!)
    : isWhole && Number(text.replace(/\D/g, ""));
  return Number.isSafeInteger(count) ? count as number : undefined;
}
