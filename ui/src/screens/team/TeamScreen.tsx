import { FileDiff, GitMerge, Scissors } from "lucide-react";
import { isServed } from "../../platform";
import { useOperation, write } from "../../api";
import { useCommands } from "../../commands";
import { Button, Callout, Failure, Figures, Loading, IfAllowed } from "../../components";
import { useText } from "../../i18n";
import { Conflicts } from "../../shared/conflicts/Conflicts";
import { openReview, showDialog, toast, toastError, useOverview } from "../../state";
import { Agreement } from "./Agreement";
import { People } from "./People";
import { Progress } from "./Progress";
import { strings } from "./strings";

const ACTIONS = [
  { kind: "shares", icon: Scissors, key: "s" },
  { kind: "patch", icon: FileDiff, key: "p" },
  { kind: "merge", icon: GitMerge, key: "m" },
] as const;

/**
 * Registers the team commands. They are in the palette on every screen, and have keys only on this
 * one.
 */
export function useTeamCommands(isShown: boolean): void {
  const text = useText(strings);
  useCommands(
    ACTIONS.map(({ kind, key }) => ({
      id: `team.${kind}`,
      group: text.title,
      title: `${text[kind].title}…`,
      keys: isShown ? [key] : [],
      needs: "merge",
      run: () => showDialog({ kind }),
    })),
  );
}

function SampleConflicts({ count }: { count: number }) {
  const text = useText(strings);
  const review = () => openReview({ queue: "conflicts" });
  const mergeAll = async () => {
    const done = await write("settle_all", { take: "merge" }).catch(toastError);
    if (done) toast(text.mergedAll(done.edits));
  };
  useCommands([
    { id: "team.conflicts", group: text.title, title: text.settle, keys: ["c"], run: review },
    {
      id: "team.merge-all",
      group: text.title,
      title: text.mergeAll,
      needs: "settle_all",
      run: mergeAll,
    },
  ]);
  return (
    <Callout tone="warn">
      <div className="row">
        <p className="spacer">{text.inConflict(count)}</p>
        <IfAllowed to="settle_all">
          <Button small title={text.mergeAllHint} onClick={() => void mergeAll()}>
            {text.mergeAll}
          </Button>
        </IfAllowed>
        <Button small variant="primary" onClick={review}>
          {text.settle}
        </Button>
      </div>
    </Callout>
  );
}

export function TeamScreen() {
  const text = useText(strings);
  const { conflicts, counts } = useOverview();
  const { data: team, error, refetch } = useOperation("team", null);
  return (
    <div className="page team-page">
      <div className="stack">
        <header className="row">
          <div className="spacer">
            <h1>{text.title}</h1>
            <p className="muted">{isServed ? text.servedIntro : text.intro}</p>
          </div>
          <IfAllowed to="merge">
            {ACTIONS.map(({ kind, icon }) => (
              <Button
                key={kind}
                name={kind}
                icon={icon}
                variant={kind === "merge" ? "primary" : "default"}
                onClick={() => showDialog({ kind })}
              >
                {text[kind].button}
              </Button>
            ))}
          </IfAllowed>
        </header>
        <People />
        <Conflicts conflicts={conflicts} />
        {counts.conflicts > 0 && <SampleConflicts count={counts.conflicts} />}
        {!team && (error ? <Failure error={error} onRetry={refetch} /> : <Loading />)}
        {team && (
          <>
            <Figures
              figures={[
                [text.samples, team.samples],
                [text.annotators, team.annotators.length],
                [text.overlap, team.overlap],
              ]}
            />
            <Progress annotators={team.annotators} />
            <Agreement team={team} />
          </>
        )}
      </div>
    </div>
  );
}
