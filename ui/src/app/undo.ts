import { toCallError, write } from "../api";
import { toast, toastError } from "../components";
import { common, currentText } from "../i18n";
import { openReview, requireSaved, useNavigation } from "../state";
import { strings } from "./strings";

/** Undoes or redoes one gesture, and says what that touched, since it may be out of sight. */
export async function stepHistory(direction: "undo" | "redo"): Promise<void> {
  const text = currentText(strings);
  try {
    await requireSaved();
    const { samples } = await write(direction, null);
    const only = samples.length === 1 ? samples[0] : undefined;
    const several =
      samples.length > 0 ? currentText(common).samples(samples.length) : text.theWorkspace;
    const { screen, reviewQuery, reviewSample } = useNavigation.getState();
    const inView = screen === "review" && reviewSample === only;
    const action =
      only && !inView ? { label: text.show, run: () => openReview(reviewQuery, only) } : undefined;
    toast(text[direction].done(only ?? several), { action });
  } catch (error) {
    if (toCallError(error).code === "not_found") toast(text[direction].nothing);
    else toastError(error);
  }
}
