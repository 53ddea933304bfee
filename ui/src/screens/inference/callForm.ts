import type {
  CallRequest,
  Filter,
  JudgePurpose,
  KeySource,
  LayoutMode,
  Parameters,
  ReplyFormat,
  Task,
} from "../../api";
import { LARGEST_SEED, typedNumber, wholeNumber } from "../../i18n/numbers";

export type TaskKind = Task["kind"];

export const isSelfCheck = (kind: TaskKind) => kind === "self_check" || kind === "measure";

/** In place of a run's name, which is never empty. */
export const EVERY_RUN = "";

const DECIMALS = ["temperature", "top_p", "repetition_penalty"] as const;
const WHOLE = {
  max_tokens: [1, 2 ** 31],
  top_k: [-1, 2 ** 30],
  max_pixels: [1, 2 ** 31],
  count: [1, 2 ** 31],
  seed: [0, LARGEST_SEED],
  workers: [1, 256],
  attempts: [1, 100],
  timeout_seconds: [1, 86400],
} as const;
export type NumberField = (typeof DECIMALS)[number] | keyof typeof WHOLE;

/** The form holds what was typed, so that a half-written value is not lost. Blank means the default. */
export const BLANK = {
  run: "",
  engine: "server" as CallRequest["engine"]["kind"],
  command: "",
  url: "",
  model: "",
  key: "none" as KeySource["kind"],
  variable: "",
  prompt: "",
  twoStage: "" as LayoutMode | "",
  promptVersion: "",
  /** The judge's prompt comes from these files, not from the workspace. */
  fromFile: false,
  promptFile: "",
  systemFile: "",
  /** The prompt is being edited in the dialog, and `promptVersion` is the name to save it under. */
  isEditing: false,
  purpose: undefined as JudgePurpose | undefined,
  /** The text of a judge's own prompt, as it is edited or as an earlier job was given it. */
  ownPrompt: null as { prompt: string; system_prompt?: string } | null,
  reasoning: "",
  replyFormat: "text" as ReplyFormat,
  attributes: "",
  imageFirst: false,
  reasoningEffort: "",
  extra: "",
  /** One to a line. */
  headers: "",
  numbers: {} as Partial<Record<NumberField, string>>,
  filter: {} as Filter,
  again: false,
};
export type CallForm = typeof BLANK;

export function attributeLines(attributes: Record<string, string[] | undefined>): string {
  return Object.entries(attributes)
    .map(([name, values = []]) => `${name}: ${values.join(", ")}`)
    .join("\n");
}

export function formOf({ task, engine, pace, filter = {}, again = false }: CallRequest): CallForm {
  const server = engine.kind === "server" ? engine : undefined;
  const { extra = {}, reasoning_effort, ...sampling } = server?.parameters ?? {};
  const image = task.kind === "predict" || task.kind === "describe" ? task.image : undefined;
  const numbers = Object.entries<unknown>({
    ...sampling,
    ...pace,
    max_pixels: "max_pixels" in task ? task.max_pixels : image?.max_pixels,
    ...(task.kind === "measure" && { count: task.count, seed: task.seed }),
  });
  return {
    ...BLANK,
    ...(task.kind === "predict" && {
      run: task.run,
      prompt: task.prompt ?? "",
      twoStage: task.two_stage ?? "",
    }),
    ...(task.kind === "describe" && { attributes: attributeLines(task.attributes ?? {}) }),
    ...(task.kind === "judge" && {
      run: task.run,
      promptVersion: task.prompt_version ?? "",
      reasoning: task.reasoning ?? "",
      purpose: task.purpose ?? undefined,
      ownPrompt: task.prompt ? { prompt: task.prompt, system_prompt: task.system_prompt } : null,
    }),
    ...(task.kind !== "predict" && { replyFormat: task.reply_format ?? "text" }),
    ...(engine.kind === "program" && { command: engine.command }),
    ...(server && { url: server.url, model: server.model, key: server.key.kind }),
    ...(server?.key.kind === "environment" && { variable: server.key.variable }),
    engine: engine.kind,
    imageFirst: image?.first ?? false,
    reasoningEffort: reasoning_effort ?? "",
    extra: Object.keys(extra).length > 0 ? JSON.stringify(extra) : "",
    headers: server?.headers?.join("\n") ?? "",
    numbers: Object.fromEntries(
      numbers.flatMap(([name, value]) => (typeof value === "number" ? [[name, `${value}`]] : [])),
    ),
    filter,
    again,
  };
}

