import { defineStrings } from "../../i18n";

export const metricNames = defineStrings({
  en: {
    ned: "NED",
    cer: "CER",
    wer: "WER",
    exact: "Exact match",
  },
  zh: {
    ned: "NED",
    cer: "CER",
    wer: "WER",
    exact: "完全匹配",
  },
});
