import { create } from "zustand";
import { mayCall, SerialQueue, write } from "../api";
import type { Localised, PreferenceChange, Preferences, SessionState } from "../api/bindings";

export const useSession = create<SessionState>(() => ({
  workspace: null,
  problem: null,
  notice: null,
  preferences: { author: "", language: "system", theme: "system", layout: {} },
  recent: [],
  role: "owner",
}));

/** A guest writes nothing to the host, so their browser keeps their preferences. */
const GUEST_PREFERENCES = "errata.preferences";

function keepInBrowser({ language, theme, layout }: Preferences): void {
  localStorage.setItem(GUEST_PREFERENCES, JSON.stringify({ language, theme, layout }));
}

/** The session with a guest's own preferences. */
export function withOwnPreferences(session: SessionState): SessionState {
  if (session.role === "owner") return session;
  const kept = JSON.parse(localStorage.getItem(GUEST_PREFERENCES) ?? "{}") as PreferenceChange;
  return { ...session, preferences: { ...session.preferences, ...kept } };
}

const preferenceWrites = new SerialQueue();

/** Changes preferences at once on screen. They are stored in order, so the newest change wins. */
export async function setPreferences(change: PreferenceChange): Promise<void> {
  useSession.setState(({ preferences }) => ({ preferences: { ...preferences, ...change } }));
  if (!mayCall("set_preferences")) return keepInBrowser(useSession.getState().preferences);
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
