// A text metric as its base, such as CER, and the form in which that is averaged.

import type { TextMetric } from "../../api";

export const METRICS = ["ned", "cer", "wer", "exact"] as const;
export const FORMS = ["pooled", "capped", "mean", "mean_capped"] as const;
type Base = (typeof METRICS)[number];
type Form = (typeof FORMS)[number];

export const baseOf = (metric: TextMetric): Base =>
  METRICS.find((base) => metric.startsWith(base)) ?? "ned";

export const formOf = (metric: TextMetric): Form =>
  FORMS.find((form) => metric === `${baseOf(metric)}_${form}`) ?? "pooled";

/** Only the error rates have forms. */
export const withForm = (base: Base, form: Form): TextMetric =>
  (base === "cer" || base === "wer") && form !== "pooled" ? `${base}_${form}` : base;
