import { FlaskConical, Play } from "lucide-react";
import { useState } from "react";
import { call, queryClient, useOperation, useAsyncAction } from "../../api";
import type { CallDefaults, CallPlan } from "../../api";
import {
  Button,
  Callout,
  Checkbox,
  Dialog,
  ErrorCallout,
  Field,
  Select,
  TextField,
} from "../../components";
import { common, useLocalised, useText } from "../../i18n";
import { FilterBar } from "../../shared/filter";
import { showJobs, startJob } from "../../shared/inference/jobs";
import { strings } from "../../shared/inference/strings";
import type { CallPreset } from "../../state";
import { closeDialog, createWorkspaceStore, requireSaved, useOverview } from "../../state";
import { BackendFields } from "./BackendFields";
import { EVERY_RUN, hasInvalidField } from "./callForm";
import type { CallForm, TaskKind } from "./callForm";
import { textProps } from "./fields";
import type { FieldsProps } from "./fields";
import { initialForm } from "./initialForm";
import { ParameterFields } from "./ParameterFields";
import { PromptFields } from "./PromptFields";
import { TrialView } from "./TrialView";
import { useCallPlan } from "./useCallPlan";

/**
 * The forms that were closed without starting a job, so that closing the dialog by mistake loses
 * nothing.
 */
const useUnsentForms = createWorkspaceStore<Partial<Record<TaskKind, CallForm>>>({});

function RunField(props: FieldsProps) {
  const text = useText(strings);
  const words = useText(common);
  const runs = useOverview().runs.map(({ name }) => ({ value: name, label: name }));
  const { task, form, change } = props;
  if (task === "predict") {
    return (
      <TextField {...textProps(props, "run")} label={words.run} hint={text.runHint} autoFocus />
    );
  }
  if (task !== "judge") return null;
  return (
    <Field label={words.run}>
      <Select
        label={words.run}
        value={form.run}
        options={[{ value: EVERY_RUN, label: text.everyRun }, ...runs]}
        onChange={(run) => change({ run })}
      />
    </Field>
  );
}

function CallForms({ preset, defaults }: { preset: CallPreset; defaults: CallDefaults }) {
  const text = useText(strings);
  const localised = useLocalised();
  const { runs } = useOverview();
  const { task } = preset;
  const [form, setForm] = useState(() =>
    initialForm(preset, useUnsentForms.getState()[task], runs, defaults),
  );
  const { jobs, isCurrent, error } = useCallPlan(task, form, defaults);
  const wanted = jobs.filter(({ plan }) => plan.to_ask > 0 || form.purpose === "adopt");
  const count = (key: keyof CallPlan & ("to_ask" | "missing" | "stale" | "fresh" | "unready")) =>
    jobs.reduce((sum, { plan }) => sum + plan[key], 0);

  const trying = useAsyncAction(async () => {
    const request = (wanted[0] ?? jobs[0])?.request;
    await requireSaved();
    return request && call("try_call", { request, sample: null });
  });
  const starting = useAsyncAction(async () => {
    await requireSaved();
    for (const { request } of wanted) await startJob(request);
    useUnsentForms.setState({ [task]: undefined });
    closeDialog();
    queryClient.removeQueries({ queryKey: ["call_defaults"] });
    if (count("to_ask") > wanted.length) showJobs(true);
  });
  const change = (part: Partial<CallForm>) => {
    const next = { ...form, ...part };
    setForm(next);
    useUnsentForms.setState({ [task]: next });
    if (!starting.isPending) starting.reset();
  };
  const fields = { task, form, defaults, change };
  const ready = isCurrent && jobs.length > 0 && !starting.isPending;
  const warnings = jobs.flatMap(({ plan }) => plan.warnings.map(localised));

  const footer = (
    <>
      <span className="spacer muted call-count" role="status">
        {jobs.length > 0
          ? task === "measure"
            ? text.drawnFrom(count("to_ask"))
            : text.plan(count("missing"), count("stale"), count("fresh"), count("unready"))
          : hasInvalidField(form) && <span className="bad">{text.mistake}</span>}
      </span>
      <Button
        icon={FlaskConical}
        disabled={!ready || trying.isPending}
        onClick={() => trying.run()}
      >
        {trying.isPending ? text.trying : text.tryOne}
      </Button>
      <Button
        variant="primary"
        icon={Play}
        disabled={!ready || wanted.length === 0}
        onClick={() => starting.run()}
      >
        {text.start(jobs.length > 0 ? (jobs[0]?.plan.questions ?? count("to_ask")) : null)}
      </Button>
    </>
  );
  return (
    <Dialog title={text.titles[form.purpose ?? task]} footer={footer} onClose={closeDialog}>
      <div className="stack call-form">
        {form.purpose && <p className="muted">{text.purposes[form.purpose]}</p>}
        <RunField {...fields} />
        <BackendFields {...fields} />
        <PromptFields {...fields} />
        <ParameterFields {...fields} />
        {!form.purpose && (
          <Field label={text.samples}>
            <FilterBar filter={form.filter} onChange={(filter) => change({ filter })} />
          </Field>
        )}
        {task !== "measure" && (
          <Checkbox
            name="again"
            label={text.again}
            checked={form.again}
            onChange={(again) => change({ again })}
          />
        )}
        {warnings.length > 0 && <Callout tone="warn">{warnings.join("\n")}</Callout>}
        <ErrorCallout error={starting.error ?? trying.error} />
        {error && <Callout tone="warn">{localised(error.localised)}</Callout>}
        {trying.data && <TrialView key={trying.submittedAt} trial={trying.data} />}
      </div>
    </Dialog>
  );
}

export function CallDialog({ preset }: { preset: CallPreset }) {
  const text = useText(strings);
  const { data: defaults, error } = useOperation("call_defaults", null);
  if (defaults) return <CallForms preset={preset} defaults={defaults} />;
  if (!error) return null;
  return (
    <Dialog title={text.titles[preset.task]} onClose={closeDialog}>
      <ErrorCallout error={error} />
    </Dialog>
  );
}
