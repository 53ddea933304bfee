// The keys of the review commands. The image pane and blind marking use some of them too.

import { useCommands, type Command } from "../../commands";
import { useText } from "../../i18n";
import { isMoving } from "../queue/openQueue";
import { isShowingCurrentSample, isUpToDate } from "../queue/readiness";
import { commandStrings } from "./strings";

export type CommandId = keyof (typeof commandStrings)["en"]["titles"];
type Group = keyof (typeof commandStrings)["en"]["groups"];

/** The key for the mark 10: the Roman numeral, since ten has no single digit. */
const TEN = "x";
/** The key at each index gives that mark. */
export const MARK_KEYS = [..."0123456789", TEN];

const ARROWS = ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"];

export const KEYS: Partial<Record<CommandId, string[]>> = {
  next: ["j"],
  previous: ["k"],
  nextOpen: ["u"],
  pickQueue: ["q"],
  refreshQueue: ["Shift+q"],

  edit: ["e"],
  approve: ["Mod+Enter"],
  rework: ["r"],
  reject: ["Shift+r"],
  status: ["Shift+s"],
  category: ["m"],
  difficulty: ["d"],
  details: ["s"],
  sampleNote: ["Shift+n"],
  stack: ["Shift+v"],

  acceptDoubt: ["y"],
  dismissDoubt: ["w"],
  nextDoubt: ["."],
  previousDoubt: [","],
  acceptProposal: ["Shift+y"],
  rejectProposal: ["Shift+w"],
  takeVote: ["Shift+y"],
  acceptFinding: ["Shift+y"],
  dismissFinding: ["Shift+w"],
  rendering: ["Shift+d"],

  nextRun: ["ArrowDown", "Shift+j"],
  previousRun: ["ArrowUp", "Shift+k"],
  nextDimension: ["ArrowRight", "l"],
  previousDimension: ["ArrowLeft", "h"],
  mark: MARK_KEYS.slice(0, -1),
  markTen: [TEN],
  clearMark: ["Backspace"],
  clearOverride: ["Shift+Backspace"],
  tags: ["t"],
  confirm: ["c"],
  confirmStale: ["Shift+c"],
  rejudge: ["b"],
  verdictNote: ["n"],
  openAll: ["Space"],
  pin: ["p"],
  compare: ["Shift+p"],

  nextHunk: ["]"],
  previousHunk: ["["],
  takeHunk: ["a"],
  takeAll: ["Shift+a"],
  sideBySide: ["v"],

  zoomIn: ["+", "="],
  zoomOut: ["-"],
  fit: ["z"],
  actualSize: ["Shift+z"],
  rotate: ["o"],
  rotateBack: ["Shift+o"],
  invert: ["i"],
  follow: ["Shift+f"],
  unlabelled: ["Shift+l"],
  lineStrip: ["Shift+e"],
  pan: ARROWS.map((arrow) => `Shift+${arrow}`),
  zoomToRegion: ["Enter"],

  nextRegion: ["ArrowDown"],
  previousRegion: ["ArrowUp"],
  keepRegion: ["x"],
  regionClass: ["c"],
  regionPlace: ["p"],
  readEarlier: ["["],
  readLater: ["]"],
  rotateRegion: ["o"],
  rotateRegionBack: ["Shift+o"],
  ignore: ["Shift+i"],
  regionAttributes: ["Shift+a"],
  merge: ["Shift+m"],
  remove: ["Delete", "Backspace"],
  pageTags: ["Shift+t"],
  overlay: ["Space"],
  blink: ["v"],

  selectTool: ["1"],
  boxTool: ["2"],
  polygonTool: ["3"],
  traceTool: ["4"],
  retraceTool: ["5"],
  splitTool: ["6"],
  nudge: ARROWS.flatMap((arrow) => [`Alt+${arrow}`, `Alt+Shift+${arrow}`]),
  nextHandle: ["ArrowRight", "l"],
  previousHandle: ["ArrowLeft", "h"],
  addCorner: ["a"],
  takeBackCorner: ["Backspace"],
  moveCut: ARROWS,
  finish: ["Enter"],
  letGo: ["Escape"],
};

type Handler = Command["run"] | Omit<Command, "id" | "title">;

/** The condition that a command's key waits for. */
function readinessOf(group: Group, id: CommandId): () => boolean {
  if (id === "next" || id === "previous") return () => true;
  // The editor buffers typing, an input method's included, until its label has loaded, so this key
  // need not wait for that.
  if (id === "edit") return () => !isMoving();
  // Commands for doubts and regions act on what is shown. The others read the sample again when
  // their edit runs.
  return group === "doubts" || group === "regions" ? isUpToDate : isShowingCurrentSample;
}

/** Registers handlers under their commands' titles and keys. */
export function useReviewCommands(group: Group, handlers: Partial<Record<CommandId, Handler>>) {
  const { titles, groups } = useText(commandStrings);
  const entries = Object.entries(handlers) as [CommandId, Handler][];
  const groupRank = Object.keys(groups).indexOf(group);
  useCommands(
    entries.map(([id, handler]) => {
      const own = typeof handler === "function" ? { run: handler } : handler;
      return {
        id: `review.${id}`,
        title: titles[id],
        group: groups[group],
        groupRank,
        keys: KEYS[id],
        ...own,
        isReady: () => readinessOf(group, id)() && own.isReady?.() !== false,
      };
    }),
  );
}
