import { ChevronRight, GitMerge } from "lucide-react";
import { useEffect, useState, type ReactNode } from "react";
import { write, type Choice, type Conflict, type SampleView } from "../../api";
import { useCommands } from "../../commands";
import { Badge, Button, IconButton, Kbd } from "../../components";
import { useText } from "../../i18n";
import { enqueueEdit } from "../editor";
import { Byline, useFieldTitle } from "../fields/ChangeParts";
import { isUpToDate } from "../queue/readiness";
import { ConflictValue } from "./ConflictValue";
import { strings } from "./strings";

const SIDE_KEYS = ["<", ">", "|"];
const NEXT_KEY = "Shift+x";

/** One way to settle a conflict. */
interface Resolution {
  id: string;
  kind: "side" | "ancestor" | "merge";
  take: Choice;
  key?: string;
  title: string;
  heading: ReactNode;
  value: ReactNode;
}

function useResolutions(conflict: Conflict, sample?: SampleView): Resolution[] {
  const text = useText(strings);
  const { options, ancestor, merged } = conflict;
  const commonProps = { conflict, sample };
  // The sides are sorted oldest first, so that their keys stay the same when typing changes which
  // side is in use.
  const sides = options.toSorted((a, b) => a.time.localeCompare(b.time));
  const resolutions = sides.map((side, index): Resolution => ({
    id: `side-${index}`,
    kind: "side",
    take: { side: options.indexOf(side) + 1 },
    key: SIDE_KEYS[index],
    title: text.keepSide(side.author),
    heading: (
      <>
        <Byline change={side} />
        {side === options[0] && (
          <Badge tone="accent" title={text.inUseHint}>
            {text.inUse}
          </Badge>
        )}
      </>
    ),
    value: <ConflictValue {...commonProps} value={side.after} />,
  }));
  if (ancestor) {
    resolutions.push({
      id: "ancestor",
      kind: "ancestor",
      take: "ancestor",
      key: "Shift+u",
      title: text.keepAncestor,
      heading: (
        <>
          <b>{text.ancestor}</b>
          <Byline change={ancestor} />
        </>
      ),
      value: <ConflictValue {...commonProps} value={ancestor.after} />,
    });
  }
  if (merged !== null) {
    resolutions.push({
      id: "merge",
      kind: "merge",
      take: "merge",
      key: "Shift+b",
      title: text.keepMerge,
      heading: <b>{text.merge}</b>,
      value: <ConflictValue {...commonProps} value={merged} />,
    });
  }
  return resolutions;
}

interface ConflictsProps {
  conflicts: Conflict[];
  /** Undefined for conflicts in the workspace's settings. */
  sample?: SampleView;
  /** False when the reviewer has moved on, and this sample is still on screen. */
  active?: boolean;
  /** Called with the region that the conflict in view is about. It must be a stable function. */
  onRegion?: (sample: string, region: string) => void;
  onAllSettled?: () => void;
}

function OpenConflict({
  conflict,
  conflicts,
  sample,
  active = true,
  onRegion,
  onAllSettled,
  onNext,
}: ConflictsProps & { conflict: Conflict; onNext: () => void }) {
  const text = useText(strings);
  const titleOf = useFieldTitle(sample?.regions);
  const resolutions = useResolutions(conflict, sample);
  const id = sample?.id;
  const { region } = conflict;
  const hasSeveral = conflicts.length > 1;
  useEffect(() => {
    if (id !== undefined && region !== null) onRegion?.(id, region);
  }, [id, region, onRegion]);

  const settle = (take: Choice) =>
    enqueueEdit(id ?? "", async () => {
      const seen = conflict.options.map(({ edit }) => edit);
      await write("settle", { sample: id, seen, take }, { refresh: "background" });
      if (!hasSeveral) onAllSettled?.();
    });
  const commonProps = { group: text.group, enabled: active, isReady: isUpToDate };
  useCommands([
    ...resolutions.map(({ id, title, key, take }) => ({
      ...commonProps,
      id: `conflict.${id}`,
      title,
      keys: key ? [key] : [],
      run: () => settle(take),
    })),
    ...(hasSeveral
      ? [{ ...commonProps, id: "conflict.next", title: text.next, keys: [NEXT_KEY], run: onNext }]
      : []),
  ]);

  const isTyped = ["label", "content", "note"].includes(conflict.field);
  const hint = [text.hint, isTyped && text.byHand].filter(Boolean).join(" ");
  return (
    <section className="conflicts" aria-label={text.group}>
      <p className="row">
        <GitMerge size={14} className="warn" aria-hidden />
        <b role="alert">{text.conflict(titleOf(conflict))}</b>
        <span className="truncate spacer" title={hint}>
          {hint}
        </span>
        {hasSeveral && (
          <>
            <span className="conflict-place">
              {text.place(conflicts.indexOf(conflict) + 1, conflicts.length)}
            </span>
            <IconButton
              small
              icon={ChevronRight}
              label={text.next}
              keys={NEXT_KEY}
              onClick={onNext}
            />
          </>
        )}
      </p>
      <div className="conflict-options">
        {resolutions.map(({ id, kind, take, key, title, heading, value }) => (
          <div key={id} className="conflict-option" data-offer={kind}>
            <div className="row">
              {heading}
              <span className="spacer" />
              <Button small title={title} disabled={!active} onClick={() => settle(take)}>
                {text.keep}
                {key && <Kbd keys={key} />}
              </Button>
            </div>
            <div className={kind === "side" ? "conflict-value" : "conflict-outcome"}>{value}</div>
          </div>
        ))}
      </div>
    </section>
  );
}

/** The conflicts of a sample or of the workspace, one at a time. */
export function Conflicts(props: ConflictsProps) {
  const [index, setIndex] = useState(0);
  const { conflicts } = props;
  const conflict = conflicts[index] ?? conflicts[0];
  if (!conflict) return null;
  const next = () => setIndex(conflicts.indexOf(conflict) + 1);
  return <OpenConflict {...props} conflict={conflict} onNext={next} />;
}
