import { DEFAULTS, toCallError } from "../../api";
import type { Filter, ProposeReport, Replacement, Revision, VoteMethod } from "../../api";
import { TOP } from "../../components";
import type { Cursor } from "../../components";
import type { CurationTool } from "../../state";
import { createWorkspaceStore, toastError, useCurationTool, useNavigation } from "../../state";

/** What a bulk change did, and where it left the log. */
export interface BulkChange {
  tool: CurationTool;
  samples: string[];
  revision: Revision | null;
}

interface Forms {
  /** A null size stands for the default, which depends on the set. */
  draw: { size: string | null; seed: string };
  replace: Replacement;
  propose: { path: string; source: string; skipInvalid: boolean; report: ProposeReport | null };
  consensus: { method: VoteMethod; permille: number; filter: Filter };
  confusions: { limit: number; opened: string | null };
  cursor: Cursor;
}

interface CurationState extends Forms {
  outcome: BulkChange | null;
}

const START: CurationState = {
  outcome: null,
  draw: { size: null, seed: "" },
  replace: { find: "", replace: "", regex: false, ignore_case: false, filter: {}, except: [] },
  propose: { path: "", source: "", skipInvalid: false, report: null },
  consensus: {
    method: "spans",
    permille: Math.round(DEFAULTS.consensus_threshold * 1000),
    filter: {},
  },
  confusions: { limit: 10, opened: null },
  cursor: TOP,
};

// The forms outlive the screen, so that a visit to Review loses nothing.
export const useCuration = createWorkspaceStore(START);

/** One tool's inputs, and a way to change some of them. */
export function useForm<Name extends keyof Forms>(name: Name) {
  const form: Forms[Name] = useCuration((state) => state[name]);
  const change = (part: Partial<Forms[Name]>) =>
    useCuration.setState((state) => ({ [name]: { ...state[name], ...part } }));
  return [form, change] as const;
}

/**
 * Whether a tool is on screen. A job continues when its tool is left, and must then announce its
 * end in a toast.
 */
export function isShown(tool: CurationTool): boolean {
  return useNavigation.getState().screen === "curate" && useCurationTool.getState().tool === tool;
}

/** Shows an error in a toast if its tool has been left, and rethrows it for the tool to show. */
export function announceFailure(tool: CurationTool, error: unknown): never {
  if (!isShown(tool) && toCallError(error).code !== "cancelled") toastError(error);
  throw error;
}