/** Undefined when the field is blank, and null when it is wrong. */
export function numberIn(form: CallForm, field: NumberField): number | null | undefined {
  const typed = form.numbers[field]?.trim();
  if (!typed) return undefined;
  if (!(field in WHOLE)) return typedNumber(typed);
  const [least, most] = WHOLE[field as keyof typeof WHOLE];
  return wholeNumber(typed, least, most);
}

/** Null unless it is a JSON object. */
export function extraIn({ extra }: CallForm): Parameters["extra"] | null {
  try {
    const parsed: unknown = JSON.parse(extra.trim() || "{}");
    const isObject = typeof parsed === "object" && !Array.isArray(parsed);
    return isObject ? (parsed as Parameters["extra"]) : null;
  } catch {
    return null;
  }
}

export function hasInvalidField(form: CallForm): boolean {
  const fields = Object.keys(form.numbers) as NumberField[];
  return extraIn(form) === null || fields.some((field) => numberIn(form, field) === null);
}

function attributesIn(typed: string): Record<string, string[]> {
  const lines = typed.split("\n").filter((line) => line.trim());
  return Object.fromEntries(
    lines.map((line) => {
      const [name = "", values = ""] = line.split(/[:：=](.*)/);
      return [name.trim(), values.split(/[,，、]/).map((value) => value.trim())];
    }),
  );
}

/**
 * The request that a form makes. The workers are divided among `runs` jobs, so that together they
 * keep to the number asked for.
 */
export function requestOf(
  kind: TaskKind,
  form: CallForm,
  pace: NonNullable<CallRequest["pace"]>,
  runs = 1,
): CallRequest {
  const number = (field: NumberField) => numberIn(form, field) ?? undefined;
  const { run, replyFormat: reply_format } = form;
  const image = { first: form.imageFirst, max_pixels: number("max_pixels") };
  const two_stage = form.engine === "server" && form.twoStage;
  const checking = { max_pixels: image.max_pixels, reply_format };
  const tasks: Record<TaskKind, Task> = {
    predict: {
      kind: "predict",
      run,
      image,
      ...(two_stage ? { two_stage } : { prompt: form.prompt }),
    },
    describe: { kind: "describe", attributes: attributesIn(form.attributes), image, reply_format },
    self_check: { kind: "self_check", ...checking },
    measure: { kind: "measure", ...checking, count: number("count"), seed: number("seed") },
    judge: {
      kind: "judge",
      run,
      prompt_version: form.promptVersion,
      reasoning: form.reasoning,
      purpose: form.purpose,
      reply_format,
      ...form.ownPrompt,
    },
  };
  const parameters: Parameters = {
    ...Object.fromEntries(
      [...DECIMALS, "max_tokens" as const, "top_k" as const].map((name) => [name, number(name)]),
    ),
    reasoning_effort: form.reasoningEffort.trim() || undefined,
    extra: extraIn(form) ?? {},
  };
  const key: KeySource =
    form.key === "environment" ? { kind: form.key, variable: form.variable } : { kind: form.key };
  const headers = form.headers.split("\n").filter((line) => line.trim());
  const engines: Record<CallForm["engine"], CallRequest["engine"]> = {
    server: { kind: "server", url: form.url.trim(), model: form.model, key, parameters, headers },
    program: { kind: "program", command: form.command },
    reader: { kind: "reader" },
  };
  return {
    task: tasks[kind],
    engine: engines[kind === "predict" ? form.engine : "server"],
    filter: form.filter,
    again: form.again,
    pace: {
      workers: Math.max(1, Math.floor((number("workers") ?? pace.workers) / runs)),
      attempts: number("attempts") ?? pace.attempts,
      timeout_seconds: number("timeout_seconds") ?? pace.timeout_seconds,
    },
  };
}
