import { useMemo } from "react";
import type { Finding, FindingKind } from "../../api";
import { useCommands } from "../../commands";
import { cursorIndex, CursorList } from "../../components";
import { common, useText } from "../../i18n";
import { openReview } from "../../state";
import { FindingRow, KindHeading, KINDS_WITH_IMAGES } from "./FindingRows";
import { linesOf, samplesOf } from "./findings";
import type { FindingLine } from "./findings";
import { strings } from "./strings";
import { ACTION_KEYS, useFindingActions } from "./useFindingActions";
import type { ActionId, PendingAction } from "./useFindingActions";
import { useValidation } from "./validation";

function toggleFold(kind: FindingKind): void {
  useValidation.setState(({ folded, cursor }) => ({
    folded: folded.includes(kind) ? folded.filter((other) => other !== kind) : [...folded, kind],
    cursor: { ...cursor, key: kind },
  }));
}

function estimateHeight({ kind, heading }: FindingLine): number {
  if (heading) return 58;
  return KINDS_WITH_IMAGES.includes(kind) ? 144 : 32;
}

interface FindingListProps {
  findings: Finding[];
  onAsk: (pendingAction: PendingAction) => void;
}

export function FindingList({ findings, onAsk }: FindingListProps) {
  const text = useText(strings);
  const words = useText(common);
  const { cursor, folded } = useValidation();
  const lines = useMemo(() => linesOf(findings, folded), [findings, folded]);
  const actionsOf = useFindingActions(onAsk);
  const index = cursorIndex(lines, cursor);
  const current = lines[index];
  const available = current ? actionsOf(current) : [];
  const open = (line: FindingLine, sample?: string) => {
    const own = samplesOf(line.findings);
    // A finding about one sample opens among the others of its kind, to be worked through in turn.
    const ids = own.length > 1 ? own : samplesOf(findings.filter(({ kind }) => kind === line.kind));
    openReview({ queue: "all", filter: { ids } }, sample ?? own[0]);
  };
  const group = text.findings;
  useCommands([
    {
      id: "findings.open",
      group,
      title: words.openInReview,
      keys: ["Enter"],
      enabled: current?.findings.some(({ samples }) => samples.length > 0),
      run: () => current && open(current),
    },
    {
      id: "findings.fold",
      group,
      title: text.fold,
      keys: ["Space"],
      run: () => current && toggleFold(current.kind),
    },
    ...(Object.keys(ACTION_KEYS) as ActionId[]).map((id) => {
      const action = available.find((candidate) => candidate.id === id);
      return {
        id: `findings.${id}`,
        group,
        title: text.actions[id].title,
        keys: [ACTION_KEYS[id]],
        enabled: action !== undefined,
        run: () => action?.run(),
      };
    }),
  ]);

  const firstOf = (blocks: boolean) => findings.find((finding) => finding.blocks === blocks)?.kind;
  const sections = new Map([
    [firstOf(true), text.blockingSection],
    [firstOf(false), text.warningSection],
  ]);
  const draw = (line: FindingLine) => {
    const { kind, heading, findings: own } = line;
    // Relinking is for a whole folder, so its button is on the heading alone.
    const actions = actionsOf(line).filter(({ id }) =>
      id === "relink" ? heading : !heading || own.length > 1 || folded.includes(kind),
    );
    if (!heading) {
      return (
        own[0] && <FindingRow finding={own[0]} actions={actions} onOpen={(id) => open(line, id)} />
      );
    }
    return (
      <>
        {sections.has(kind) && <h2 className="finding-section">{sections.get(kind)}</h2>}
        <KindHeading
          line={line}
          folded={folded.includes(kind)}
          actions={actions}
          onFold={() => toggleFold(kind)}
        />
      </>
    );
  };
  return (
    <CursorList
      label={group}
      rows={lines}
      index={index}
      onMove={(moved) => useValidation.setState({ cursor: moved })}
      estimateHeight={estimateHeight}
    >
      {draw}
    </CursorList>
  );
}
