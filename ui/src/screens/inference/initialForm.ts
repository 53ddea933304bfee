import type { CallDefaults, Judge, RunInfo } from "../../api";
import { modelJudge } from "../../shared/inference/servedJudge";
import type { CallPreset } from "../../state";
import { BLANK, EVERY_RUN, formOf, isSelfCheck } from "./callForm";
import type { CallForm } from "./callForm";

/** The form that would ask for a judge's verdicts, as far as its values are known. */
function forJudge(form: CallForm, judge: Judge | undefined, defaults: CallDefaults): CallForm {
  if (!judge) return form;
  const earlier = defaults.recent.filter(({ task }) => task.kind === "judge").map(formOf);
  const known = [form, ...earlier].find(({ model }) => model === judge.model) ?? form;
  const ownPrompt = known.promptVersion === judge.prompt_version ? known.ownPrompt : null;
  const isKept = defaults.judge_prompts.some(({ version }) => version === judge.prompt_version);
  return {
    ...known,
    model: judge.model,
    promptVersion: judge.prompt_version,
    reasoning: judge.reasoning ?? "",
    fromFile: !isKept && !ownPrompt,
    isEditing: false,
    ownPrompt,
  };
}

function remembered(
  { task, run, filter = {}, again = false, request, purpose, judge }: CallPreset,
  unsent: CallForm | undefined,
  runs: RunInfo[],
  defaults: CallDefaults,
): CallForm {
  if (request) return { ...formOf(request), filter, again };
  const isForTheSame = (run === undefined || run === unsent?.run) && purpose === unsent?.purpose;
  if (unsent && isForTheSame && purpose !== "adopt") return { ...unsent, filter, again };
  const sameTask = defaults.recent.filter((used) => used.task.kind === task).map(formOf);
  const base = unsent ?? sameTask[0] ?? BLANK;
  if (task === "judge") {
    const judged = runs.find(({ name }) => name === run) ?? runs.find(modelJudge);
    const form = forJudge(base, judge ?? modelJudge(judged), defaults);
    return { ...form, run: run ?? EVERY_RUN, filter, again, purpose };
  }
  if (isSelfCheck(task)) {
    // Measuring and the self-check use the same model, so each starts from the other's form.
    const checker = defaults.recent.find((used) => isSelfCheck(used.task.kind));
    return { ...(checker ? formOf(checker) : BLANK), filter, again };
  }
  if (task === "describe") return { ...base, filter, again };
  // Another run's model and prompt would mix into this one, so those are left for the run to supply.
  const own = sameTask.find((form) => form.run === run);
  return {
    ...(own ?? { ...base, model: "", prompt: "", twoStage: "" }),
    run: run ?? "",
    filter,
    again,
  };
}

/** `unsent` is the form as it was when the dialog was last closed without starting anything. */
export function initialForm(
  preset: CallPreset,
  unsent: CallForm | undefined,
  runs: RunInfo[],
  defaults: CallDefaults,
): CallForm {
  const form = remembered(preset, unsent, runs, defaults);
  return preset.twoStage
    ? { ...form, engine: "server", twoStage: form.twoStage || preset.twoStage }
    : form;
}
