import { ChevronDown, ChevronRight, Download, GitCompareArrows, Trophy } from "lucide-react";
import { useState } from "react";
import { useOperation } from "../../api";
import type { Version } from "../../api";
import { useCommands } from "../../commands";
import { Button, ErrorCallout } from "../../components";
import { common, formatTime, useText } from "../../i18n";
import { boardTitle, formatScore } from "../../shared/scores/format";
import { openChanges, openExport, openLeaderboard, ORIGINAL, useLocale } from "../../state";
import { strings } from "./strings";

function VersionScores({ version }: { version: string }) {
  const words = useText(common);
  const { data, error } = useOperation("scores", { version });
  if (error) return <ErrorCallout error={error} />;
  if (!data) return <p className="muted">{words.loading}</p>;
  return data.boards.map((board) => (
    <div key={boardTitle(board)} className="version-scores">
      <p className="muted truncate" title={boardTitle(board)}>
        {boardTitle(board)}
      </p>
      {board.runs.map(({ run_name, shown_rank, score }) => (
        <p key={run_name} className="row" data-run={run_name}>
          <span className="muted">{shown_rank ?? "–"}</span>
          <span className="truncate spacer">{run_name}</span>
          <span>{formatScore(score, board.metric)}</span>
        </p>
      ))}
    </div>
  ));
}

interface VersionProps {
  version: Version;
  previous: string;
  newest: boolean;
}

function VersionCard({ version, previous, newest }: VersionProps) {
  const text = useText(strings);
  const words = useText(common);
  // Scoring a version replays the whole log, so older ones wait until they are unfolded.
  const [unfolded, setUnfolded] = useState<boolean | null>(null);
  const open = unfolded ?? newest;
  const { name, dataset_id, note, author, time, samples } = version;
  const actions = [
    { id: "scores", icon: Trophy, run: () => openLeaderboard(name) },
    { id: "changes", icon: GitCompareArrows, run: () => openChanges({ from: previous, to: name }) },
    { id: "export", icon: Download, run: () => openExport(name) },
  ] as const;
  useCommands(
    actions.map(({ id, run }) => ({
      id: `version.${id}.${name}`,
      group: text.versions,
      title: text.ofVersion[id](name),
      run,
    })),
  );
  const Chevron = open ? ChevronDown : ChevronRight;
  return (
    <li className="card version" data-version={name}>
      <button type="button" className="row" aria-expanded={open} onClick={() => setUnfolded(!open)}>
        <Chevron size={14} className="muted" aria-hidden />
        <h3 className="truncate" title={name}>
          {name}
        </h3>
        <span className="muted truncate spacer" title={dataset_id}>
          {dataset_id}
        </span>
      </button>
      <p className="field-hint">
        {[words.samples(samples), author, formatTime(time, useLocale())].join(" · ")}
      </p>
      {note && <p className="version-note">{note}</p>}
      <div className="row version-actions">
        {actions.map(({ id, icon, run }) => (
          <Button
            key={id}
            small
            icon={icon}
            data-action={id}
            title={text.ofVersion[id](name)}
            onClick={run}
          >
            {text[id]}
          </Button>
        ))}
      </div>
      {open && <VersionScores version={name} />}
    </li>
  );
}

/** `versions` is oldest first, and is shown newest first. */
export function VersionList({ versions }: { versions: Version[] }) {
  const text = useText(strings);
  if (versions.length === 0) return <p className="muted">{text.noVersions}</p>;
  const cards = versions.map((version, at) => (
    <VersionCard
      key={version.name}
      version={version}
      previous={versions[at - 1]?.name ?? ORIGINAL}
      newest={at === versions.length - 1}
    />
  ));
  return <ol className="versions">{cards.toReversed()}</ol>;
}
