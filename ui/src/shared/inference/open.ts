import type { CallPreset } from "../../screens/inference/firstForm";
import { showDialog } from "../../state";

export const openCalls = (preset: CallPreset) => showDialog({ kind: "call", preset });
