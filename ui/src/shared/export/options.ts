import { create } from "zustand";
import type { ExportRequest, Filter, FormatChoice, TrainingTask } from "../../api";

export const SPLITS = ["train", "validation", "test"] as const;

/** The form as it was filled in. An option that the format lacks is kept, and not sent. */
export interface ExportOptions {
  scope: "all" | "bar" | "typed";
  filter: Filter;
  typedFilter: string;
  isSplit: boolean;
  splitRatios: Record<(typeof SPLITS)[number], string>;
  seed: string;
  isPaired: boolean;
  /** Empty for every run. */
  rejectedRun: string;
  regions: boolean;
  task: TrainingTask | "";
  prompt: string;
  withoutModelMade: boolean;
  withoutStale: boolean;
  withHistory: boolean;
  onlyChanged: boolean;
}

export const DEFAULT_OPTIONS: ExportOptions = {
  scope: "all",
  filter: {},
  typedFilter: "",
  isSplit: false,
  splitRatios: { train: "80", validation: "10", test: "10" },
  seed: "0",
  isPaired: false,
  rejectedRun: "",
  regions: false,
  task: "",
  prompt: "",
  withoutModelMade: false,
  withoutStale: false,
  withHistory: false,
  onlyChanged: false,
};

export interface OptionsProps {
  options: ExportOptions;
  onChange: (change: Partial<ExportOptions>) => void;
}

export const isOfRows = ({ purpose }: FormatChoice) =>
  purpose !== "benchmark" && purpose !== "upstream";

export function rowOptions(options: ExportOptions, choice?: FormatChoice): Partial<ExportRequest> {
  if (!choice || !isOfRows(choice)) return {};
  const { train, validation, test } = options.splitRatios;
  const splitRatios = { train: Number(train), validation: Number(validation), test: Number(test) };
  const task = choice.takes_prompt && options.task;
  const isPaired = choice.takes_pairs && options.isPaired && !task;
  return {
    ...(options.isSplit && { shares: splitRatios, seed: Number(options.seed) }),
    ...(isPaired && { pairs: options.rejectedRun ? { run: options.rejectedRun } : {} }),
    ...(choice.takes_prompt && options.prompt.trim() !== "" && { prompt: options.prompt }),
    ...(task && { task }),
    regions: options.regions && !isPaired && !task,
  };
}

/**
 * The options, by workspace. They outlive the screen, so that a skipped sample can be corrected in
 * between.
 */
export const useExportOptions = create<Record<string, ExportOptions>>(() => ({}));

export function presetExport(workspace: string, preset: Partial<ExportOptions>): void {
  useExportOptions.setState((all) => ({
    [workspace]: { ...DEFAULT_OPTIONS, ...all[workspace], ...preset },
  }));
}
