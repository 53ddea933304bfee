// Stepping through a prediction's differences from the label, and taking them into the label.

import { create } from "zustand";
import { operationOptions, queryClient, type Piece } from "../../../api";
import { currentText } from "../../../i18n";
import {
  hunksOf,
  leftOf,
  nearestHunk,
  splice,
  wholeRight,
  type Hunk,
} from "../../../shared/diff/hunks";
import { strings } from "../../../shared/diff/strings";
import { diffRequest } from "../../../shared/diff/useDiff";
import { enqueueEdit } from "../../../shared/editor";
import { pointAtHunk } from "../../../shared/places/pointing";
import { toast } from "../../../state";
import { readLabel, rewriteLabel } from "../actions";

/** The chosen difference. `pointed` is its place in `label`, for the editor to show. */
type Cursor = {
  sample: string;
  prediction: string;
  index: number;
  pointed?: { label: string; hunk: Hunk };
};

export const useHunkCursor = create<{ cursor: Cursor | null }>(() => ({ cursor: null }));

export const cursorIndex = (cursor: Cursor | null, sample: string, prediction: string) =>
  cursor?.sample === sample && cursor.prediction === prediction ? cursor.index : 0;

export function chooseHunk(
  sample: string,
  prediction: string,
  label: string,
  hunks: Hunk[],
  index: number,
) {
  const hunk = nearestHunk(hunks, index);
  const cursor = hunk && {
    sample,
    prediction,
    index: hunks.indexOf(hunk),
    pointed: { label, hunk },
  };
  useHunkCursor.setState({ cursor: cursor ?? null });
  if (hunk) pointAtHunk({ sample }, label, hunk);
}

/** The differences from the text that is in the editor now, which the screen may not show yet. */
async function differences(sample: string, run: string, byWord: boolean) {
  const { view, draft } = await readLabel(sample);
  const prediction = view.runs[run]?.prediction ?? null;
  if (prediction === null) return null;
  const label = draft.state.text ?? "";
  const [pieces = []] = await queryClient.fetchQuery(
    operationOptions("diffs", diffRequest(label, prediction, byWord)),
  );
  const hunks = hunksOf(pieces);
  const index = Math.min(
    cursorIndex(useHunkCursor.getState().cursor, sample, prediction),
    hunks.length - 1,
  );
  return { prediction, label, pieces, hunks, index };
}

async function rewrite(sample: string, label: string, next: string) {
  if (!(await rewriteLabel(sample, label, next))) toast(currentText(strings).outdated);
}

const take = (sample: string, label: string, { from, to, right }: Hunk) =>
  rewrite(sample, label, splice(label, from, to, right));

export function moveHunkCursor(sample: string, run: string, step: number, byWord: boolean): void {
  enqueueEdit(sample, async () => {
    const found = await differences(sample, run, byWord);
    if (!found) return;
    const { prediction, label, hunks, index } = found;
    chooseHunk(sample, prediction, label, hunks, (index + step + hunks.length) % hunks.length);
  });
}

export function takeChosenHunk(sample: string, run: string, byWord: boolean): void {
  enqueueEdit(sample, async () => {
    const found = await differences(sample, run, byWord);
    const hunk = found?.hunks[found.index];
    if (found && hunk) await take(sample, found.label, hunk);
  });
}

/** Takes a hunk of the diff on screen, unless the label has changed since that was drawn. */
export function takeShownHunk(sample: string, pieces: readonly Piece[], hunk: Hunk): void {
  enqueueEdit(sample, () => take(sample, leftOf(pieces), hunk));
}

export function takePrediction(sample: string, run: string): void {
  enqueueEdit(sample, async () => {
    const found = await differences(sample, run, false);
    if (found) await rewrite(sample, found.label, wholeRight(found.pieces));
  });
}
