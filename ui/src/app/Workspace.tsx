import { Lock } from "lucide-react";
import { Activity, useEffect, useLayoutEffect, useState } from "react";
import type { ComponentType } from "react";
import { rereadDiffs, useOperation } from "../api";
import { Button, Empty, Failure, Loading } from "../components";
import { useText } from "../i18n";
import { AuditScreen } from "../screens/audit/AuditScreen";
import { DamageNotice } from "../screens/backup/DamageNotice";
import { ChangesScreen } from "../screens/changes/ChangesScreen";
import { CurationScreen } from "../screens/curation/CurationScreen";
import { ExportScreen } from "../screens/export/ExportScreen";
import { JudgesScreen } from "../screens/judges/JudgesScreen";
import { LeaderboardScreen } from "../screens/leaderboard/LeaderboardScreen";
import { OverviewScreen } from "../screens/overview/OverviewScreen";
import { ReleaseScreen } from "../screens/release/ReleaseScreen";
import { ReviewScreen } from "../screens/review/ReviewScreen";
import { RulesScreen } from "../screens/rules/RulesScreen";
import { RunsScreen } from "../screens/runs/RunsScreen";
import { SamplesScreen } from "../screens/samples/SamplesScreen";
import { TeamScreen } from "../screens/team/TeamScreen";
import { TrainingScreen } from "../screens/training/TrainingScreen";
import { closeWorkspace, toastError, useNavigation, useProse, mayShow } from "../state";
import type { Screen } from "../state";
import { OverviewContext } from "../state/overview";
import { ConnectionNotice } from "./ConnectionNotice";
import { Dialogs } from "./Dialogs";
import { ErrorBoundary } from "./ErrorBoundary";
import { OpeningNotice } from "./OpeningNotice";
import { strings } from "./strings";
import { TopBar } from "./TopBar";
import { useWindowTitle } from "./windowHooks";

const VIEWS: Record<Screen, ComponentType> = {
  overview: OverviewScreen,
  rules: RulesScreen,
  review: ReviewScreen,
  doubts: ReviewScreen,
  sheet: ReviewScreen,
  samples: SamplesScreen,
  leaderboard: LeaderboardScreen,
  runs: RunsScreen,
  curate: CurationScreen,
  changes: ChangesScreen,
  release: ReleaseScreen,
  export: ExportScreen,
  audit: AuditScreen,
  judges: JudgesScreen,
  team: TeamScreen,
  engine: TrainingScreen,
};

/** In place of a screen that a link has led to, and that this person's role does not have. */
function NotYours() {
  return <Empty icon={Lock} title={useText(strings).notYours} />;
}

/** Screens that keep their scroll, sorting and focus while another is shown. */
const KEPT_MOUNTED: readonly Screen[] = ["leaderboard"];

function Screens({ current }: { current: Screen }) {
  const [isProse] = useProse();
  useLayoutEffect(() => {
    document.documentElement.toggleAttribute("data-prose", isProse);
  }, [isProse]);
  const [visited, setVisited] = useState([current]);
  if (!visited.includes(current)) setVisited([...visited, current]);
  const hidden = KEPT_MOUNTED.filter((screen) => screen !== current && visited.includes(screen));
  return [current, ...hidden].map((screen) => {
    const View = mayShow(screen) ? VIEWS[screen] : NotYours;
    // Review's screens share one element, so that the queue's list is not built again.
    return (
      <Activity
        key={View === ReviewScreen ? "review" : screen}
        mode={screen === current ? "visible" : "hidden"}
      >
        <ErrorBoundary>
          <View />
        </ErrorBoundary>
      </Activity>
    );
  });
}

export function Workspace() {
  const text = useText(strings);
  const { data: overview, error, refetch } = useOperation("overview", null);
  const screen = useNavigation((navigation) => navigation.screen);
  useWindowTitle(overview?.name);
  useEffect(rereadDiffs, [overview?.scheme.comparison]);
  if (!overview && !error) return <Loading />;
  if (!overview) {
    return (
      <Failure error={error} onRetry={refetch}>
        <Button onClick={() => void closeWorkspace().catch(toastError)}>
          {text.closeWorkspace}
        </Button>
      </Failure>
    );
  }
  return (
    <OverviewContext value={overview}>
      <div className="workspace">
        <TopBar />
        <ConnectionNotice />
        <OpeningNotice />
        <DamageNotice />
        <main className="screen" data-screen={screen} aria-label={text.screens[screen]}>
          <Screens current={screen} />
        </main>
      </div>
      <Dialogs />
    </OverviewContext>
  );
}
