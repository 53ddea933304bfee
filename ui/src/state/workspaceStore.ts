import { create } from "zustand";
import { useSession } from "./session";

/**
 * A store that keeps its state when its screen is left, and is reset when another workspace opens.
 */
export function createWorkspaceStore<State extends object>(initial: State) {
  const store = create<State>(() => initial);
  useSession.subscribe((session, before) => {
    if (session.workspace !== before.workspace) store.setState(initial, true);
  });
  return store;
}
