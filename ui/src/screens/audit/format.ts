import { formatChange } from "../../i18n";

const NONE = "–";

export const decimal = (value: number | null, digits = 2) =>
  value === null ? NONE : value.toFixed(digits).replace("-", "−");

export const signed = (value: number | null, digits = 2) =>
  value === null ? NONE : (formatChange(value, digits) ?? decimal(0, digits));

export const share = (value: number | null) =>
  value === null ? NONE : `${(100 * value).toFixed(0)}%`;
