import type { RunInfo } from "../../api";

/** The primary judge, unless that is the built-in one. */
export const modelJudge = (run: RunInfo | undefined) =>
  run?.judges.find(({ primary, built_in }) => primary && !built_in)?.judge;
