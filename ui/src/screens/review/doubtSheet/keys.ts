// The keys of the sheet of doubts.

import { useCommands } from "../../../commands";
import { useText } from "../../../i18n";
import { isSteppingHistory } from "../../../shared/undo/undo";
import {
  answerRow,
  currentRow,
  moveInWall,
  openSample,
  startEditing,
  toggleLeftOut,
} from "./answers";
import { isAnswering, isReading, startSheet, useSheet } from "./store";
import { strings } from "./strings";

export const ACTIONS = {
  accept: { keys: ["y"], run: () => answerRow("accept") },
  dismiss: { keys: ["w", "n"], run: () => answerRow("dismiss") },
  edit: { keys: ["e"], run: startEditing },
  open: { keys: ["Enter"], run: openSample },
  nextInWall: { keys: ["ArrowRight", "l"], run: () => moveInWall(1) },
  previousInWall: { keys: ["ArrowLeft", "h"], run: () => moveInWall(-1) },
  leaveOut: { keys: ["x"], run: toggleLeftOut },
  rankAgain: { keys: ["Shift+q"], run: () => startSheet({ ...useSheet.getState().basis }) },
};

export type Action = keyof typeof ACTIONS;

/** A key waits while it is not yet known which doubts it would act on. */
function isReady(): boolean {
  if (isSteppingHistory()) return false;
  return currentRow()?.isWhole ?? !(isAnswering() || isReading());
}

export function useSheetKeys(): void {
  const { title, actions } = useText(strings);
  useCommands(
    (Object.keys(ACTIONS) as Action[]).map((name) => ({
      id: `sheet.${name}`,
      group: title,
      title: actions[name],
      isReady,
      ...ACTIONS[name],
    })),
  );
}
