import { useQueries, useQuery } from "@tanstack/react-query";
import { operationOptions } from "../../api";
import type { CallDefaults, CallPlan, CallRequest } from "../../api";
import { useOverview, useDebounced } from "../../state";
import { EVERY_RUN, hasInvalidField, requestOf } from "./callForm";
import type { CallForm, TaskKind } from "./callForm";

const REREAD_MS = 1000;

/** Reads a prompt file, and again every second, since people edit it between trials. */
function usePromptFile(typed: string, wanted: boolean) {
  const path = typed.trim();
  return useQuery({
    ...operationOptions("read_prompt", { path }),
    enabled: wanted && path !== "",
    refetchInterval: REREAD_MS,
  });
}

/** The jobs that the form would start, each with its plan. No server is contacted. */
export function useCallPlan(task: TaskKind, typed: CallForm, { pace }: CallDefaults) {
  const shown = useOverview().runs.filter(({ hidden }) => !hidden);
  const form = useDebounced(typed);
  const readsFiles = task === "judge" && form.fromFile;
  const prompt = usePromptFile(form.promptFile, readsFiles);
  const system = usePromptFile(form.systemFile, readsFiles);
  const ownPrompt = readsFiles
    ? { prompt: prompt.data ?? "", system_prompt: system.data }
    : form.ownPrompt;
  const isFilled =
    !hasInvalidField(form) &&
    (!readsFiles || (prompt.isSuccess && (system.isSuccess || form.systemFile.trim() === ""))) &&
    (task !== "predict" || form.run.trim() !== "");

  const runs =
    task === "judge" && form.run === EVERY_RUN ? shown.map(({ name }) => name) : [form.run];
  const requests = runs.map((run) =>
    requestOf(task, { ...form, run, ownPrompt }, pace, runs.length),
  );
  const [first] = requests;
  const kind = first?.engine.kind;
  const hasBackend =
    kind === "reader" || (kind === "program" ? form.command : form.url).trim() !== "";
  const plans = useQueries({
    queries: requests.map((request) => ({
      ...operationOptions("plan_calls", request),
      enabled: isFilled && hasBackend,
    })),
  });
  const jobs = requests.flatMap((request, index): { request: CallRequest; plan: CallPlan }[] => {
    const plan = plans[index];
    return plan?.isSuccess ? [{ request, plan: plan.data }] : [];
  });
  const isPlanned = isFilled && hasBackend && jobs.length > 0 && jobs.length === requests.length;
  return {
    jobs: isPlanned ? jobs : [],
    /** False while the counts are still those of what was typed a moment ago. */
    isCurrent: form === typed,
    error: [...(readsFiles ? [prompt, system] : []), ...plans].find(({ error }) => error)?.error,
  };
}
