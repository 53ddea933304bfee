import type { ComponentProps, ReactNode } from "react";
import type { FormatChoice } from "../../api";
import { Checkbox, Field, Select, TextField } from "../../components";
import { useText } from "../../i18n";
import { SPLITS } from "../../shared/export/options";
import type { ExportOptions, OptionsProps } from "../../shared/export/options";
import { useIsDocumentScheme, useOverview } from "../../state";
import { TASKS, taskStrings } from "../../shared/export/trainingTasks";
import { strings } from "./strings";

type ChoiceProps = ComponentProps<typeof Checkbox> & { hint: string; children?: ReactNode };

/** `children` are its settings, which show while it is on. */
export function Choice({ hint, children, ...checkbox }: ChoiceProps) {
  return (
    <div className="field export-choice">
      <Checkbox {...checkbox} />
      <p className="field-hint">{hint}</p>
      {checkbox.checked && children && <div className="row">{children}</div>}
    </div>
  );
}

const digits = (typed: string) => typed.normalize("NFKC").replace(/\D/g, "").slice(0, 9);

export function RowFields({ choice, options, onChange }: OptionsProps & { choice: FormatChoice }) {
  const text = useText(strings);
  const tasks = useText(taskStrings);
  const { runs } = useOverview();
  const hasPages = useIsDocumentScheme();
  const runOptions = runs.map(({ name }) => ({ value: name, label: name }));
  const task = choice.takes_prompt ? options.task : "";
  return (
    <>
      {choice.takes_prompt && (
        <Field label={tasks.task}>
          <Select<ExportOptions["task"]>
            label={tasks.task}
            value={task}
            options={[
              { value: "", label: tasks.noTask },
              ...TASKS.map((value) => ({ value, label: tasks.tasks[value] })),
            ]}
            onChange={(task) => onChange({ task })}
          />
        </Field>
      )}
      <Choice
        name="split"
        label={text.split}
        hint={text.splitHint}
        checked={options.isSplit}
        onChange={(isSplit) => onChange({ isSplit })}
      >
        {SPLITS.map((split) => (
          <TextField
            key={split}
            name={split}
            label={text.splits[split]}
            type="number"
            min={0}
            step="any"
            value={options.splitRatios[split]}
            onChange={(ratio) =>
              onChange({ splitRatios: { ...options.splitRatios, [split]: ratio } })
            }
          />
        ))}
        <TextField
          name="seed"
          label={text.seed}
          inputMode="numeric"
          value={options.seed}
          onChange={(seed) => onChange({ seed: digits(seed) })}
        />
      </Choice>
      {choice.takes_pairs && runs.length > 0 && !task && (
        <Choice
          name="pairs"
          label={text.pairs}
          hint={text.pairsHint}
          checked={options.isPaired}
          onChange={(isPaired) => onChange({ isPaired, regions: false })}
        >
          <Select
            label={text.rejectedRun}
            value={options.rejectedRun}
            options={[{ value: "", label: text.everyRun }, ...runOptions]}
            onChange={(rejectedRun) => onChange({ rejectedRun })}
          />
        </Choice>
      )}
      {hasPages && !task && (
        <Choice
          name="regions"
          label={text.regions}
          hint={text.regionsHint}
          checked={options.regions}
          onChange={(regions) => onChange({ regions, isPaired: false })}
        />
      )}
      {choice.takes_prompt && (
        <TextField
          name="prompt"
          label={text.prompt}
          placeholder={task ? tasks.ownPrompt : text.usualPrompt}
          value={options.prompt}
          onChange={(prompt) => onChange({ prompt })}
        />
      )}
    </>
  );
}
