// As with a label's doubts, a key acts only on a doubt that is on screen.

import { useEffect, useRef, useState } from "react";
import { refresh, write, type RegionDoubt } from "../../../api";
import { currentText } from "../../../i18n";
import { inTurn } from "../../../shared/editor";
import { useReviewCommands } from "../../../shared/keymap/keys";
import { setCleared } from "../../../shared/queue/openQueue";
import { toast, useNavigation } from "../../../state";
import { rewriteLabel } from "../actions";
import { useNameInRow } from "../doubts/rowReason";
import { strings } from "../doubts/strings";
import type { ReviewPlace } from "../doubts/useDoubts";
import { select, type Page } from "./state";

export const storedContent = ({ sample, region }: Page) =>
  (region ? region.content : sample.label) ?? "";

export const hasRemedy = ({ content, outline }: RegionDoubt) =>
  content !== null || outline !== null;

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

const dismiss = ({ id }: Page, { key }: RegionDoubt) =>
  write("edit", { edits: [{ sample: id, dismiss: key }], gesture: null });

export type PageDoubts = ReturnType<typeof usePageDoubts>;

/** `found` is undefined until the sample's doubts have loaded. */
export function usePageDoubts(page: Page, found: RegionDoubt[] | undefined, place: ReviewPlace) {
  const { id } = page;
  const { queue } = useNavigation((state) => state.reviewQuery);
  const arrived = place.id === id;
  const hidden = place.blind || (!arrived && queue === "spot_check");
  const doubts = (!hidden && found) || [];
  const [chosen, setChosen] = useState<string>();
  const [settling, setSettling] = useState(false);
  // Where to turn once the doubts are known: on arrival, and after one has been settled.
  const turnTo = useRef(queue === "suspects" ? 0 : null);

  const here = doubts.filter(({ region }) => region === (page.block ?? ""));
  const current = here.find(({ key }) => key === chosen) ?? here[0];
  const index = current ? doubts.indexOf(current) : -1;
  const ready = arrived && !settling && found !== undefined;

  function moveTo(doubt: RegionDoubt | undefined) {
    if (!doubt) return;
    setChosen(doubt.key);
    select(id, doubt.region || null);
  }

  useEffect(() => {
    if (!ready || turnTo.current === null) return;
    const doubt = doubts[turnTo.current] ?? doubts[0];
    turnTo.current = null;
    if (doubt) select(id, doubt.region || null);
  });

  useEffect(() => {
    if (queue === "suspects" && found) setCleared(id, found.length === 0);
  }, [queue, id, found]);

  useNameInRow(id, arrived ? current?.reason : undefined, doubts[0]?.reason);

  function settle(action: typeof accept | typeof dismiss) {
    if (!ready || !current) return;
    setSettling(true);
    inTurn(
      id,
      () => action(page, current),
      // The new doubts reach the screen a task after they have been read.
      () =>
        setTimeout(() => {
          turnTo.current = index;
          setSettling(false);
        }),
    );
  }

  const actions = {
    accept: () => current && hasRemedy(current) && settle(accept),
    dismiss: () => settle(dismiss),
    previous: () => moveTo(doubts[Math.max(0, index - 1)]),
    next: () => {
      if (!ready) return;
      if (index + 1 < doubts.length) moveTo(doubts[index + 1]);
      else place.onAdvance();
    },
  };
  const isReady = () => arrived && !settling && (found === undefined || turnTo.current === null);
  useReviewCommands("doubts", {
    acceptDoubt: { run: actions.accept, isReady },
    dismissDoubt: { run: actions.dismiss, isReady },
    nextDoubt: { run: actions.next, isReady },
    previousDoubt: { run: actions.previous, isReady },
  });

  return { all: doubts, current, index, ...actions };
}
