import { create } from "zustand";
import { useSession } from "./session";

/** State that outlives its screen, but not the open workspace. */
export function createWorkspaceStore<State extends object>(initial: State) {
  const store = create<State>(() => initial);
  useSession.subscribe((session, before) => {
    if (session.workspace !== before.workspace) store.setState(initial, true);
  });
  return store;
}
