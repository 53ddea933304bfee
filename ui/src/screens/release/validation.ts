// Release validation, which users know as the check: its last result, and whether that is still
// current.

import { call, isSameRevision, useRevision, write, type Revision } from "../../api";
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

export interface ValidationResult {
  findings: Finding[];
  samples: number;
  train: string;
  time: string;
  /** The revision of the workspace that was validated. */
  revision: Revision | null;
}

interface ValidationState {
  result: ValidationResult | null;
  running: boolean;
  /**
   * True during a write whose effect is applied to the result, so that the new revision does not
   * mark it outdated.
   */
  isFollowingWrite: boolean;
  error: unknown;
  cursor: Cursor;
  folded: FindingKind[];
  /** Null until the field is touched. */
  typedTrain: string | null;
}

/** Validation reads every image, so its result is kept, and renewed only when asked for. */
export const useValidation = createWorkspaceStore<ValidationState>({
  result: null,
  running: false,
  isFollowingWrite: false,
  error: null,
  cursor: TOP,
  folded: [],
  typedTrain: null,
});

const revisionNow = async () => (await call("pulse", null)).revision;

export async function runValidation(train: string): Promise<void> {
  if (useValidation.getState().running) return;
  const { workspace } = useSession.getState();
  const finish = (state: Partial<ValidationState>) => {
    if (useSession.getState().workspace !== workspace) return;
    useValidation.setState({ ...state, running: false });
  };
  useValidation.setState({ running: true, error: null });
  try {
    await requireSaved();
    const revision = await revisionNow();
    const { findings, samples } = await write("check", { train });
    finish({ result: { findings, samples, train, revision, time: new Date().toISOString() } });
  } catch (error) {
    finish({ error });
  }
}

/**
 * Makes a write whose effect on the findings is known. `patch` applies that effect, so that the
 * result stays current.
 */
export async function writeKeepingValidation<Name extends "freeze" | "waive">(
  name: Name,
  request: RequestOf<Name>,
  patch = (finding: Finding) => finding,
): Promise<ResponseOf<Name>> {
  const { result } = useValidation.getState();
  const before = await revisionNow();
  const wasCurrent = result !== null && isSameRevision(result.revision, before);
  useValidation.setState({ isFollowingWrite: wasCurrent });
  try {
    let after: Revision | null = null;
    const onStored = async () => {
      after = await revisionNow();
    };
    const outcome = await write(name, request, { onStored });
    if (result && useValidation.getState().result === result) {
      const revision = wasCurrent ? after : result.revision;
      useValidation.setState({
        result: { ...result, revision, findings: result.findings.map(patch) },
      });
    }
    return outcome;
  } finally {
    useValidation.setState({ isFollowingWrite: false });
  }
}

/** A null reason withdraws the waivers. */
export async function waive(findings: Finding[], reason: string | null): Promise<void> {
  const keys = new Set(findings.map(({ key }) => key));
  const { author } = useSession.getState().preferences;
  const waiver = reason === null ? null : { reason, author };
  await writeKeepingValidation("waive", { keys: [...keys], reason }, (finding) =>
    keys.has(finding.key) ? { ...finding, waiver } : finding,
  );
}

/**
 * The training folder as typed, which is remembered for the workspace, and a function that
 * validates against it.
 */
export function useTrainingFolder() {
  const [remembered, remember] = useLayout(`release.train:${useOverview().path}`, "");
  const typed = useValidation((state) => state.typedTrain) ?? remembered;
  const train = typed.trim();
  const validate = () => {
    remember(train);
    return runValidation(train);
  };
  return { typed, train, validate };
}

export function useIsOutdated(): boolean {
  const { result, isFollowingWrite } = useValidation();
  const revision = useRevision();
  const { train } = useTrainingFolder();
  return (
    result !== null &&
    ((!isFollowingWrite && !isSameRevision(result.revision, revision)) || result.train !== train)
  );
}
