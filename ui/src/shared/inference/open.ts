import type { CallPreset } from "../../state";
import { showDialog } from "../../state";

export const openInferenceDialog = (preset: CallPreset) => showDialog({ kind: "call", preset });
