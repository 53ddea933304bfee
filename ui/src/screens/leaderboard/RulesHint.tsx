import { useText } from "../../i18n";
import { foldNames, FOLDS } from "../../shared/scores/comparisonRules";
import { showScreen, useOverview } from "../../state";
import { strings } from "./strings";

/** Says what the comparison rules let pass, beside figures that follow them. */
export function RulesHint() {
  const text = useText(strings);
  const folds = useText(foldNames);
  const rules = useOverview().scheme.comparison;
  const passed = FOLDS.filter((fold) => rules[fold]).map((fold) => folds[fold].toLowerCase());
  if (rules.ignore.length > 0) passed.push(text.patternCount(rules.ignore.length));
  if (passed.length === 0) return null;
  return (
    <button type="button" className="link rules-hint" onClick={() => showScreen("rules")}>
      {text.rulesInUse(passed)}
    </button>
  );
}
