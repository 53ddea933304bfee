import { useId } from "react";
import { useAsyncAction, write } from "../../api";
import type { ComparisonRules } from "../../api";
import { Button, Checkbox, ErrorCallout, Field, Form, JobProgress } from "../../components";
import { useText } from "../../i18n";
import { foldNames, FOLDS } from "../../shared/scores/comparisonRules";
import { createWorkspaceStore, toast, toastError, useOverview } from "../../state";
import { strings } from "./strings";

/**
 * The rules that are not applied yet. They outlive the screen, so that leaving it loses no typed
 * pattern.
 */
const useUnappliedRules = createWorkspaceStore<{ unapplied: ComparisonRules | null }>({
  unapplied: null,
});

export function ComparisonSettings() {
  const text = useText(strings);
  const folds = useText(foldNames);
  const patternsId = useId();
  const { comparison: stored, graphemes } = useOverview().scheme;
  const rules = useUnappliedRules((state) => state.unapplied) ?? stored;
  const tidied = { ...rules, ignore: rules.ignore.filter((pattern) => pattern.trim() !== "") };
  const changed = JSON.stringify(tidied) !== JSON.stringify(stored);
  const change = (part: Partial<ComparisonRules>) =>
    useUnappliedRules.setState({ unapplied: { ...rules, ...part } });
  const applying = useAsyncAction(async () => {
    await write("set_comparison", tidied);
    useUnappliedRules.setState({ unapplied: null });
    toast(text.rulesApplied);
  });
  return (
    <Form
      className="stack settings-section"
      aria-label={text.rules}
      onSubmit={() => applying.run()}
    >
      <header>
        <h2>{text.rules}</h2>
        <p className="field-hint">{text.rulesHint}</p>
      </header>
      <div className="settings-folds" role="group" aria-label={text.letPass}>
        <span>{text.letPass}</span>
        {FOLDS.map((fold) => (
          <Checkbox
            key={fold}
            name={fold}
            label={<span title={text.foldHints[fold]}>{folds[fold]}</span>}
            disabled={applying.isPending}
            checked={rules[fold]}
            onChange={(checked) => change({ [fold]: checked })}
          />
        ))}
      </div>
      <Checkbox
        name="graphemes"
        label={text.graphemes}
        checked={graphemes}
        onChange={(checked) => void write("set_graphemes", checked).catch(toastError)}
      />
      <Field label={text.patterns} hint={text.patternsHint} htmlFor={patternsId}>
        <textarea
          id={patternsId}
          name="ignore"
          className="input mono"
          rows={2}
          spellCheck={false}
          readOnly={applying.isPending}
          value={rules.ignore.join("\n")}
          onChange={(event) => change({ ignore: event.target.value.split("\n") })}
        />
      </Field>
      <ErrorCallout error={applying.error} />
      <div className="row">
        <Button
          type="submit"
          variant={changed ? "primary" : "default"}
          disabled={!changed || applying.isPending}
        >
          {text.applyRules}
        </Button>
        {applying.isPending ? (
          <JobProgress />
        ) : (
          changed && <span className="field-hint">{text.notApplied}</span>
        )}
      </div>
    </Form>
  );
}
