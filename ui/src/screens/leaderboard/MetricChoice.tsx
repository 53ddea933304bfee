import type { TextMetric } from "../../api";
import { Segmented, Select } from "../../components";
import { useText } from "../../i18n";
import { metricNames } from "../../shared/scores/metricNames";
import { baseOf, FORMS, formOf, METRICS, withForm } from "./metricForms";
import { strings } from "./strings";

interface MetricChoiceProps {
  metric: TextMetric;
  onChange: (metric: TextMetric) => void;
}

/** The text metric, and for an error rate how it is averaged. */
export function MetricChoice({ metric, onChange }: MetricChoiceProps) {
  const metrics = useText(metricNames);
  const text = useText(strings);
  const base = baseOf(metric);
  return (
    <>
      <Segmented
        label={text.rankBy}
        value={base}
        options={METRICS.map((value) => ({ value, label: metrics[value] }))}
        onChange={(chosen) => onChange(withForm(chosen, formOf(metric)))}
      />
      {(base === "cer" || base === "wer") && (
        <Select
          small
          label={text.averaging}
          value={formOf(metric)}
          options={FORMS.map((value) => ({ value, label: text.forms[value] }))}
          onChange={(form) => onChange(withForm(base, form))}
        />
      )}
    </>
  );
}
