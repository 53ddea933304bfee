import { create } from "zustand";
import { SerialQueue, write } from "../api";
import type { Localised, PreferenceChange, SessionState } from "../api/bindings";

export const useSession = create<SessionState>(() => ({
  workspace: null,
  problem: null,
  notice: null,
  preferences: { author: "", language: "system", theme: "system", layout: {} },
  recent: [],
}));

const preferenceWrites = new SerialQueue();

/** Changes preferences at once on screen. They are stored in order, so the newest change wins. */
export async function setPreferences(change: PreferenceChange): Promise<void> {
  useSession.setState(({ preferences }) => ({ preferences: { ...preferences, ...change } }));
  await preferenceWrites.enqueue(() => write("set_preferences", change, { refresh: "none" }));
}

const SYSTEM_LOCALE = navigator.language.toLowerCase().startsWith("zh") ? "zh" : "en";

function localeOf({ preferences: { language } }: SessionState): keyof Localised {
  return language === "system" ? SYSTEM_LOCALE : language;
}

/** The language that the window is shown in. */
export const useLocale = () => useSession(localeOf);

/** `useLocale` for code outside a component. */
export const currentLocale = () => localeOf(useSession.getState());
