import type { SampleView } from "../../../api";

export interface DistinctReading {
  text: string;
  runs: string[];
  isLabel: boolean;
}

const comparable = (text: string) => text.trim().normalize();

/** What the runs read, each text once, the commonest first. */
export function distinctReadings(sample: SampleView, runs: readonly string[]): DistinctReading[] {
  const byText = new Map<string, DistinctReading>();
  for (const run of runs) {
    const text = sample.runs[run]?.prediction?.trim();
    if (!text) continue;
    const isLabel = comparable(text) === comparable(sample.label ?? "");
    const reading = byText.get(comparable(text)) ?? { text, runs: [], isLabel };
    byText.set(comparable(text), { ...reading, runs: [...reading.runs, run] });
  }
  return [...byText.values()].sort((one, other) => other.runs.length - one.runs.length);
}
