// The doubts about a page's regions, or about a single table, formula, chart or seal.

import { useEffect, useRef, useState } from "react";
import { refresh, write, type RegionDoubt } from "../../../api";
import { currentText } from "../../../i18n";
import { pointAtDoubt } from "../../../shared/places/pointing";
import { setCleared } from "../../../shared/queue/openQueue";
import { toast, useWantedDoubt } from "../../../state";
import { rewriteLabel } from "../actions";
import { strings } from "../doubts/strings";
import { useDoubtStepper, useDoubtVisibility } from "../doubts/useDoubtStepper";
import type { ReviewPosition } from "../doubts/useDoubtStepper";
import { selectRegion, type Page } from "./state";

export const storedContent = ({ sample, region }: Page) =>
  (region ? region.content : sample.label) ?? "";

export const hasFix = ({ content, outline }: RegionDoubt) => content !== null || outline !== null;

async function accept(page: Page, { region, content, outline, reason }: RegionDoubt) {
  const sample = page.id;
  if (outline) {
    await write("edit", { edits: [{ sample, region, outline }], gesture: null });
  } else if (content !== null) {
    const why = currentText(reason);
    if (!(await rewriteLabel(sample, storedContent(page), content, why, page.region?.id)))
      toast(currentText(strings).outdated);
    await refresh();
  }
}

export type PageDoubts = ReturnType<typeof usePageDoubts>;

/** `found` is undefined until the sample's doubts have loaded. */
export function usePageDoubts(
  page: Page,
  found: RegionDoubt[] | undefined,
  position: ReviewPosition,
) {
  const { id } = page;
  const { isHidden, inSuspects } = useDoubtVisibility(id, position);
  const doubts = isHidden ? [] : (found ?? []);
  const [chosen, setChosen] = useState(useWantedDoubt(id));
  // The doubt whose region is selected once the doubts are known: on arrival, and after an answer.
  const indexToSelect = useRef(inSuspects && chosen === undefined ? 0 : null);

  const inView = doubts.filter(({ region }) => region === (page.block ?? ""));
  const current = inView.find(({ key }) => key === chosen) ?? inView[0];
  const index = current ? doubts.indexOf(current) : -1;
  const stepper = useDoubtStepper(id, position, {
    doubts,
    index,
    moveTo(at) {
      const doubt = doubts[at];
      if (!doubt) return;
      setChosen(doubt.key);
      pointAtDoubt({ sample: id, region: doubt.region || undefined });
      selectRegion(id, doubt.region || null);
    },
    isLoaded: found !== undefined,
    isReadyForKeys: () => found === undefined || indexToSelect.current === null,
    allows: (answer, doubt) => answer === "dismiss" || hasFix(doubt),
    accept: (doubt) => accept(page, doubt),
    afterAnswer(at) {
      indexToSelect.current = at;
    },
  });

  useEffect(() => {
    if (!stepper.canAct || indexToSelect.current === null) return;
    const doubt = doubts[indexToSelect.current] ?? doubts[0];
    indexToSelect.current = null;
    if (doubt) selectRegion(id, doubt.region || null);
  });
  useEffect(() => {
    if (inSuspects && found) setCleared(id, found.length === 0);
  }, [inSuspects, id, found]);

  return { ...stepper, all: doubts, current, index };
}
