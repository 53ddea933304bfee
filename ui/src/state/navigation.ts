// Which screen is shown, and what each screen is opened on. Screens link to each other only through
// these functions.

import { create } from "zustand";
import type { DiffRequest, Filter, Bookmark, Query } from "../api/bindings";

export const SCREENS = [
  "review",
  "samples",
  "leaderboard",
  "runs",
  "curate",
  "changes",
  "release",
  "export",
  "audit",
  "team",
  "engine",
] as const;
export type Screen = (typeof SCREENS)[number];

/** Wherever a version is asked for, these name the set as first imported and as it is now. */
export const ORIGINAL = "original";
export const CURRENT = "current";

/** How Review shows its samples: one at a time, as a list of their doubts, or a screenful at once. */
export type ReviewView = "sample" | "doubts" | "sheet";

interface Navigation {
  screen: Screen;
  reviewView: ReviewView;
  reviewQuery: Query;
  /** Null means the top of the queue. */
  reviewSample: string | null;
  samplesQuery: Query;
  scoredVersion: string;
  exportedVersion: string;
  compared: DiffRequest;
  /** Whether the Audit screen shows the form for blind marking, not the results. */
  isMarkingBlind: boolean;
}

const START: Navigation = {
  screen: "review",
  reviewView: "sample",
  reviewQuery: { queue: "all" },
  reviewSample: null,
  samplesQuery: {},
  scoredVersion: CURRENT,
  exportedVersion: CURRENT,
  compared: { from: ORIGINAL, to: CURRENT },
  isMarkingBlind: false,
};

export const useNavigation = create<Navigation>(() => START);

/** Starts over for a newly opened workspace, at its bookmark. */
export function resetNavigation(bookmark: Bookmark | null): void {
  useNavigation.setState(
    bookmark ? { ...START, reviewQuery: bookmark.query, reviewSample: bookmark.sample } : START,
  );
}

export function showScreen(screen: Screen): void {
  useNavigation.setState({ screen });
}

export function openReview(query: Query, sample?: string): void {
  useNavigation.setState(({ screen, reviewView }) => ({
    screen: "review",
    // Someone who picks another queue in the sheet of samples stays in it.
    reviewView: screen === "review" && reviewView === "sheet" && !sample ? "sheet" : "sample",
    reviewQuery: query,
    reviewSample: sample ?? null,
  }));
}

export function showReviewView(reviewView: ReviewView): void {
  useNavigation.setState({ screen: "review", reviewView });
}

export function setReviewQuery(reviewQuery: Query): void {
  useNavigation.setState({ reviewQuery });
}

export function setReviewSample(reviewSample: string | null): void {
  useNavigation.setState({ reviewSample });
}

export function openSamples(filter: Filter, order: Pick<Query, "sort" | "descending"> = {}): void {
  useNavigation.setState({ screen: "samples", samplesQuery: { filter, ...order } });
}

export function setSamplesQuery(samplesQuery: Query): void {
  useNavigation.setState({ samplesQuery });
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
  useNavigation.setState(({ reviewQuery, samplesQuery }) => ({
    reviewQuery: follow(reviewQuery),
    samplesQuery: follow(samplesQuery),
  }));
}
