import type { Difference, FieldChange, JsonValue, SampleChanges } from "../../api";

export const KINDS = [
  "label",
  "regions",
  "override",
  "status",
  "details",
  "image",
  "records",
  "presence",
  "settings",
] as const;
export type Kind = (typeof KINDS)[number];

/** One row of the list. Settings have no sample, and a sample that came or went has no change. */
export interface Entry {
  key: string;
  kind: Kind;
  sample: SampleChanges | null;
  change: FieldChange | null;
}

/** What the list is filtered by. An empty value matches everything. */
export interface ChangeFilter {
  kind: Kind | "";
  author: string;
  text: string;
}

export const NO_FILTER: ChangeFilter = { kind: "", author: "", text: "" };

function kindOf({ run, region, field }: FieldChange): Kind {
  if (run !== null) return /^(prediction|verdict)/.test(field) ? "records" : "override";
  if (region) return field === "content" ? "label" : "regions";
  return field === "label" || field === "status" || field === "image" ? field : "details";
}

/** The scheme is one field, but has a row for each of its changes. */
const partOf = (change: FieldChange | null) => (change?.field === "scheme" ? change.edit : null);

export function entriesOf({ samples, settings }: Difference): Entry[] {
  const entry = (kind: Kind, sample: SampleChanges | null, change: FieldChange | null) => ({
    key: JSON.stringify([
      sample?.sample,
      change?.run,
      change?.region,
      change?.field,
      partOf(change),
    ]),
    kind,
    sample,
    change,
  });
  const ofSample = (sample: SampleChanges) =>
    sample.presence === "kept"
      ? sample.changes.map((change) => entry(kindOf(change), sample, change))
      : [entry("presence", sample, null)];
  return [
    ...settings.map((change) => entry("settings", null, change)),
    ...samples.flatMap((sample) =>
      ofSample(sample).sort((left, right) => KINDS.indexOf(left.kind) - KINDS.indexOf(right.kind)),
    ),
  ];
}

export interface Line extends Entry {
  /** Whether it is its sample's first line, which has the heading. */
  isFirstOfSample: boolean;
  /** Its reasons, unless the line above has just given them. */
  why: string[];
}

export function linesOf(entries: Entry[]): Line[] {
  return entries.map((entry, at) => {
    const above = entries[at - 1];
    const isFirstOfSample = entry.sample !== above?.sample;
    const said = isFirstOfSample || !above?.change ? [] : [above.change.after, ...above.change.why];
    const why = entry.change?.why ?? [];
    return {
      ...entry,
      isFirstOfSample,
      why: why.every((reason) => said.includes(reason)) ? [] : why,
    };
  });
}

export function asText(value: JsonValue): string {
  if (value === null) return "";
  return typeof value === "string" ? value : JSON.stringify(value, null, 2);
}

export function filterEntries(entries: Entry[], { kind, author, text }: ChangeFilter): Entry[] {
  const wanted = text.trim().toLowerCase();
  const mentions = ({ sample, change }: Entry) => {
    const own = change
      ? [change.run, change.title.en, change.title.zh, change.before, change.after, ...change.why]
      : [];
    const values = [sample?.sample ?? null, ...own];
    return values.some((value) => asText(value).toLowerCase().includes(wanted));
  };
  return entries.filter(
    (entry) =>
      (!kind || entry.kind === kind) &&
      (!author || entry.change?.authors.includes(author)) &&
      (!wanted || mentions(entry)),
  );
}
