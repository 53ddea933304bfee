import type { PredictionFault } from "../../../api";
import { Badge } from "../../../components";
import { useText } from "../../../i18n";
import { strings } from "./strings";

/** Flags a prediction that is empty, a refusal, a loop or cut short. */
export function FaultBadge({ fault }: { fault: PredictionFault | null | undefined }) {
  const text = useText(strings);
  return (
    fault && (
      <Badge tone="bad" data-fault={fault} title={text.faultHints[fault]}>
        {text.faults[fault]}
      </Badge>
    )
  );
}
