export const LARGEST_SEED = 2 ** 32 - 1;

/** Parses a typed number, full-width digits included. Null if the text is not a number. */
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
