import { useLayoutEffect, useMemo } from "react";
import { create } from "zustand";
import type { DiffLayout } from "../../../shared/diff/DiffView";
import { useLayout, useNavigation, useOverview, useSession } from "../../../state";

interface Focus {
  run: string | null;
  dimension: number;
  comparing: boolean;
  picker: "tags" | "mark" | null;
}

const START: Focus = { run: null, dimension: 0, comparing: false, picker: null };
const MAX_PINS = 2;

const useFocus = create(() => START);
useSession.subscribe((session, before) => {
  if (session.workspace !== before.workspace) useFocus.setState(START);
});

/** Gives the focus back to the run that the queue's filter names, on each new sample. */
export function useFilterFocus(sample: string | null) {
  const run = useNavigation((state) => state.reviewQuery.filter?.run);
  useLayoutEffect(() => {
    if (run && run !== useFocus.getState().run) useFocus.setState({ run });
  }, [run, sample]);
}

export type RunView = ReturnType<typeof useRunView>;

/** Which runs are focused, pinned and open. All of it carries over from sample to sample. */
export function useRunView() {
  const focus = useFocus();
  const known = useOverview().runs;
  const [storedPins, setPins] = useLayout<string[]>("review.pins", []);
  const [allOpen, setAllOpen] = useLayout("review.allOpen", false);
  const [layout, setLayout] = useLayout<DiffLayout>("review.diffLayout", "inline");

  return useMemo(() => {
    const shown = known.filter(({ hidden }) => !hidden).map(({ name }) => name);
    const pins = storedPins.filter((name) => shown.includes(name));
    const runs = [...pins, ...shown.filter((name) => !pins.includes(name))];
    const run = runs.find((name) => name === focus.run) ?? runs[0];
    const comparing = focus.comparing && pins.length === MAX_PINS;

    return {
      runs,
      run,
      dimension: focus.dimension,
      picker: focus.picker,
      pins,
      canCompare: pins.length === MAX_PINS,
      comparing,
      allOpen,
      layout,
      isOpen: (name: string) => allOpen || pins.includes(name) || name === run,
      setFocus: (at: Partial<Pick<Focus, "run" | "dimension" | "picker">>) => useFocus.setState(at),
      togglePin: (name: string) => {
        useFocus.setState({ run: name });
        setPins(
          pins.includes(name) ? pins.filter((it) => it !== name) : [...pins, name].slice(-MAX_PINS),
        );
      },
      toggleComparing: () => useFocus.setState({ comparing: !comparing }),
      toggleAllOpen: () => setAllOpen(!allOpen),
      toggleSideBySide: () => setLayout(layout === "inline" ? "side-by-side" : "inline"),
    };
  }, [focus, known, storedPins, setPins, allOpen, setAllOpen, layout, setLayout]);
}
