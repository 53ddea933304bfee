import type { Finding, FindingKind } from "../../api";

/** A line of the list: the heading of a kind, with all its findings, or one finding. */
export interface FindingLine {
  key: string;
  kind: FindingKind;
  heading: boolean;
  findings: Finding[];
}

export const isOpen = (finding: Finding) => finding.waiver === null;

/** Core gives findings in order of kind, and so those that block before the warnings. */
export function linesOf(findings: Finding[], folded: readonly FindingKind[]): FindingLine[] {
  return [...new Set(findings.map(({ kind }) => kind))].flatMap((kind) => {
    const own = findings.filter((finding) => finding.kind === kind);
    const lines = folded.includes(kind) ? [] : own;
    return [
      { key: kind, kind, heading: true, findings: own },
      ...lines.map((finding) => ({ key: finding.key, kind, heading: false, findings: [finding] })),
    ];
  });
}

export function samplesOf(findings: Finding[]): string[] {
  return [...new Set(findings.flatMap((finding) => finding.samples))];
}
