import type { RunInfo } from "../../api";
import { canBeAsked } from "../../i18n";

/** The primary judge, if a server can be asked for its verdicts. */
export const modelJudge = (run: RunInfo | undefined) =>
  run?.judges.find(({ primary, judge }) => primary && canBeAsked(judge))?.judge;
