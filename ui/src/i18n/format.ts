import type { Locale } from "./language";

export const LANGUAGE_TAGS: Record<Locale, string> = { en: "en", zh: "zh-CN" };

export function formatCount(count: number): string {
  return count.toLocaleString("en");
}

/** An English count with its noun: "1 sample", "1,200 samples". */
export function plural(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

/** "+0.31" or "−0.10"; null when the change is too small to show. */
export function formatChange(change: number, digits = 2): string | null {
  const size = Math.abs(change).toFixed(digits);
  if (Number(size) === 0) return null;
  return `${change > 0 ? "+" : "−"}${size}`;
}

export function formatTime(time: string, locale: Locale): string {
  return new Date(time).toLocaleString(LANGUAGE_TAGS[locale], {
    dateStyle: "medium",
    timeStyle: "short",
  });
}

const NO_VALUE = "–";

export const formatDecimal = (value: number | null, digits = 2) =>
  value === null ? NO_VALUE : value.toFixed(digits).replace("-", "−");

export const formatSigned = (value: number | null, digits = 2) =>
  value === null ? NO_VALUE : (formatChange(value, digits) ?? formatDecimal(0, digits));

export const formatFraction = (value: number | null) =>
  value === null ? NO_VALUE : `${(100 * value).toFixed(0)}%`;
