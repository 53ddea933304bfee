import { call, useRevision, write } from "../../api";
import type { Finding, FindingKind, RequestOf, ResponseOf } from "../../api";
import { TOP } from "../../components";
import type { Cursor } from "../../components";
import {
  createWorkspaceStore,
  requireSaved,
  useLayout,
  useOverview,
  useSession,
} from "../../state";

export interface CheckResult {
  findings: Finding[];
  samples: number;
  train: string;
  time: string;
  /** The revision of the workspace that it is true of. */
  revision: string;
}

interface CheckState {
  result: CheckResult | null;
  running: boolean;
  /** The revision is moving under a change that the result will follow. */
  keeping: boolean;
  error: unknown;
  cursor: Cursor;
  folded: FindingKind[];
  /** Null until the field is touched. */
  typedTrain: string | null;
}

/** A check reads every image, so its result is kept, and renewed only when asked for. */
export const useCheck = createWorkspaceStore<CheckState>({
  result: null,
  running: false,
  keeping: false,
  error: null,
  cursor: TOP,
  folded: [],
  typedTrain: null,
});

const revisionNow = async () => (await call("pulse", null)).revision;

export async function runCheck(train: string): Promise<void> {
  if (useCheck.getState().running) return;
  const { workspace } = useSession.getState();
  const finish = (state: Partial<CheckState>) => {
    if (useSession.getState().workspace !== workspace) return;
    useCheck.setState({ ...state, running: false });
  };
  useCheck.setState({ running: true, error: null });
  try {
    await requireSaved();
    const revision = await revisionNow();
    const { findings, samples } = await write("check", { train });
    finish({ result: { findings, samples, train, revision, time: new Date().toISOString() } });
  } catch (error) {
    finish({ error });
  }
}

/** Makes a change whose effect on the findings is known, so that it does not outdate the check. */
export async function writeKeepingCheck<Name extends "freeze" | "waive">(
  name: Name,
  request: RequestOf<Name>,
  patch = (finding: Finding) => finding,
): Promise<ResponseOf<Name>> {
  const { result } = useCheck.getState();
  const wasCurrent = result?.revision === (await revisionNow());
  useCheck.setState({ keeping: wasCurrent });
  try {
    let after = "";
    const onStored = async () => {
      after = await revisionNow();
    };
    const outcome = await write(name, request, { onStored });
    if (result && useCheck.getState().result === result) {
      const revision = wasCurrent ? after : result.revision;
      useCheck.setState({ result: { ...result, revision, findings: result.findings.map(patch) } });
    }
    return outcome;
  } finally {
    useCheck.setState({ keeping: false });
  }
}

/** A null reason withdraws the waivers. */
export async function waive(findings: Finding[], reason: string | null): Promise<void> {
  const keys = new Set(findings.map(({ key }) => key));
  const { author } = useSession.getState().preferences;
  const waiver = reason === null ? null : { reason, author };
  await writeKeepingCheck("waive", { keys: [...keys], reason }, (finding) =>
    keys.has(finding.key) ? { ...finding, waiver } : finding,
  );
}

/** The training folder as typed, and a check against it. It is remembered for the workspace. */
export function useTraining() {
  const [remembered, remember] = useLayout(`release.train:${useOverview().path}`, "");
  const typed = useCheck((state) => state.typedTrain) ?? remembered;
  const train = typed.trim();
  const check = () => {
    remember(train);
    return runCheck(train);
  };
  return { typed, train, check };
}

export function useIsOutdated(): boolean {
  const { result, keeping } = useCheck();
  const revision = useRevision();
  const { train } = useTraining();
  return result !== null && ((!keeping && result.revision !== revision) || result.train !== train);
}
