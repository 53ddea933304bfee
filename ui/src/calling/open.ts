import { showDialog } from "../state";
import type { CallPreset } from "./firstForm";

export const openCalls = (preset: CallPreset) => showDialog({ kind: "call", preset });
