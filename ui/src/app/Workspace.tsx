import { Activity, useEffect, useState } from "react";
import type { ComponentType } from "react";
import { rereadDiffs, useOperation } from "../api";
import { AuditScreen } from "../audit/AuditScreen";
import { DamageNotice } from "../backup/DamageNotice";
import { ChangesScreen } from "../changes/ChangesScreen";
import { Button, Failure, Loading, toastError } from "../components";
import { CurateScreen } from "../curate/CurateScreen";
import { EngineScreen } from "../engine/EngineScreen";
import { ExportScreen } from "../export/ExportScreen";
import { useText } from "../i18n";
import { LeaderboardScreen } from "../leaderboard/LeaderboardScreen";
import { ReleaseScreen } from "../release/ReleaseScreen";
import { ReviewScreen } from "../review/ReviewScreen";
import { RunsScreen } from "../runs/RunsScreen";
import { SamplesScreen } from "../samples/SamplesScreen";
import { closeWorkspace, useNavigation } from "../state";
import type { Screen } from "../state";
import { OverviewContext } from "../state/overview";
import { TeamScreen } from "../team/TeamScreen";
import { Dialogs } from "./Dialogs";
import { ErrorBoundary } from "./ErrorBoundary";
import { useWindowTitle } from "./nativeWindow";
import { OpeningNotice } from "./OpeningNotice";
import { strings } from "./strings";
import { TopBar } from "./TopBar";

const VIEWS: Record<Screen, ComponentType> = {
  review: ReviewScreen,
  samples: SamplesScreen,
  leaderboard: LeaderboardScreen,
  runs: RunsScreen,
  curate: CurateScreen,
  changes: ChangesScreen,
  release: ReleaseScreen,
  export: ExportScreen,
  audit: AuditScreen,
  team: TeamScreen,
  engine: EngineScreen,
};

/** Screens that keep their scroll, sorting and focus while another is shown. */
const KEPT: readonly Screen[] = ["leaderboard"];

function Screens({ current }: { current: Screen }) {
  const [visited, setVisited] = useState([current]);
  if (!visited.includes(current)) setVisited([...visited, current]);
  const hidden = KEPT.filter((screen) => screen !== current && visited.includes(screen));
  return [current, ...hidden].map((screen) => {
    const View = VIEWS[screen];
    return (
      <Activity key={screen} mode={screen === current ? "visible" : "hidden"}>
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
