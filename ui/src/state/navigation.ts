// Which screen is shown, and what each screen is opened on. Screens link to each other only through
// these functions.

import { create } from "zustand";
import type { OperationName } from "../api/call";
import { mayCall } from "../api/role";
import type { DiffRequest, Filter, Bookmark, Query } from "../api/bindings";

/** The five places, each with its screens. */
export const PLACES = {
  overview: ["overview", "rules"],
  review: ["review", "doubts", "sheet", "samples"],
  scores: ["leaderboard", "runs", "audit", "judges"],
  release: ["changes", "release", "export"],
  tools: ["curate", "team", "engine"],
} as const;
export type Place = keyof typeof PLACES;
export type Screen = (typeof PLACES)[Place][number];

/** The screens that are of no use to someone who may not call this operation. */
const NEEDS: Partial<Record<Screen, OperationName>> = {
  rules: "set_comparison",
  runs: "change_run",
  changes: "diff",
  release: "freeze",
  export: "export",
  engine: "write_pairs",
};

export const mayShow = (screen: Screen) => mayCall(NEEDS[screen]);

export const PLACE_NAMES = Object.keys(PLACES) as Place[];
/** The screens of a place that this person may see. */
export const screensOf = (place: Place): Screen[] => [...PLACES[place]].filter(mayShow);
export const placeOf = (screen: Screen): Place =>
  PLACE_NAMES.find((place) => PLACES[place].some((each) => each === screen)) ?? "overview";

/** Wherever a version is asked for, these name the set as first imported and as it is now. */
export const ORIGINAL = "original";
export const CURRENT = "current";

interface Navigation {
  screen: Screen;
  /** The screen on which each place was left. */
  leftOn: Partial<Record<Place, Screen>>;
  /** The selection of samples that all of Review's screens show. */
  reviewQuery: Query;
  /** Null means the top of the queue. */
  reviewSample: string | null;
  /** The doubt that a sample was opened on. It is shown there even if it is weak. */
  wantedDoubt: { sample: string; key: string } | null;
  scoredVersion: string;
  exportedVersion: string;
  compared: DiffRequest;
  /** Whether the Audit screen shows the form for blind marking, not the results. */
  isMarkingBlind: boolean;
}

const START: Navigation = {
  screen: "overview",
  leftOn: {},
  reviewQuery: { queue: "all" },
  reviewSample: null,
  wantedDoubt: null,
  scoredVersion: CURRENT,
  exportedVersion: CURRENT,
  compared: { from: ORIGINAL, to: CURRENT },
  isMarkingBlind: false,
};

export const useNavigation = create<Navigation>(() => START);

useNavigation.subscribe(({ screen, leftOn }, before) => {
  if (screen !== before.screen && leftOn === before.leftOn)
    useNavigation.setState({ leftOn: { ...leftOn, [placeOf(before.screen)]: before.screen } });
});

/** Starts over for a newly opened workspace: at its bookmark, or else on the overview. */
export function resetNavigation(bookmark: Bookmark | null): void {
  useNavigation.setState({ ...START, leftOn: {} });
  if (bookmark) openReview(bookmark.query, bookmark.sample ?? undefined);
}

export function showScreen(screen: Screen): void {
  useNavigation.setState({ screen });
}

/** The screen that going to a place shows. */
export function screenFor(place: Place): Screen {
  const { screen, leftOn } = useNavigation.getState();
  return placeOf(screen) === place ? screen : (leftOn[place] ?? PLACES[place][0]);
}

export function openReview(query: Query, sample?: string): void {
  useNavigation.setState({ screen: "review", reviewQuery: query, reviewSample: sample ?? null });
}

/** Selects other samples, and starts at the first. The screen stays. */
export function selectSamples(reviewQuery: Query): void {
  useNavigation.setState({ reviewQuery, reviewSample: null });
}

/** Opens the sheet of doubts, for the whole set. */
export function openDoubts(): void {
  selectSamples({ queue: "all" });
  showScreen("doubts");
}

export function wantDoubt(sample: string, key: string): void {
  useNavigation.setState({ wantedDoubt: { sample, key } });
}

/** The key of the doubt that this sample was opened on, if it was. */
export const useWantedDoubt = (sample: string) =>
  useNavigation(({ wantedDoubt }) =>
    wantedDoubt?.sample === sample ? wantedDoubt.key : undefined,
  );

export function setReviewQuery(reviewQuery: Query): void {
  useNavigation.setState({ reviewQuery });
}

export function setReviewSample(reviewSample: string | null): void {
  useNavigation.setState({ reviewSample });
}

export function openSamples(filter: Filter, order: Pick<Query, "sort" | "descending"> = {}): void {
  selectSamples({ filter, ...order });
  showScreen("samples");
}

export function openLeaderboard(scoredVersion: string): void {
  useNavigation.setState({ screen: "leaderboard", scoredVersion });
}

export function openExport(exportedVersion: string): void {
  useNavigation.setState({ screen: "export", exportedVersion });
}

export function openChanges(compared: DiffRequest): void {
  useNavigation.setState({ screen: "changes", compared });
}

export function openAudit(view: "results" | "marking"): void {
  useNavigation.setState({ screen: "audit", isMarkingBlind: view === "marking" });
}

/** Updates the filters that name a run after it has been renamed. */
export function renameRunInQueries(from: string, to: string): void {
  const rename = (run: string) => (run === from ? to : run);
  const follow = (query: Query): Query => {
    const { run, common_to } = query.filter ?? {};
    if (run !== from && !common_to?.includes(from)) return query;
    return {
      ...query,
      filter: { ...query.filter, run: run && rename(run), common_to: common_to?.map(rename) },
    };
  };
  useNavigation.setState(({ reviewQuery }) => ({ reviewQuery: follow(reviewQuery) }));
}
