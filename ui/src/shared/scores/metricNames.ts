import type { TextMetric } from "../../api";
import { defineStrings } from "../../i18n";

export const metricNames = defineStrings({
  en: {
    ned: "NED",
    cer: "CER",
    cer_capped: "CER, capped",
    cer_mean: "Mean CER",
    cer_mean_capped: "Mean CER, capped",
    wer: "WER",
    wer_capped: "WER, capped",
    wer_mean: "Mean WER",
    wer_mean_capped: "Mean WER, capped",
    exact: "Exact match",
  } satisfies Record<TextMetric, string>,
  zh: {
    ned: "NED",
    cer: "CER",
    cer_capped: "CER（封顶）",
    cer_mean: "平均 CER",
    cer_mean_capped: "平均 CER（封顶）",
    wer: "WER",
    wer_capped: "WER（封顶）",
    wer_mean: "平均 WER",
    wer_mean_capped: "平均 WER（封顶）",
    exact: "完全匹配",
  },
});
