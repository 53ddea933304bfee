export const LARGEST_SEED = 2 ** 32 - 1;

/** A number as it is typed, on a Chinese keyboard too. Null if it is none. */
export function typedNumber(typed: string): number | null {
  const digits = typed.normalize("NFKC").replace("。", ".").trim();
  return /^-?(\d+\.?\d*|\.\d+)$/.test(digits) ? Number(digits) : null;
}

export function wholeNumber(typed: string, least: number, most: number): number | null {
  const value = typedNumber(typed);
  return value !== null && Number.isInteger(value) && value >= least && value <= most
    ? value
    : null;
}
