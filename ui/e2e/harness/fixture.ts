import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Sandbox } from "./sandbox";

export const DIMENSIONS = [
  "content_coverage_0_10",
  "symbol_accuracy_0_10",
  "indentation_alignment_0_10",
  "structure_format_0_10",
  "reading_region_order_0_10",
  "noise_and_usability_0_10",
];

export interface FixtureResult {
  prediction: string;
  /** In the order of `DIMENSIONS`. Without them there is no verdict. */
  marks?: number[];
  tags?: string[];
}

export interface FixtureSample {
  id: string;
  label: string;
  /** Relative to the set; `images/<id>.bmp` unless given. */
  image?: string;
  category?: string;
  difficulty?: string;
  runs?: Record<string, FixtureResult>;
}

/** A plain grey BMP. Errata tells formats by content, so it may go under any image's name. */
export function bitmap(shade: number, width = 96, height = 32): Buffer {
  const headerSize = 54;
  const file = Buffer.alloc(headerSize + width * height * 3, shade).fill(0, 0, headerSize);
  file.write("BM");
  file.writeUInt32LE(file.length, 2);
  file.writeUInt32LE(headerSize, 10);
  file.writeUInt32LE(40, 14);
  file.writeInt32LE(width, 18);
  file.writeInt32LE(height, 22);
  file.writeUInt16LE(1, 26);
  file.writeUInt16LE(24, 28);
  return file;
}

/** Writes a v5 folder with its runs. */
export function writeBenchmark(folder: string, samples: FixtureSample[]): string {
  const append = (path: string, content: Buffer | string) => {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content, { flag: "a" });
  };
  const record = (path: string, value: object) => append(path, `${JSON.stringify(value)}\n`);

  for (const [index, sample] of samples.entries()) {
    const { id, label, image = `images/${id}.bmp` } = sample;
    append(image, bitmap(200 - index));
    record("manifest.jsonl", {
      id,
      image,
      label,
      primary_category: sample.category ?? "P01",
      difficulty_level: sample.difficulty ?? "medium",
    });
    for (const [run, { prediction, marks, tags = [] }] of Object.entries(sample.runs ?? {})) {
      record(`runs/${run}/predictions.jsonl`, { image, model: run, label, prediction });
      if (!marks) continue;
      record(`runs/${run}/judge.jsonl`, {
        image,
        source_model: run,
        dimension_scores: Object.fromEntries(DIMENSIONS.map((name, at) => [name, marks[at]])),
        error_tags: tags,
        brief_reason: `Marks for ${id}.`,
        judge_model: "test-judge",
        judge_prompt_version: "v1",
      });
    }
  }
  return folder;
}

/** Imports the samples from the command line, and returns the workspace's path. */
export function makeWorkspace(sandbox: Sandbox, samples: FixtureSample[]): string {
  const workspace = sandbox.path("set.errata");
  sandbox.run(["import", workspace, writeBenchmark(sandbox.path("set"), samples)]);
  return workspace;
}
