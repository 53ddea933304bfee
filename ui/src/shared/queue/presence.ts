// In a served workspace: telling the others where this person is, and knowing where they are.

import { useEffect, useSyncExternalStore } from "react";
import { useShallow } from "zustand/react/shallow";
import { SerialQueue, usePresent, write } from "../../api";
import type { Present, Whereabouts } from "../../api";
import { isServed, useConnection } from "../../platform";
import { useSession } from "../../state";

const NOWHERE: Whereabouts = { sample: null, work: null };
/** Core refuses a longer name for the work, and a list of ids can be any length. */
const WORK_CHARS = 300;

const sends = new SerialQueue();
let unsent: Whereabouts | null = null;

/** If several are waiting, only the latest is sent. A failure is ignored, since it loses no work. */
function tell(whereabouts: Whereabouts): void {
  unsent = whereabouts;
  const sendLatest = () => {
    const latest = unsent;
    unsent = null;
    return latest && write("set_whereabouts", latest, { refresh: "none" });
  };
  sends.enqueue(sendLatest).catch(() => undefined);
}

/** Resolves once core knows where this person is. */
export const whereaboutsTold = () => sends.drained();

function onVisibilityChange(listener: () => void): () => void {
  document.addEventListener("visibilitychange", listener);
  return () => document.removeEventListener("visibilitychange", listener);
}

/** Tells the others what this person is working through, and on which sample, while it is mounted. */
export function useWhereabouts(work: string, sample: string | null): void {
  const opened = useConnection((connection) => connection.opened);
  const isHidden = useSyncExternalStore(onVisibilityChange, () => document.hidden);
  useEffect(() => {
    if (!isServed) return;
    tell({ sample, work: isHidden ? null : work.slice(0, WORK_CHARS) });
    return () => tell(NOWHERE);
  }, [work, sample, isHidden, opened]);
}

const isSomeoneElse = ({ name }: Present) => name !== useSession.getState().preferences.author;

/** Whether anyone else is reviewing now. Core then decides which sample comes next. */
export const isWithOthers = () =>
  usePresent.getState().present.some((other) => isSomeoneElse(other) && other.work !== null);

/** The names of the others who have this sample on their screen. */
export function useOthersOn(sample: string): string[] {
  const namesOn = ({ present }: { present: Present[] }) => {
    const there = present.filter((other) => isSomeoneElse(other) && other.sample === sample);
    return [...new Set(there.map(({ name }) => name))];
  };
  return usePresent(useShallow(namesOn));
}
