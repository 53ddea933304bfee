import type { CallPreset } from "../../state";
import { showDialog } from "../../state";

export const openCalls = (preset: CallPreset) => showDialog({ kind: "call", preset });
