// What the image points at, for each text on screen. The editor, the doubts and the diffs write it,
// and the image pane reads it. The next sample's hidden panes have an entry of their own, so its
// image is in position before it is shown.

import { useLayoutEffect } from "react";
import { createWorkspaceStore } from "../../state";
import type { Hunk } from "../diff/hunks";
import type { Cause } from "../image/following";
import type { Mark } from "./places";

/** A sample's label, or the content of one of its regions. */
export type TextId = { sample: string; region?: string };

export interface Pointing {
  /** The doubt that the keys act on. */
  doubt?: Mark;
  /** The caret or a hunk. The image follows this if there is one, and otherwise the doubt. */
  cursor?: Mark;
  cause: Cause;
  turn: number;
}

const NOTHING: Pointing = { cause: "arrival", turn: 0 };

const useStore = createWorkspaceStore({ texts: new Map<string, Pointing>() });
let lastTurn = 0;

export const keyOf = ({ sample, region }: TextId) => JSON.stringify([sample, region]);

export const pointingOf = (id: TextId) => useStore.getState().texts.get(keyOf(id)) ?? NOTHING;

export const usePointing = (id: TextId) => useStore(({ texts }) => texts.get(keyOf(id)) ?? NOTHING);

function change(id: TextId, parts: Partial<Pointing>) {
  const texts = new Map(useStore.getState().texts);
  const next = { ...pointingOf(id), ...parts };
  if (next.doubt || next.cursor || next.turn > 0) texts.set(keyOf(id), next);
  else texts.delete(keyOf(id));
  useStore.setState({ texts });
}

export function pointAt(id: TextId, cursor: Mark, cause: Cause = "move"): void {
  change(id, { cursor, cause, turn: ++lastTurn });
}

export function pointAtHunk(id: TextId, text: string, hunk: Hunk, cause?: Cause): void {
  const { from, to, right } = hunk;
  pointAt(id, { kind: "hunk", text, from, to, replacement: right }, cause);
}

/** Sends the image back to the doubt. */
export function pointAtDoubt(id: TextId): void {
  change(id, { cursor: undefined, cause: "move", turn: ++lastTurn });
}

/** Forgets the cursor, so that the next visit to the text starts afresh. */
export function stopPointing(id: TextId): void {
  if (pointingOf(id) !== NOTHING) change(id, { ...NOTHING, cursor: undefined });
}

/** Marks a doubt on the image for as long as it is given. */
export function useDoubtMark({ sample, region }: TextId, doubt: Mark | undefined): void {
  useLayoutEffect(() => {
    if (!doubt) return;
    change({ sample, region }, { doubt });
    return () => change({ sample, region }, { doubt: undefined });
  }, [sample, region, doubt]);
}
