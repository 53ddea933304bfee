import { ComparisonSettings } from "./ComparisonSettings";
import { SchemeSettings } from "./SchemeSettings";

/** What belongs to the set and not to a person: its comparison rules and its scheme. */
export function RulesScreen() {
  return (
    <div className="page rules-page">
      <div className="stack">
        <ComparisonSettings />
        <SchemeSettings />
      </div>
    </div>
  );
}
